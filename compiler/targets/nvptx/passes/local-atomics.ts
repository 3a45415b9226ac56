import { makeNonAtomic } from "../../../codegen/expand/atomics.ts";
import type { IrFunction } from "../../../ir/function.ts";
import { addressSpaceOf } from "../../../ir/types.ts";
import { Space } from "../subtarget.ts";

/** PTX has no atomics on local memory, which only one thread can reach anyway. */
export default function lowerLocalAtomics(fn: IrFunction): void {
  for (const instruction of fn.instructions) {
    if (instruction.kind === "atomicrmw" && addressSpaceOf(instruction.pointer.type) === Space.local)
      makeNonAtomic(instruction);
  }
}
