// The constant folder that passes use. It adds to ir/fold.ts all that needs a data layout or a function.
import { constantAggregate, constantInt, type Constant } from "../../ir/constants.ts";
import type { DataLayout } from "../../ir/data-layout.ts";
import { foldExpression, foldInstruction } from "../../ir/fold.ts";
import { constantBinary } from "../../ir/fold/arithmetic.ts";
import { foldFloatCompare } from "../../ir/fold/comparisons.ts";
import { foldLanes } from "../../ir/fold/lanes.ts";
import type { Instruction } from "../../ir/instruction.ts";
import {
  isBinaryOpcode,
  isCastOpcode,
  opcodes,
  type BinaryOpcode,
  type FloatPredicate,
  type IntegerPredicate,
} from "../../ir/opcodes.ts";
import { isConstant, type Value } from "../../ir/value.ts";
import { isCall } from "../effects.ts";
import { knownBitsOf } from "../values/bits-of.ts";
import { denormalMode, floatKindOf } from "../values/float-classes.ts";
import { isLiteralValue } from "../values/pattern.ts";
import { isWellDefined } from "../values/poison.ts";
import { functionOf, queryAt, queryIn, type Query } from "../values/query.ts";
import { identities, isCommutative, termOfInstruction, type Term } from "../values/term.ts";
import { foldAddress, foldAddressDifference, foldComparison } from "./addresses.ts";
import { foldCall } from "./calls.ts";
import { foldCast } from "./casts.ts";
import { flushed } from "./float-intrinsics.ts";
import { foldLoad } from "./loads.ts";

function flushedLanes(value: Constant, mode: string): Constant | undefined {
  if (mode === "ieee") return value;
  if (value.type.kind === "vector") return foldLanes(value.type, [value], (lane) => flushedLanes(lane, mode));
  return value.kind === "float" ? flushed(value, mode) : value;
}

/** Applies the function's treatment of subnormals to the operands, and to a result that is not a comparison's. */
function foldFloats(
  { operator, predicate }: Term,
  operands: readonly Constant[],
  query: Query,
): Constant | undefined {
  const { input, output } = denormalMode(functionOf(query), floatKindOf(operands[0].type));
  const [left, right] = operands.map((operand) => flushedLanes(operand, input));
  if (!left || !right) return undefined;
  if (predicate) return foldFloatCompare(predicate as FloatPredicate, left, right);
  const isIdentity = (operand: Constant): boolean =>
    isLiteralValue(operand, identities[operator] ?? "poison");
  if (left.kind === "undef" && operator !== "frem" && isIdentity(right)) return left;
  if (right.kind === "undef" && isCommutative(operator) && isIdentity(left)) return right;
  const result = constantBinary(operator as BinaryOpcode, left, right);
  return result && flushedLanes(result, output);
}

/** An address's alignment gives its low bits. */
function foldMaskedAddress(left: Constant, right: Constant, layout: DataLayout): Constant | undefined {
  const [a, b] = [left, right].map((operand) => knownBitsOf(operand, queryIn(layout)));
  if ((a.greatest & ~b.one) === 0n) return left;
  if ((b.greatest & ~a.one) === 0n) return right;
  const known = a.and(b).onlyValue;
  return known === undefined ? undefined : constantInt(left.type, known);
}

const addressFolders: Partial<Record<BinaryOpcode, typeof foldMaskedAddress>> = {
  and: foldMaskedAddress,
  sub: foldAddressDifference,
};

function foldIntegers(
  opcode: BinaryOpcode,
  left: Constant,
  right: Constant,
  flags: number,
  layout: DataLayout,
): Constant | undefined {
  const isSymbolic = left.kind === "expression" || right.kind === "expression";
  const symbolic = isSymbolic ? addressFolders[opcode]?.(left, right, layout) : undefined;
  return symbolic ?? constantBinary(opcode, left, right, flags);
}

/** A constant in its simplest form for a data layout. */
function foldConstant(constant: Constant, layout: DataLayout): Constant {
  if (constant.kind !== "expression" && !(constant.kind === "aggregate" && constant.type.kind === "vector"))
    return constant;
  const operands = constant.operands.map((operand) => foldConstant(operand, layout));
  if (constant.kind === "aggregate") return constantAggregate(constant.type, operands);
  const { opcode, type, details } = constant;
  if (isCastOpcode(opcode)) return foldCast(opcode, operands[0], type, layout) ?? constant;
  if (isBinaryOpcode(opcode))
    return foldIntegers(opcode, operands[0], operands[1], constant.flags, layout) ?? constant;
  return opcode === "getelementptr"
    ? (foldAddress(type, operands, details, layout) ?? constant)
    : foldExpression(opcode, type, operands, details);
}

/** The constant that an operation gives, if its operands are constants. */
export function foldTerm(term: Term, query: Query): Constant | undefined {
  const { operator, type, origin, operands, flags } = term;
  if (origin && isCall(origin)) return foldCall(term, query);
  if (operands.length === 0 || !operands.every(isConstant)) return undefined;
  const { layout } = query;
  const [first, second] = operands;
  if (operator === "icmp") return foldComparison(term.predicate as IntegerPredicate, first, second, layout);
  if (operator === "fcmp") return foldFloats(term, operands, query);
  if (isBinaryOpcode(operator))
    return opcodes[operator].domain === "float"
      ? foldFloats(term, operands, query)
      : foldIntegers(operator, first, second, 0, layout);
  if (isCastOpcode(operator)) return foldCast(operator, first, type, layout);
  if (operator === "freeze") return isWellDefined(first, query) ? first : undefined;
  if (origin?.kind === "load") return origin.volatile ? undefined : foldLoad(first, type, layout);
  if (origin?.kind === "getelementptr")
    return foldAddress(
      type,
      operands.map((operand) => foldConstant(operand, layout)),
      { sourceType: origin.sourceType, flags },
      layout,
    );
  return origin && foldInstruction(origin, operands);
}

/** The constant that an instruction gives for its operands, or for others in their place. A call's are its arguments. */
export function foldWithOperands(instruction: Instruction, operands?: Value[]): Constant | undefined {
  return foldTerm(termOfInstruction(instruction, operands), queryAt(instruction));
}
