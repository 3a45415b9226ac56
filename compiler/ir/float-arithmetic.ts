// IEEE 754 arithmetic on bit patterns: each result is worked out exactly, then rounded once to nearest even.
// Hardware does not round `ppc_fp128` arithmetic correctly, so a folder should only convert and compare it.
import {
  bitLength,
  decodeFloat,
  encodeFloat,
  exactSum,
  finite,
  floatFormats,
  floatWidth,
  quietBit,
  roundToUnits,
  scaledTo,
  type ExactFloat,
  type FloatKind,
  type Rounding,
} from "./float.ts";

const invalid: ExactFloat = { category: "nan", negative: false, payload: quietBit };

function quietened(value: ExactFloat): ExactFloat {
  return value.category === "nan" ? { ...value, payload: value.payload | quietBit } : value;
}

function isZero(value: ExactFloat): boolean {
  return value.category === "finite" && value.significand === 0n;
}

function sum(left: ExactFloat, right: ExactFloat): ExactFloat {
  if (left.category === "finite") return right.category === "finite" ? exactSum(left, right) : right;
  return right.category === "infinity" && left.negative !== right.negative ? invalid : left;
}

function difference(left: ExactFloat, right: ExactFloat): ExactFloat {
  return sum(left, { ...right, negative: !right.negative });
}

function product(left: ExactFloat, right: ExactFloat): ExactFloat {
  const negative = left.negative !== right.negative;
  if (left.category === "finite" && right.category === "finite")
    return finite(negative, left.significand * right.significand, left.exponent + right.exponent);
  return isZero(left) || isZero(right) ? invalid : { category: "infinity", negative };
}

/** More bits than any format keeps, with the last one set if the division left a remainder. */
function quotient(left: ExactFloat, right: ExactFloat): ExactFloat {
  const negative = left.negative !== right.negative;
  if (right.category !== "finite") return left.category === "finite" ? finite(negative, 0n, 0) : invalid;
  if (left.category !== "finite" || isZero(right))
    return isZero(left) ? invalid : { category: "infinity", negative };
  const extraBits = bitLength(right.significand) + floatFormats.fp128.precision + 2;
  const dividend = left.significand << BigInt(extraBits);
  const inexact = BigInt(dividend % right.significand !== 0n);
  return finite(
    negative,
    (dividend / right.significand) | inexact,
    left.exponent - right.exponent - extraBits,
  );
}

function remainder(left: ExactFloat, right: ExactFloat): ExactFloat {
  if (left.category !== "finite" || isZero(right)) return invalid;
  if (right.category !== "finite") return left;
  const exponent = Math.min(left.exponent, right.exponent);
  const rest = scaledTo(left, exponent) % scaledTo(right, exponent);
  return finite(left.negative, rest < 0n ? -rest : rest, exponent);
}

/** Applies an operation to operands that are not NaN. Otherwise the result is the first NaN, made quiet. */
function apply(
  operation: (...values: ExactFloat[]) => ExactFloat,
  kind: FloatKind,
  ...operands: bigint[]
): bigint {
  const values = operands.map((bits) => decodeFloat(bits, kind));
  return encodeFloat(
    quietened(values.find((value) => value.category === "nan") ?? operation(...values)),
    kind,
  );
}

export function addFloats(left: bigint, right: bigint, kind: FloatKind): bigint {
  return apply(sum, kind, left, right);
}

export function subtractFloats(left: bigint, right: bigint, kind: FloatKind): bigint {
  return apply(difference, kind, left, right);
}

export function multiplyFloats(left: bigint, right: bigint, kind: FloatKind): bigint {
  return apply(product, kind, left, right);
}

export function divideFloats(left: bigint, right: bigint, kind: FloatKind): bigint {
  return apply(quotient, kind, left, right);
}

/** The remainder of `frem` and C's `fmod`, which has the dividend's sign. */
export function floatRemainder(left: bigint, right: bigint, kind: FloatKind): bigint {
  return apply(remainder, kind, left, right);
}

export function fusedMultiplyAdd(left: bigint, right: bigint, addend: bigint, kind: FloatKind): bigint {
  const fused = (a: ExactFloat, b: ExactFloat, c: ExactFloat): ExactFloat => sum(product(a, b), c);
  return apply(fused, kind, left, right, addend);
}

export function roundFloatToIntegral(bits: bigint, kind: FloatKind, rounding: Rounding): bigint {
  const round = (value: ExactFloat): ExactFloat =>
    value.category === "finite" ? finite(value.negative, roundToUnits(value, 0, rounding), 0) : value;
  return apply(round, kind, bits);
}

/** Multiplies by a power of two, as `ldexp` does. */
export function scaleFloat(bits: bigint, power: number, kind: FloatKind): bigint {
  const reach = 4 * floatFormats[kind].maxExponent;
  const clamped = Math.max(-reach, Math.min(reach, power));
  const scale = (value: ExactFloat): ExactFloat =>
    value.category === "finite" ? { ...value, exponent: value.exponent + clamped } : value;
  return apply(scale, kind, bits);
}

export function negateFloat(bits: bigint, kind: FloatKind): bigint {
  return bits ^ (1n << BigInt(floatWidth(kind) - 1)) ^ (kind === "ppc_fp128" ? 1n << 63n : 0n);
}

export function compareFloats(
  left: bigint,
  right: bigint,
  kind: FloatKind,
): "less" | "equal" | "greater" | "unordered" {
  const first = decodeFloat(left, kind);
  const second = decodeFloat(right, kind);
  if (first.category === "nan" || second.category === "nan") return "unordered";
  const gap = difference(first, second);
  if (gap === invalid || isZero(gap)) return "equal";
  return gap.negative ? "less" : "greater";
}

/** Converts as `fpext` and `fptrunc` do. */
export function convertFloat(bits: bigint, from: FloatKind, to: FloatKind): bigint {
  return encodeFloat(quietened(decodeFloat(bits, from)), to);
}

export function floatFromInteger(value: bigint, kind: FloatKind): bigint {
  return encodeFloat(finite(value < 0n, value < 0n ? -value : value, 0), kind);
}

/** The signed integer that a value rounds to, or undefined for an infinity or a NaN. */
export function floatToInteger(
  bits: bigint,
  kind: FloatKind,
  rounding: Rounding = "towardZero",
): bigint | undefined {
  const value = decodeFloat(bits, kind);
  if (value.category !== "finite") return undefined;
  const magnitude = roundToUnits(value, 0, rounding);
  return value.negative ? -magnitude : magnitude;
}
