import { poison } from "../../ir/constants.ts";
import type { Module } from "../../ir/module.ts";

export default function stripFreeze(module: Module): void {
  for (const instruction of module.instructions) {
    if (instruction.kind !== "freeze") continue;
    // In unreachable code it may be its own operand.
    instruction.replaceAndErase(
      instruction.value === instruction ? poison(instruction.type) : instruction.value,
    );
  }
}
