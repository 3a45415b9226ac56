// Expands in IR the operations that need loops or branches.
import { expandUpdate, makeNonAtomic, widenExchange } from "../../../codegen/passes/atomics.ts";
import { expandRemainder } from "../../../codegen/passes/float-remainder.ts";
import { branchOn } from "../../../codegen/passes/loops.ts";
import { expandTransfer, isTransfer } from "../../../codegen/passes/memory-intrinsics.ts";
import { expandDivision, isDivision } from "../../../codegen/passes/wide-division.ts";
import { Builder } from "../../../ir/builder.ts";
import { constantInt, poison } from "../../../ir/constants.ts";
import type { IrFunction } from "../../../ir/function.ts";
import type { Instruction } from "../../../ir/instruction.ts";
import { Branch, Phi } from "../../../ir/instructions/control.ts";
import type { AtomicUpdate, CompareExchange } from "../../../ir/instructions/memory.ts";
import { BinaryOperator, ExtractElement, InsertElement } from "../../../ir/instructions/operations.ts";
import { addressSpaceOf, scalarBits } from "../../../ir/types.ts";
import type { Value } from "../../../ir/value.ts";
import { AddressSpace, subtargetOf } from "../subtarget.ts";

type Atomic = AtomicUpdate | CompareExchange;

/** Up to `limit` bytes, a block copy stays to become straight-line code. */
export function expandLargeTransfers(fn: IrFunction, limit: number): void {
  for (const call of fn.instructions.filter(isTransfer)) {
    const length = call.operand(2);
    const staysWhole =
      length.kind === "int" && (length.value <= limit || call.intrinsic?.endsWith(".inline"));
    if (!staysWhole) expandTransfer(call);
  }
}

/** Replaces a vector operation with one for each lane, and returns those. */
function splitLanes(operation: BinaryOperator): BinaryOperator[] {
  const { type, kind, operands, context } = operation;
  if (type.kind !== "vector") return [operation];
  const builder = new Builder(operation);
  let whole: Value = poison(type);
  const lanes = Array.from({ length: type.length }, (_, lane) => {
    const index = constantInt(context.i32, lane);
    const [left, right] = operands.map((operand) => builder.insert(new ExtractElement(operand, index)));
    const result = builder.insert(new BinaryOperator(kind, left, right));
    whole = builder.insert(new InsertElement(whole, result, index));
    return result;
  });
  operation.replaceAndErase(whole);
  return lanes;
}

function needsLongDivision(instruction: Instruction): instruction is BinaryOperator {
  return instruction.kind === "frem" || (isDivision(instruction) && scalarBits(instruction.type) > 64);
}

export function expandDivisions(fn: IrFunction): void {
  for (const division of fn.instructions.filter(needsLongDivision).flatMap(splitLanes)) {
    if (division.type.kind === "float") expandRemainder(division, division.type);
    else expandDivision(division);
  }
}

const isAtomic = (instruction: Instruction): instruction is Atomic =>
  instruction.kind === "atomicrmw" || instruction.kind === "cmpxchg";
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
  const { parent: before } = atomic;
  const isPrivate = new Builder(atomic).intrinsic("llvm.amdgcn.is.private", [], [atomic.pointer]);
  const after = before.splitAt(atomic.next!, "atomicrmw.phi");
  const shared = before.splitAt(atomic, "atomicrmw.global");
  const own = before.parent.addBlock("atomicrmw.private", shared);
  const copy = atomic.clone().insertBefore(own.append(new Branch(after)));
  branchOn(before, isPrivate, own, shared);
  const result = after.prepend(new Phi(atomic.type));
  atomic.replaceAllUsesWith(result);
  result.addIncoming(atomic, shared);
  result.addIncoming(copy, own);
  makeNonAtomic(copy);
}

export function expandAtomics(fn: IrFunction): void {
  for (const atomic of fn.instructions.filter(isAtomic)) {
    const space = addressSpaceOf(atomic.pointer.type);
    if (space === AddressSpace.flat && bitsOf(atomic) === 64 && !atomic.getMetadata("noalias.addrspace"))
      guardAgainstPrivate(atomic);
    if (space === AddressSpace.private) makeNonAtomic(atomic);
    else if (atomic.kind === "cmpxchg") {
      if (bitsOf(atomic) < 32) widenExchange(atomic);
    } else if (!isNative(atomic)) expandUpdate(atomic);
  }
}
