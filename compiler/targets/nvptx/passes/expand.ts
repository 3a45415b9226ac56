// Expands in IR what would be a library call elsewhere, and the atomics that PTX lacks.
import { isPowerOfTwo, magnitude } from "../../../analysis/values/integers.ts";
import type { Compilation } from "../../../codegen/backend.ts";
import {
  accessByExchange,
  expandUpdate,
  isAtomicOperation,
  orderByFences,
  widenExchange,
  type Atomic,
} from "../../../codegen/passes/atomics.ts";
import { expandLargeTransfers } from "../../../codegen/passes/memory-intrinsics.ts";
import { expandDivision, isWideDivision, splitLanes } from "../../../codegen/passes/wide-division.ts";
import type { IrFunction } from "../../../ir/function.ts";
import type { Load, Store } from "../../../ir/instructions/memory.ts";
import type { BinaryOperator } from "../../../ir/instructions/operations.ts";
import { requireAtomicAccess, updateMnemonic } from "../select/atomics.ts";
import { subtargetOf, type Subtarget } from "../subtarget.ts";

/** Larger blocks are moved by a loop. */
const maxUnrolledBytes = 127;

const isShift = ({ kind, right }: BinaryOperator): boolean =>
  right.kind === "int" && isPowerOfTwo(kind.startsWith("s") ? magnitude(right.signedValue) : right.value);

function expandAtomic(atomic: Atomic | Load | Store, subtarget: Subtarget): void {
  requireAtomicAccess(atomic, subtarget);
  const bits = atomic.module.dataLayout.sizeInBits(atomic.kind === "load" ? atomic.type : atomic.value.type);
  if (atomic.kind === "atomicrmw") {
    if (!updateMnemonic(atomic, subtarget)) expandUpdate(atomic);
  } else if (atomic.kind !== "cmpxchg") {
    if (bits > 64) requireAtomicAccess(accessByExchange(atomic), subtarget);
  } else if (bits < 32) {
    orderByFences(atomic);
    widenExchange(atomic);
  }
}

export function expandInstructions(fn: IrFunction, compilation: Compilation): void {
  expandLargeTransfers(fn, () => maxUnrolledBytes);
  for (const instruction of fn.instructions) {
    const isAccess = instruction.kind === "load" || instruction.kind === "store";
    if (isAtomicOperation(instruction) || (isAccess && instruction.ordering))
      expandAtomic(instruction, subtargetOf(compilation));
    else if (isWideDivision(instruction) && !isShift(instruction))
      splitLanes(instruction).forEach(expandDivision);
  }
}
