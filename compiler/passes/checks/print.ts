import type { ByteString } from "../../../support/bytes.ts";
import type { IrFunction } from "../../ir/function.ts";
import { Module } from "../../ir/module.ts";
import { printFunction, printModule } from "../../ir/printer/print-module.ts";
import type { PassContext } from "../pass.ts";

export function printUnit(unit: Module | IrFunction): ByteString {
  return unit instanceof Module ? printModule(unit) : printFunction(unit);
}

export default function print(unit: Module | IrFunction, { report }: PassContext): void {
  report(printUnit(unit));
}
