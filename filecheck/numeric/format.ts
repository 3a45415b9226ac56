import type { ByteString } from "../../support/bytes.ts";

export type Conversion = "u" | "d" | "x" | "X";

/** How a number is written, as in `%#.8x`. */
export interface NumberFormat {
  readonly conversion: Conversion;
  /** The least number of digits. */
  readonly precision: number;
  /** `0x` for the alternate form. */
  readonly prefix: "" | "0x";
}

export const unsignedFormat: NumberFormat = { conversion: "u", precision: 0, prefix: "" };

export function isHexadecimal(conversion: string): boolean {
  return conversion === "x" || conversion === "X";
}

export function isSameFormat(a: NumberFormat, b: NumberFormat): boolean {
  return a.conversion === b.conversion && a.precision === b.precision && a.prefix === b.prefix;
}

const letterDigits: Record<Conversion, string> = { u: "", d: "", x: "a-f", X: "A-F" };

/** A regular expression for any number in the format. */
export function wildcardFor({ conversion, precision, prefix }: NumberFormat): ByteString {
  const letters = letterDigits[conversion];
  const digit = `[0-9${letters}]`;
  const digits = precision === 0 ? `${digit}+` : `([1-9${letters}]${digit}*)?${digit}{${precision}}`;
  return (conversion === "d" ? "-?" : prefix) + digits;
}

/** Undefined for a negative value in a format without a sign. */
export function formatNumber(
  value: bigint,
  { conversion, precision, prefix }: NumberFormat,
): ByteString | undefined {
  const isNegative = value < 0n;
  if (isNegative && conversion !== "d") return undefined;
  const digits = (isNegative ? -value : value).toString(isHexadecimal(conversion) ? 16 : 10);
  return (
    (isNegative ? "-" : prefix) +
    (conversion === "X" ? digits.toUpperCase() : digits).padStart(precision, "0")
  );
}

/** Reads a text that is known to be in the format. */
export function parseNumber(text: ByteString, { conversion, prefix }: NumberFormat): bigint {
  return BigInt(isHexadecimal(conversion) && !prefix ? `0x${text}` : text);
}
