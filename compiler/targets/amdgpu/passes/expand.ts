// Expands in IR the operations that need loops or branches.
import {
  expandUpdate,
  isAtomicOperation,
  makeNonAtomic,
  widenExchange,
  type Atomic,
} from "../../../codegen/passes/atomics.ts";
import { expandRemainder } from "../../../codegen/passes/float-remainder.ts";
import { addBypass } from "../../../codegen/passes/loops.ts";
import { expandDivision, isWideDivision, splitLanes } from "../../../codegen/passes/wide-division.ts";
import type { IrFunction } from "../../../ir/function.ts";
import type { AtomicUpdate } from "../../../ir/instructions/memory.ts";
import { addressSpaceOf } from "../../../ir/types.ts";
import { AddressSpace, subtargetOf } from "../subtarget.ts";

export function expandDivisions(fn: IrFunction): void {
  for (const instruction of fn.instructions) {
    if (instruction.kind === "frem") splitLanes(instruction).forEach(expandRemainder);
    else if (isWideDivision(instruction)) splitLanes(instruction).forEach(expandDivision);
  }
}

const bitsOf = (atomic: Atomic): number => atomic.module.dataLayout.sizeInBits(atomic.value.type);

function isNative(update: AtomicUpdate): boolean {
  const { operation, syncScope, type } = update;
  const isLocal = addressSpaceOf(update.pointer.type) === AddressSpace.local;
  if (bitsOf(update) < 32) return false;
  if (operation === "fadd")
    return (
      isLocal && subtargetOf(update.function).has("gfx8-insts") && type.kind === "float" && type.bits === 32
    );
  if (operation === "xchg" || operation === "add") return true;
  // Those two, and compare-and-swap, are all that a PCIe bus carries.
  const staysOnDevice =
    isLocal ||
    !/^(one-as)?$/.test(syncScope) ||
    ["remote", "fine.grained"].some((kind) => update.getMetadata(`amdgpu.no.${kind}.memory`));
  return staysOnDevice && /^(sub|and|x?or|u?min|u?max|uinc_wrap|udec_wrap)$/.test(operation);
}

/** A flat atomic of 64 bits does not work on private memory, so that case gets a path of its own. */
function guardAgainstPrivate(atomic: Atomic): void {
  const copy = atomic.clone();
  addBypass(atomic, {
    names: ["atomicrmw.private", "atomicrmw.global", "atomicrmw.phi"],
    test: (builder) => builder.intrinsic("llvm.amdgcn.is.private", [], [atomic.pointer]),
    compute: (builder) => builder.insert(copy),
  });
  makeNonAtomic(copy);
}

export function expandAtomics(fn: IrFunction): void {
  for (const atomic of fn.instructions.filter(isAtomicOperation)) {
    const space = addressSpaceOf(atomic.pointer.type);
    if (space === AddressSpace.flat && bitsOf(atomic) === 64 && !atomic.getMetadata("noalias.addrspace"))
      guardAgainstPrivate(atomic);
    if (space === AddressSpace.private) makeNonAtomic(atomic);
    else if (atomic.kind === "cmpxchg") {
      if (bitsOf(atomic) < 32) widenExchange(atomic);
    } else if (!isNative(atomic)) expandUpdate(atomic);
  }
}
