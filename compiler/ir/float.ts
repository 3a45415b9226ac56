// A floating-point value is its bit pattern. This file turns patterns into exact numbers and back.

export type FloatKind = "half" | "bfloat" | "float" | "double" | "x86_fp80" | "fp128" | "ppc_fp128";

interface FloatFormat {
  readonly width: number;
  /** The bits of the significand, the leading one included. */
  readonly precision: number;
  readonly maxExponent: number;
}

export const floatFormats: Readonly<Record<FloatKind, FloatFormat>> = {
  half: { width: 16, precision: 11, maxExponent: 15 },
  bfloat: { width: 16, precision: 8, maxExponent: 127 },
  float: { width: 32, precision: 24, maxExponent: 127 },
  double: { width: 64, precision: 53, maxExponent: 1023 },
  x86_fp80: { width: 80, precision: 64, maxExponent: 16383 },
  fp128: { width: 128, precision: 113, maxExponent: 16383 },
  // A sum of two doubles, the larger in the low 64 bits.
  ppc_fp128: { width: 128, precision: 106, maxExponent: 1023 },
};

/** The number `significand * 2 ** exponent`, with a sign. */
export interface Finite {
  readonly category: "finite";
  readonly negative: boolean;
  readonly significand: bigint;
  readonly exponent: number;
}

export type ExactFloat =
  | Finite
  | { readonly category: "infinity"; readonly negative: boolean }
  /** The payload is aligned so that `quietBit` is its top bit, whatever the format. */
  | { readonly category: "nan"; readonly negative: boolean; readonly payload: bigint };

export type Rounding = "nearestEven" | "nearestAway" | "towardZero" | "up" | "down";

type FloatClass = "nan" | "infinity" | "zero" | "subnormal" | "normal";

const payloadWidth = 112;
export const quietBit = 1n << BigInt(payloadWidth - 1);

export function floatWidth(kind: FloatKind): number {
  return floatFormats[kind].width;
}

export function finite(negative: boolean, significand: bigint, exponent: number): Finite {
  return { category: "finite", negative, significand, exponent };
}

export function bitLength(magnitude: bigint): number {
  const digits = magnitude.toString(16);
  return (digits.length - 1) * 4 + 32 - Math.clz32(Number.parseInt(digits[0], 16));
}

/** The significand, with its sign, when the number is written with an exponent no greater than its own. */
export function scaledTo(value: Finite, exponent: number): bigint {
  return (value.negative ? -value.significand : value.significand) << BigInt(value.exponent - exponent);
}

export function exactSum(left: Finite, right: Finite): Finite {
  const exponent = Math.min(left.exponent, right.exponent);
  const sum = scaledTo(left, exponent) + scaledTo(right, exponent);
  return sum < 0n
    ? finite(true, -sum, exponent)
    : finite(sum === 0n && left.negative && right.negative, sum, exponent);
}

/** The magnitude as a whole number of units of `2 ** exponent`. */
export function roundToUnits(value: Finite, exponent: number, rounding: Rounding): bigint {
  const shift = BigInt(exponent - value.exponent);
  const units = value.significand >> shift;
  const lost = shift > 0n ? value.significand - (units << shift) : 0n;
  if (lost === 0n || rounding === "towardZero") return units;
  if (rounding === "up" || rounding === "down")
    return value.negative === (rounding === "down") ? units + 1n : units;
  const half = 1n << (shift - 1n);
  const tieGoesUp = rounding === "nearestAway" || (units & 1n) === 1n;
  return lost > half || (lost === half && tieGoesUp) ? units + 1n : units;
}

/** How many bits lie below the exponent field. Only x87 stores the leading one. */
function storedBits(kind: FloatKind): bigint {
  return BigInt(floatFormats[kind].precision - (kind === "x86_fp80" ? 0 : 1));
}

export function decodeFloat(bits: bigint, kind: FloatKind): ExactFloat {
  if (kind === "ppc_fp128") return decodeDoublePair(bits);
  const { width, precision, maxExponent } = floatFormats[kind];
  const negative = bits >> BigInt(width - 1) === 1n;
  const field = Number(BigInt.asUintN(width - 1, bits) >> storedBits(kind));
  const fraction = BigInt.asUintN(precision - 1, bits);
  const leadingOne = 1n << BigInt(precision - 1);
  const leading = kind === "x86_fp80" ? bits & leadingOne : field === 0 ? 0n : leadingOne;

  const malformed = field !== 0 && leading === 0n;
  if (field > 2 * maxExponent || malformed) {
    if (fraction === 0n && !malformed) return { category: "infinity", negative };
    return { category: "nan", negative, payload: fraction << BigInt(payloadWidth - precision + 1) };
  }
  return finite(negative, leading | fraction, Math.max(field, 1) - maxExponent - precision + 1);
}

