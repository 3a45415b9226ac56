import { dominatorsOf, type Dominators } from "../../analysis/control-flow.ts";
import type { IrFunction } from "../../ir/function.ts";
import { isPromotable } from "../editing/promotable.ts";
import { promoteAllocas } from "../editing/promote-allocas.ts";

export default function promoteMemoryToRegisters(fn: IrFunction): void {
  let dominators: Dominators | undefined;
  // Promoting an alloca that held another's address can make that one promotable.
  for (;;) {
    const allocas = [...fn.entry].filter((instruction) => instruction.kind === "alloca").filter(isPromotable);
    if (allocas.length === 0) return;
    promoteAllocas(allocas, (dominators ??= dominatorsOf(fn)));
  }
}
