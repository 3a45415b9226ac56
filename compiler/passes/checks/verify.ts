import type { IrFunction } from "../../ir/function.ts";
import { Module } from "../../ir/module.ts";
import { verifyFunction, verifyModule } from "../../verifier/verify.ts";

/** The input was verified on reading, so a fault found here is a pass's. */
export default function verify(unit: Module | IrFunction): void {
  const { report } = unit instanceof Module ? verifyModule(unit) : verifyFunction(unit);
  if (report) throw new Error(`the IR is broken\n${report.trimEnd()}`);
}
