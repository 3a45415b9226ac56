// How a vector instruction's operands are read and written: indexing, sub-word selectors and modifiers.
import { saturate } from "./arithmetic.ts";
import { special, type Instruction, type Operand } from "./syntax.ts";
import { asRegisters, bitsOf, decode, encode, withModifiers, type Type, type Value } from "./values.ts";
import type { Wave } from "./wave.ts";

export type Source = (wave: Wave, lane: number) => Value;
export type Destination = (wave: Wave, lane: number, value: Value) => void;

function indexed(wave: Wave, operand: Operand, role: string): Operand {
  if (operand.kind !== "vector" || !wave.indexed.includes(role)) return operand;
  return {
    ...operand,
    first: operand.first + Number(wave.read({ kind: "scalar", first: special.m0, count: 1 })),
  };
}

/** The bits that `BYTE_2` or `WORD_1` names. */
function subWord(selector = "DWORD"): { shift: bigint; width: number } | undefined {
  if (selector === "DWORD") return undefined;
  const width = selector.startsWith("BYTE") ? 8 : 16;
  return { shift: BigInt(width * Number(selector.at(-1))), width };
}

export function source({ flags }: Instruction, operand: Operand, position: number, type: Type): Source {
  const part = subWord(flags.get(`src${position}_sel`));
  const extend = operand.modifiers?.includes("sext") ? "i" : "u";
  const role = `SRC${position}`;
  return (wave, lane) => {
    let bits = bitsOf(wave, indexed(wave, operand, role), lane, type);
    if (part) bits = BigInt(decode(bits >> part.shift, { letter: extend, width: part.width }));
    return decode(withModifiers(bits, operand, type), type);
  };
}

export function maskBit(operand: Operand): Source {
  return (wave, lane) => (bitsOf(wave, operand) >> BigInt(lane)) & 1n;
}

/** One entry of a list such as `op_sel:[0,1]`. */
export function listed({ flags }: Instruction, name: string, position: number): boolean | undefined {
  return flags.has(name) ? JSON.parse(flags.get(name)!)[position] === 1 : undefined;
}

export function half(operand: Operand, type: Type, isHigh: boolean | undefined, negated = false): Source {
  const shift = BigInt(isHigh ? type.width : 0);
  const modified: Operand = negated ? { ...operand, modifiers: ["neg"] } : operand;
  return (wave, lane) =>
    decode(withModifiers(bitsOf(wave, operand, lane, type) >> shift, modified, type), type);
}

export function destination({ flags, operands }: Instruction, type: Type): Destination {
  const part = subWord(flags.get("dst_sel"));
  return (wave, lane, value) => {
    const registers = asRegisters(indexed(wave, operands[0], "DST"));
    let bits = encode(flags.has("clamp") ? saturate(value, type) : value, type.width);
    if (part) bits = BigInt.asUintN(part.width, bits) << part.shift;
    if (part && flags.get("dst_unused") === "UNUSED_PRESERVE")
      bits |= wave.read(registers, lane) & ~(BigInt.asUintN(part.width, -1n) << part.shift);
    wave.write(registers, bits, lane);
  };
}