/** The nearest value of the format, ties to even. */
export function encodeFloat(value: ExactFloat, kind: FloatKind): bigint {
  if (kind === "ppc_fp128") return encodeDoublePair(value);
  const { width, precision, maxExponent } = floatFormats[kind];
  const stored = storedBits(kind);
  const leadingOne = 1n << BigInt(precision - 1);
  const specialField = 2 * maxExponent + 1;
  const pack = (field: number, significand: bigint): bigint =>
    (BigInt(value.negative) << BigInt(width - 1)) |
    (BigInt(field) << stored) |
    BigInt.asUintN(Number(stored), significand);

  if (value.category === "infinity") return pack(specialField, leadingOne);
  if (value.category === "nan") {
    // A signalling NaN whose payload does not fit must not turn into an infinity.
    const fraction = value.payload >> BigInt(payloadWidth - precision + 1) || leadingOne >> 2n;
    return pack(specialField, leadingOne | fraction);
  }
  if (value.significand === 0n) return pack(0, 0n);

  let exponent = Math.max(value.exponent + bitLength(value.significand) - 1, 1 - maxExponent);
  let significand = roundToUnits(value, exponent - precision + 1, "nearestEven");
  if (significand === leadingOne << 1n) [significand, exponent] = [leadingOne, exponent + 1];
  if (exponent > maxExponent) return pack(specialField, leadingOne);
  return pack(significand < leadingOne ? 0 : exponent + maxExponent, significand);
}

function decodeDoublePair(bits: bigint): ExactFloat {
  const high = decodeFloat(BigInt.asUintN(64, bits), "double");
  const low = decodeFloat(bits >> 64n, "double");
  return high.category === "finite" && low.category === "finite" && low.significand !== 0n
    ? exactSum(high, low)
    : high;
}

function encodeDoublePair(value: ExactFloat): bigint {
  const highBits = encodeFloat(value, "double");
  const high = decodeFloat(highBits, "double");
  if (value.category !== "finite" || high.category !== "finite") return highBits;
  const rest = exactSum(value, { ...high, negative: !high.negative });
  return (encodeFloat(rest, "double") << 64n) | highBits;
}

export function classifyFloat(bits: bigint, kind: FloatKind): FloatClass {
  const value = decodeFloat(bits, kind);
  if (value.category !== "finite") return value.category;
  if (value.significand === 0n) return "zero";
  return value.exponent + bitLength(value.significand) <= 1 - floatFormats[kind].maxExponent
    ? "subnormal"
    : "normal";
}

export function isNegativeFloat(bits: bigint, kind: FloatKind): boolean {
  return decodeFloat(bits, kind).negative;
}

export function isSignallingNan(bits: bigint, kind: FloatKind): boolean {
  const value = decodeFloat(bits, kind);
  return value.category === "nan" && (value.payload & quietBit) === 0n;
}

export function quietNan(kind: FloatKind): bigint {
  return encodeFloat({ category: "nan", negative: false, payload: quietBit }, kind);
}

export function floatInfinity(kind: FloatKind, negative = false): bigint {
  return encodeFloat({ category: "infinity", negative }, kind);
}

/** The same value in another format, or undefined if anything would be lost. A signalling NaN stays one. */
export function convertFloatExactly(bits: bigint, from: FloatKind, to: FloatKind): bigint | undefined {
  if (from === to) return bits;
  const converted = encodeFloat(decodeFloat(bits, from), to);
  return encodeFloat(decodeFloat(converted, to), from) === bits ? converted : undefined;
}

const scratch = new DataView(new ArrayBuffer(8));

/** The value of the format that is nearest to a JavaScript number. */
export function floatFromNumber(value: number, kind: FloatKind): bigint {
  if (Number.isNaN(value)) return quietNan(kind);
  scratch.setFloat64(0, value);
  const bits = scratch.getBigUint64(0);
  return kind === "double" ? bits : encodeFloat(decodeFloat(bits, "double"), kind);
}

/** The nearest JavaScript number, which is exact for formats no wider than `double`. */
export function floatToNumber(bits: bigint, kind: FloatKind): number {
  scratch.setBigUint64(0, kind === "double" ? bits : encodeFloat(decodeFloat(bits, kind), "double"));
  return scratch.getFloat64(0);
}
