import { isHarmlessLibraryCall } from "../../analysis/folding/library.ts";
import { isLifetimeMarker, mayHaveSideEffects, willReturn } from "../../analysis/effects.ts";
import { stripPointerCasts } from "../../analysis/pointers.ts";
import { allocationKinds } from "../../ir/attributes.ts";
import { isNullValue, isUndefOrPoison } from "../../ir/constants.ts";
import type { Instruction } from "../../ir/instruction.ts";
import type { CallInstruction } from "../../ir/instructions/calls.ts";
import { isInstruction, type Value } from "../../ir/value.ts";
import { salvageDebugInfo } from "./debug-salvage.ts";

/** They claim an effect only so that they are not moved or merged. */
const removableIntrinsics = new Set([
  "llvm.stacksave",
  "llvm.launder.invariant.group",
  "llvm.allow.runtime.check",
  "llvm.allow.ubsan.check",
  "llvm.ptrauth.auth",
  "llvm.ptrauth.resign",
  "llvm.wasm.trunc.signed",
  "llvm.wasm.trunc.unsigned",
]);

function hasAllocationKind(call: CallInstruction, kind: (typeof allocationKinds)[number]): boolean {
  const kinds = call.attributes.get("allockind") ?? call.calledFunction?.attributes.get("allockind") ?? 0;
  return (kinds & (1 << allocationKinds.indexOf(kind))) !== 0;
}

/** Whether a call is known by its name to be a builtin `operator new`, or mathematics that sets no `errno`. */
function isRemovableLibraryCall(call: CallInstruction): boolean {
  const isBuiltin = !call.hasAttribute("nobuiltin") || call.attributes.has("builtin");
  const callee = call.calledFunction;
  const isOperatorNew =
    callee !== undefined &&
    !callee.hasLocalLinkage &&
    /^_Zn[wa][jm](St11align_val_t)?(RKSt9nothrow_t)?$/.test(callee.name);
  return (isBuiltin && isOperatorNew) || isHarmlessLibraryCall(call);
}

function freesNothing(call: CallInstruction): boolean {
  if (!hasAllocationKind(call, "free")) return false;
  const freed = call.args.find((_, index) => call.attributesOfArgument(index).has("allocptr"));
  return freed !== undefined && (isNullValue(freed) || isUndefOrPoison(freed));
}

function isRemovableIntrinsic(call: CallInstruction, intrinsic: string): boolean {
  const last = call.args.at(-1);
  if (!last) return removableIntrinsics.has(intrinsic);
  if (isLifetimeMarker(call))
    return isUndefOrPoison(last) || (last.kind === "alloca" && last.users.every(isLifetimeMarker));
  if (intrinsic === "llvm.assume" || intrinsic === "llvm.experimental.guard") {
    const saysMore = intrinsic === "llvm.assume" && call.bundles.some(({ tag }) => tag !== "ignore");
    return !saysMore && call.operand(0).kind === "int" && !isNullValue(call.operand(0));
  }
  if (intrinsic.startsWith("llvm.experimental.constrained."))
    return last.kind === "metadata" && last.metadata !== "fpexcept.strict";
  return removableIntrinsics.has(intrinsic);
}

/** Whether it could be erased if nothing used its result. */
export function isRemovableIfUnused(instruction: Instruction): boolean {
  if (instruction.isTerminator || instruction.isExceptionPad) return false;
  if (!mayHaveSideEffects(instruction)) return true;
  if (instruction.kind === "load") {
    const source = stripPointerCasts(instruction.pointer);
    return !instruction.volatile && source.kind === "variable" && source.isConstant;
  }
  if (instruction.kind !== "call") return false;
  if (instruction.intrinsic) return isRemovableIntrinsic(instruction, instruction.intrinsic);
  return hasAllocationKind(instruction, "alloc") || (willReturn(instruction) && freesNothing(instruction));
}

export function isTriviallyDead(value: Value): boolean {
  return isInstruction(value) && value.block !== undefined && !value.hasUses && isRemovableIfUnused(value);
}

/** The same, with what is known of the C and C++ libraries. As in LLVM, only some passes use that. */
export function isDeadOrNeedlessCall(value: Value): boolean {
  if (isTriviallyDead(value)) return true;
  return (
    value.kind === "call" && value.block !== undefined && !value.hasUses && isRemovableLibraryCall(value)
  );
}

/** Erases those of the values that are dead, and then the operands that die with them, keeping what it can of their debug info. */
export function eraseDeadInstructions(candidates: Iterable<Value>, isDead = isTriviallyDead): void {
  const pending = [...candidates];
  for (let value = pending.pop(); value; value = pending.pop()) {
    if (!isInstruction(value) || !isDead(value)) continue;
    salvageDebugInfo(value);
    for (const operand of value.operands) pending.push(operand);
    value.erase();
  }
}
