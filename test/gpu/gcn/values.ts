// Operands as typed values: integers are bigints, and floating-point values are numbers.
import { floatFromNumber, floatToNumber, type FloatKind } from "../../../compiler/ir/float.ts";
import type { Operand, Registers } from "./syntax.ts";
import type { Wave } from "./wave.ts";

export type Value = bigint | number;

export interface Type {
  readonly letter: "b" | "u" | "i" | "f";
  readonly width: number;
}

export const floatKinds: Readonly<Record<number, FloatKind>> = { 16: "half", 32: "float", 64: "double" };

export function typeNamed(name: string): Type {
  return { letter: name[0] as Type["letter"], width: Number(name.slice(1)) };
}

/** Splits `v_mad_u64_u32` into its stem and the types of its result and its sources. */
export function signatureOf(mnemonic: string): { stem: string; result: Type; source: Type } {
  const [, stem, first, second = first] = /^[sv]_(\w+?)_([buif]\d\d)(?:_([buif]\d+))?$/.exec(mnemonic) ?? [];
  if (!stem) throw new Error("unknown instruction");
  return { stem, result: typeNamed(first), source: typeNamed(second) };
}

const single = new Float32Array(1);
const singleBits = new Uint32Array(single.buffer);

export function decode(bits: bigint, { letter, width }: Type): Value {
  if (letter === "i") return BigInt.asIntN(width, bits);
  const unsigned = BigInt.asUintN(width, bits);
  if (letter !== "f") return unsigned;
  if (width !== 32) return floatToNumber(unsigned, floatKinds[width]);
  singleBits[0] = Number(unsigned);
  return single[0];
}

export function encode(value: Value, width: number): bigint {
  if (typeof value === "bigint") return BigInt.asUintN(width, value);
  if (width !== 32) return floatFromNumber(value, floatKinds[width]);
  single[0] = value;
  return BigInt(singleBits[0]);
}

export function asRegisters(operand: Operand): Registers {
  if (operand.kind !== "scalar" && operand.kind !== "vector") throw new Error("expected a register");
  return operand;
}

/** The operand's bits. The type matters only to a constant. */
export function bitsOf(wave: Wave, operand: Operand, lane = 0, type = typeNamed("b32")): bigint {
  switch (operand.kind) {
    case "float":
      return encode(operand.value, type.width in floatKinds ? type.width : 32);
    case "integer": {
      const isHighHalfOfDouble = type.letter === "f" && type.width === 64 && operand.value > 64n;
      return isHighHalfOfDouble ? operand.value << 32n : operand.value;
    }
    case "name":
      return 0n;
    default:
      return wave.read(operand, lane);
  }
}

/** `neg` and `abs` act on the sign bit, whatever the type. */
export function withModifiers(bits: bigint, { modifiers }: Operand, { width }: Type): bigint {
  if (!modifiers) return bits;
  const sign = 1n << BigInt(width - 1);
  const magnitude = modifiers.includes("abs") ? bits & ~sign : bits;
  return modifiers.includes("neg") ? magnitude ^ sign : magnitude;
}
