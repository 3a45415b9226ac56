// What stops like instructions of different blocks from becoming one.
import { isCall, isLifetimeMarker } from "../../analysis/effects.ts";
import type { Instruction } from "../../ir/instruction.ts";
import type { CallInstruction } from "../../ir/instructions/calls.ts";
import { indexedType } from "../../ir/instructions/memory.ts";
import { isConstant, isInstruction, type Value } from "../../ir/value.ts";

export function refusesMerging(instruction: Instruction): boolean {
  return (
    isCall(instruction) && (instruction.hasAttribute("nomerge") || instruction.hasAttribute("convergent"))
  );
}

function isSwiftError(value: Value): boolean {
  return value.kind === "alloca"
    ? value.swiftError
    : value.kind === "argument" && value.attributes.has("swifterror");
}

function callTakesPhi(call: CallInstruction, index: number): boolean {
  const { intrinsic, callee } = call;
  if (isLifetimeMarker(call) || intrinsic === "llvm.gcroot" || intrinsic === "llvm.fake.use") return false;
  // A direct call must not become an indirect one.
  if (index === call.operandCount - 1) return isInstruction(callee) || callee.kind === "argument";
  if (!isConstant(call.operand(index))) return true;
  const isVariadicIntrinsic = intrinsic !== undefined && index >= call.functionType.parameters.length;
  return (
    index < call.argumentCount && !isVariadicIntrinsic && !call.attributesOfArgument(index).has("immarg")
  );
}

/** Whether an operand may be replaced by a phi. */
export function takesPhi(instruction: Instruction, index: number): boolean {
  const operand = instruction.operand(index);
  if (operand.type.kind === "token" || operand.type.kind === "metadata" || isSwiftError(operand))
    return false;
  if (isCall(instruction)) return callTakesPhi(instruction, index);
  if (instruction.kind !== "getelementptr" || index < 2) return true;
  return indexedType(instruction.sourceType, instruction.indices.slice(0, index - 1))?.kind !== "struct";
}
