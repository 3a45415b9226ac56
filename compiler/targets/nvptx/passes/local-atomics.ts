import { isAtomicOperation, makeNonAtomic } from "../../../codegen/passes/atomics.ts";
import type { IrFunction } from "../../../ir/function.ts";
import { addressSpaceOf } from "../../../ir/types.ts";
import { Space } from "../subtarget.ts";

/** PTX has no atomics on local memory, which only one thread can reach anyway. */
export default function lowerLocalAtomics(fn: IrFunction): void {
  for (const atomic of fn.instructions.filter(isAtomicOperation))
    if (addressSpaceOf(atomic.pointer.type) === Space.local) makeNonAtomic(atomic);
}
