// Expands in IR the divisions that need loops.
import { expandRemainder } from "../../../codegen/passes/float-remainder.ts";
import { expandDivision, isWideDivision, splitLanes } from "../../../codegen/passes/wide-division.ts";
import type { IrFunction } from "../../../ir/function.ts";

export function expandDivisions(fn: IrFunction): void {
  for (const instruction of fn.instructions) {
    if (instruction.kind === "frem") splitLanes(instruction).forEach(expandRemainder);
    else if (isWideDivision(instruction)) splitLanes(instruction).forEach(expandDivision);
  }
}
