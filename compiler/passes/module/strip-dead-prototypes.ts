import type { Module } from "../../ir/module.ts";

export default function stripDeadPrototypes(module: Module): void {
  for (const global of module.globals) if (global.isDeclaration && !global.hasUses) global.erase();
}
