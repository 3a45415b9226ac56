import { unfoldedExpression } from "../compound-constants.ts";
import {
  allOnes,
  asConstantInt,
  constantFloat,
  constantInt,
  isNullValue,
  isUndefOrPoison,
  nullValue,
  poison,
  undef,
  type Constant,
  type ConstantInt,
} from "../constants.ts";
import {
  addFloats,
  divideFloats,
  floatRemainder,
  multiplyFloats,
  negateFloat,
  subtractFloats,
} from "../float-arithmetic.ts";
import { quietNan } from "../float.ts";
import { opcodes, type BinaryOpcode } from "../opcodes.ts";
import { scalarType, type FloatType } from "../types.ts";
import { foldLanes } from "./lanes.ts";

const floatOperations = {
  fadd: addFloats,
  fsub: subtractFloats,
  fmul: multiplyFloats,
  fdiv: divideFloats,
  frem: floatRemainder,
};

type FloatOpcode = keyof typeof floatOperations;
export type IntegerOpcode = Exclude<BinaryOpcode, FloatOpcode>;

function isFloatOpcode(opcode: BinaryOpcode): opcode is FloatOpcode {
  return opcodes[opcode].domain === "float";
}

const isShift = (opcode: BinaryOpcode): boolean => opcode === "shl" || opcode === "lshr" || opcode === "ashr";
const isDivision = (opcode: BinaryOpcode): boolean => opcode === "udiv" || opcode === "sdiv";
const isRemainder = (opcode: BinaryOpcode): boolean => opcode === "urem" || opcode === "srem";

/** The exact result, before it wraps to the type. Undefined where the instruction gives poison or may trap. */
export function evaluateIntegers(
  opcode: IntegerOpcode,
  left: ConstantInt,
  right: ConstantInt,
): bigint | undefined {
  const { bits } = left.type;
  const signed = opcode === "sdiv" || opcode === "srem" || opcode === "ashr";
  const a = signed ? left.signedValue : left.value;
  const b = signed && opcode !== "ashr" ? right.signedValue : right.value;
  if (isShift(opcode)) return b >= bits ? undefined : opcode === "shl" ? a << b : a >> b;
  if (isDivision(opcode) || isRemainder(opcode)) {
    if (b === 0n || (b === -1n && a === -(1n << BigInt(bits - 1)))) return undefined;
    return isDivision(opcode) ? a / b : a % b;
  }
  switch (opcode) {
    case "add":
      return a + b;
    case "sub":
      return a - b;
    case "mul":
      return a * b;
    case "and":
      return a & b;
    case "or":
      return a | b;
    default:
      return a ^ b;
  }
}

/** Whether `x op value` is `x`. */
function isIdentity(opcode: IntegerOpcode, value: Constant): boolean {
  const integer = asConstantInt(value);
  if (!integer || isRemainder(opcode)) return false;
  if (opcode === "and") return integer.signedValue === -1n;
  return integer.value === (opcode === "mul" || isDivision(opcode) ? 1n : 0n);
}

/** An `undef` may be whichever value makes the result simplest. */
function foldUndefIntegers(opcode: IntegerOpcode, left: Constant, right: Constant): Constant {
  const { type } = left;
  const both = left === right;
  switch (opcode) {
    case "add":
    case "sub":
      return undef(type);
    case "xor":
      return both ? nullValue(type) : undef(type);
    case "and":
      return both ? left : nullValue(type);
    case "or":
      return both ? left : allOnes(type);
    case "mul":
      return both || [left, right].some((operand) => (asConstantInt(operand)?.value ?? 0n) & 1n)
        ? undef(type)
        : nullValue(type);
    default:
      return right.kind === "undef" || (!isShift(opcode) && isNullValue(right))
        ? poison(type)
        : nullValue(type);
  }
}

/** What follows from one known operand, when the other is an address or an expression. */
function foldSymbolic(opcode: IntegerOpcode, left: Constant, right: Constant): Constant | undefined {
  const { type } = left;
  const facts = opcodes[opcode];
  if (right.kind === "int") {
    if (right.value === 0n && (opcode === "and" || opcode === "mul")) return right;
    if (right.signedValue === -1n && opcode === "or") return right;
    if (right.value === 0n && (isDivision(opcode) || isRemainder(opcode))) return poison(type);
    if (right.value === 1n && isRemainder(opcode)) return nullValue(type);
  }
  if (left.kind === "int" && facts.commutative) return constantBinary(opcode, right, left);
  if (isNullValue(left) && opcode !== "sub") return left;
  if (left.kind === "expression" && left.opcode === opcode && facts.associative) {
    const inner = constantBinary(opcode, left.operand(1), right);
    if (inner && !(inner.kind === "expression" && inner.opcode === opcode))
      return constantBinary(opcode, left.operand(0), inner);
  }
  if (type !== type.context.i1) return undefined;
  if (opcode === "add" || opcode === "sub") return constantBinary("xor", left, right);
  return isShift(opcode) || isDivision(opcode) ? left : isRemainder(opcode) ? nullValue(type) : undefined;
}

function foldIntegers(opcode: IntegerOpcode, left: Constant, right: Constant): Constant | undefined {
  if (isUndefOrPoison(left) || isUndefOrPoison(right)) return foldUndefIntegers(opcode, left, right);
  if (left.kind !== "int" || right.kind !== "int") return foldSymbolic(opcode, left, right);
  const result = evaluateIntegers(opcode, left, right);
  return result === undefined ? poison(left.type) : constantInt(left.type, result);
}

function foldFloats(opcode: FloatOpcode, left: Constant, right: Constant): Constant | undefined {
  const { name } = scalarType(left.type) as FloatType;
  if (left.kind === "undef" || right.kind === "undef") {
    const negates = opcode === "fsub" && left === constantFloat(left.type, negateFloat(0n, name));
    return left === right || negates ? undef(left.type) : constantFloat(left.type, quietNan(name));
  }
  if (left.kind !== "float" || right.kind !== "float" || name === "ppc_fp128") return undefined;
  return constantFloat(left.type, floatOperations[opcode](left.bits, right.bits, name));
}

export function foldBinary(opcode: BinaryOpcode, left: Constant, right: Constant): Constant | undefined {
  const { type } = left;
  if (!isFloatOpcode(opcode)) {
    if (isIdentity(opcode, right)) return left;
    if (opcodes[opcode].commutative && isIdentity(opcode, left)) return right;
  }
  if (left.kind === "poison" || right.kind === "poison") return poison(type);
  if (type.kind === "vector" && !(type.scalable && (left.kind === "undef" || right.kind === "undef")))
    return foldLanes(type, [left, right], (a, b) => constantBinary(opcode, a, b));
  return isFloatOpcode(opcode) ? foldFloats(opcode, left, right) : foldIntegers(opcode, left, right);
}

/** The folded result, or else a constant expression if the opcode can be one. Folding ignores the flags. */
export function constantBinary(
  opcode: BinaryOpcode,
  left: Constant,
  right: Constant,
  flags = 0,
): Constant | undefined {
  const folded = foldBinary(opcode, left, right);
  if (folded || (opcode !== "add" && opcode !== "sub" && opcode !== "xor")) return folded;
  return unfoldedExpression(opcode, left.type, [left, right], { flags });
}

export function foldNegation(value: Constant): Constant | undefined {
  if (isUndefOrPoison(value)) return value;
  if (value.type.kind === "vector") return foldLanes(value.type, [value], foldNegation);
  return value.kind === "float"
    ? constantFloat(value.type, negateFloat(value.bits, value.type.name))
    : undefined;
}
