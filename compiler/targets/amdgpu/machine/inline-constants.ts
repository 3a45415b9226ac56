// The constants that an instruction holds in place of a register number, at no cost.
import { floatFromNumber } from "../../../ir/float.ts";

const floats = ["0.5", "-0.5", "1.0", "-1.0", "2.0", "-2.0", "4.0", "-4.0"];
const kinds = { 16: "half", 32: "float", 64: "double" } as const;
const inverseTwoPi = { 16: 0x3118n, 32: 0x3e22f983n, 64: 0x3fc45f306dc9c882n };

const spellings = new Map(
  ([16, 32, 64] as const).map((bits) => {
    const texts = new Map(floats.map((text) => [floatFromNumber(Number(text), kinds[bits]), text]));
    return [
      bits as number,
      texts.set(inverseTwoPi[bits], bits === 64 ? "0.15915494309189532" : "0.15915494"),
    ];
  }),
);

export function isInlineInteger(value: bigint): boolean {
  return value >= -16n && value <= 64n;
}

/** Its text in assembly, if it is one. */
export function inlineConstant(value: bigint, bits: number): string | undefined {
  const signed = BigInt.asIntN(bits, value);
  return isInlineInteger(signed) ? String(signed) : spellings.get(bits)?.get(BigInt.asUintN(bits, value));
}
