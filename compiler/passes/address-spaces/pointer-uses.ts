// The uses that can take a pointer in a specific address space directly.
import { constantInt, type Constant } from "../../ir/constants.ts";
import { declareIntrinsic } from "../../ir/declarations.ts";
import { foldExpression } from "../../ir/fold.ts";
import type { Instruction } from "../../ir/instruction.ts";
import type { CallInstruction } from "../../ir/instructions/calls.ts";
import { matchIntrinsic } from "../../ir/intrinsics-signature.ts";
import { lookupIntrinsic } from "../../ir/intrinsics.ts";
import { addressSpaceOf, scalarType, withScalarType, type Type } from "../../ir/types.ts";
import { isConstant, type Use, type Value } from "../../ir/value.ts";
import { flatSpace, type AddressSpaceRules } from "../../targets/address-spaces.ts";

/** By intrinsic, the arguments that may be in any address space. */
const pointerArguments: Readonly<Record<string, readonly number[] | undefined>> = {
  "llvm.is.constant": [0],
  "llvm.masked.gather": [0],
  "llvm.masked.load": [0],
  "llvm.masked.scatter": [1],
  "llvm.masked.store": [1],
  "llvm.memcpy": [0, 1],
  "llvm.memcpy.inline": [0, 1],
  "llvm.memmove": [0, 1],
  "llvm.memset": [0],
  "llvm.memset.inline": [0],
  "llvm.objectsize": [0],
  "llvm.prefetch": [0],
};

export function isPointerLike({ type }: Value): boolean {
  return scalarType(type).kind === "pointer";
}

export function inSpace(type: Type, space: number): Type {
  return withScalarType(type, type.context.pointer(space));
}

export function castConstant(constant: Constant, space: number): Constant {
  return foldExpression("addrspacecast", inSpace(constant.type, space), [constant]);
}

/** Whether a constant pointer means the same in another space. */
export function canCastConstant(constant: Value, space: number): boolean {
  const own = addressSpaceOf(constant.type);
  if (own === space || constant.kind === "undef" || constant.kind === "poison") return true;
  if (own !== flatSpace) return false;
  if (constant.kind !== "expression") return constant.kind === "null" || constant.kind === "zeroinitializer";
  return constant.opcode === "addrspacecast"
    ? canCastConstant(constant.operand(0), space)
    : constant.opcode === "inttoptr";
}

function intrinsicPointers(call: CallInstruction, rules: AddressSpaceRules): Value[] {
  const { intrinsic = "", args } = call;
  if (intrinsic === "llvm.fake.use") return args;
  const takesOne =
    intrinsic === "llvm.ptrmask" || intrinsic in rules.spaceTests || rules.intrinsicSpaces?.[intrinsic];
  return (takesOne ? [0] : (pointerArguments[intrinsic] ?? [])).map((index) => args[index]);
}

/** The operands of an instruction whose address space is worth finding out. */
export function interestingPointers(instruction: Instruction, rules: AddressSpaceRules): Value[] {
  if ("pointer" in instruction) return [instruction.pointer];
  if (instruction.kind === "call") return intrinsicPointers(instruction, rules).filter(isPointerLike);
  return ["icmp", "addrspacecast", "ret"].includes(instruction.kind)
    ? instruction.operands.filter(isPointerLike)
    : [];
}

/** Makes a call use the overload of its intrinsic that fits its present arguments and the given result. */
export function redeclare(call: CallInstruction, name: string, result: Type = call.type): void {
  const type = call.context.function(
    result,
    call.args.map((argument) => argument.type),
  );
  const match = matchIntrinsic(lookupIntrinsic(name)!, type);
  if (!("overloads" in match)) throw new Error(`${name} has no overload for this address space`);
  call.callee = declareIntrinsic(call.module, name, match.overloads);
  call.functionType = type;
  call.type = result;
}

function narrowIntrinsicUse(
  call: CallInstruction,
  use: Use,
  specific: Value,
  rules: AddressSpaceRules,
): boolean {
  const { intrinsic = "" } = call;
  const space = addressSpaceOf(specific.type);
  const tested = rules.spaceTests[intrinsic];
  if (tested !== undefined) {
    const answer = rules.answerTest(tested, space);
    if (answer !== undefined) call.replaceAllUsesWith(constantInt(call.type, answer));
    return answer !== undefined;
  }
  const isVolatile =
    intrinsic.startsWith("llvm.mem") && call.operand(3) !== constantInt(call.context.i1, false);
  const isMovable =
    pointerArguments[intrinsic]?.includes(use.index) ??
    (use.index === 0 && rules.intrinsicSpaces?.[intrinsic]?.(space));
  if (intrinsic !== "llvm.fake.use" && (!isMovable || isVolatile)) return false;
  use.set(specific);
  if (isMovable) redeclare(call, intrinsic);
  return true;
}

/** Tries to give a use of a flat pointer its specific form. `specificOf` gives that of any other pointer. */
export function narrowUse(
  use: Use,
  specific: Value,
  rules: AddressSpaceRules,
  specificOf: (flat: Value) => Value | undefined,
): boolean {
  const { user } = use;
  const space = addressSpaceOf(specific.type);
  switch (user.kind) {
    case "load":
    case "store":
    case "atomicrmw":
    case "cmpxchg": {
      const keepsVolatile = (user.kind === "load" || user.kind === "store") && rules.keepsVolatile;
      if (use.index !== (user.kind === "store" ? 1 : 0) || (user.volatile && !keepsVolatile)) return false;
      use.set(specific);
      return true;
    }
    case "icmp": {
      const other = user.operand(1 - use.index);
      const partner =
        isConstant(other) && canCastConstant(other, space) ? castConstant(other, space) : specificOf(other);
      if (partner?.type !== specific.type) return false;
      user.setOperand(1 - use.index, partner);
      use.set(specific);
      return true;
    }
    case "addrspacecast":
      if (user.type === specific.type) user.replaceAllUsesWith(specific);
      return user.type === specific.type;
    default:
      return user.kind === "call" && narrowIntrinsicUse(user, use, specific, rules);
  }
}
