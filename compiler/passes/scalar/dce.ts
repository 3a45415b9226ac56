import type { IrFunction } from "../../ir/function.ts";
import { eraseDeadInstructions, isDeadOrNeedlessCall } from "../editing/dead-code.ts";

export default function eliminateDeadCode(fn: IrFunction): void {
  eraseDeadInstructions(fn.instructions.reverse(), isDeadOrNeedlessCall);
}
