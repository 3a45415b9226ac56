import {
  bitLength,
  convertFloatExactly,
  decodeFloat,
  encodeFloat,
  floatFromNumber,
  floatToNumber,
  type ExactFloat,
  type FloatKind,
} from "./float.ts";

const kindsByLetter: Readonly<Record<string, FloatKind | undefined>> = {
  H: "half",
  R: "bfloat",
  K: "x86_fp80",
  L: "fp128",
  M: "ppc_fp128",
};

/** The format that a literal is written in: `double`, unless a letter follows `0x`. */
export function floatLiteralKind(token: string): FloatKind {
  return (token.startsWith("0x") && kindsByLetter[token[2]]) || "double";
}

function hexValue(digits: string): bigint {
  return BigInt(`0x0${digits}`);
}

function literalBits(token: string, kind: FloatKind): bigint {
  const digits = token.slice(3);
  switch (kind) {
    case "x86_fp80": {
      const bits = (hexValue(digits.slice(0, 4)) << 64n) | hexValue(digits.slice(4, 20));
      const value = decodeFloat(bits, kind);
      // x87 has redundant and malformed patterns, which LLVM rewrites on reading.
      return value.category === "nan" ? bits | (0x7fffn << 64n) : encodeFloat(value, kind);
    }
    case "fp128":
    case "ppc_fp128":
      // The low word is written first.
      if (digits.length < 16) return hexValue(digits) << 64n;
      return hexValue(digits.slice(0, 16)) | (hexValue(digits.slice(16, 32)) << 64n);
    case "half":
    case "bfloat":
      return BigInt.asUintN(16, hexValue(digits));
    default:
      return token.startsWith("0x")
        ? BigInt.asUintN(64, BigInt(token))
        : floatFromNumber(Number(token), "double");
  }
}

/** The bits of a literal as a constant of the given format, or undefined if it is not one. */
export function parseFloatLiteral(token: string, kind: FloatKind): bigint | undefined {
  const written = floatLiteralKind(token);
  const bits = literalBits(token, written);
  if (written === kind) return bits;
  const narrows = written === "double" && (kind === "float" || kind === "half" || kind === "bfloat");
  return narrows ? convertFloatExactly(bits, "double", kind) : undefined;
}

function hex(bits: bigint, digits: number): string {
  return bits.toString(16).toUpperCase().padStart(digits, "0");
}

/**
 * LLVM drops decimal digits by an estimate from the bit length before it rounds. Where that leaves only six,
 * it has rounded down, and so misses a decimal that lies just above the value, such as 0.7.
 */
function isRoundedDown(value: ExactFloat): boolean {
  if (value.category !== "finite" || value.significand === 0n) return false;
  const zeros = bitLength(value.significand & -value.significand) - 1;
  const [odd, exponent] = [value.significand >> BigInt(zeros), value.exponent + zeros];
  const digits = exponent < 0 ? odd * 5n ** BigInt(-exponent) : odd << BigInt(exponent);
  const dropped = Math.floor((Math.max(bitLength(digits) - 20, 0) * 59) / 196);
  const text = String(digits);
  return text.length - dropped <= 6 && text[text.length - dropped] >= "5";
}

/** Decimal where six significant digits give the value back, and the bit pattern otherwise. */
function printDouble(bits: bigint): string {
  const magnitude = Math.abs(floatToNumber(bits, "double"));
  const decimal = magnitude.toExponential(5);
  if (
    !Number.isFinite(magnitude) ||
    Number(decimal) !== magnitude ||
    isRoundedDown(decodeFloat(bits, "double"))
  )
    return `0x${hex(bits, 1)}`;
  return `${bits >> 63n ? "-" : ""}${decimal.slice(0, 7)}0e${decimal[8]}${decimal.slice(9).padStart(2, "0")}`;
}

export function printFloat(bits: bigint, kind: FloatKind): string {
  switch (kind) {
    case "double":
      return printDouble(bits);
    case "float":
      return printDouble(encodeFloat(decodeFloat(bits, kind), "double"));
    case "half":
      return `0xH${hex(bits, 4)}`;
    case "bfloat":
      return `0xR${hex(bits, 4)}`;
    case "x86_fp80":
      return `0xK${hex(bits, 20)}`;
    case "fp128":
    case "ppc_fp128":
      return `0x${kind === "fp128" ? "L" : "M"}${hex(BigInt.asUintN(64, bits), 16)}${hex(bits >> 64n, 16)}`;
  }
}
