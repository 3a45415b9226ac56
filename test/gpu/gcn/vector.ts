// The arithmetic instructions that run in each active lane.
import { classifyFloat, isNegativeFloat, isSignallingNan } from "../../../compiler/ir/float.ts";
import { computation, relation } from "./arithmetic.ts";
import type { Instruction } from "./syntax.ts";
import {
  asRegisters,
  bitsOf,
  encode,
  floatKinds,
  signatureOf,
  typeNamed,
  type Type,
  type Value,
} from "./values.ts";
import { destination, half, listed, maskBit, source, type Source } from "./vector-operands.ts";
import { laneCount, vcc, type Step, type Wave } from "./wave.ts";

const word = typeNamed("b32");

function laneNumber(wave: Wave, { operands }: Instruction): number {
  if (operands[2].kind === "scalar") wave.requireWaitStates(operands[2], 4);
  return Number(bitsOf(wave, operands[2])) % laneCount;
}

/** These ignore the exec mask. */
const laneMoves: Record<string, (wave: Wave, instruction: Instruction) => void> = {
  v_readfirstlane_b32: (wave, { operands: [to, from] }) =>
    wave.writeFromVectorUnit(asRegisters(to), bitsOf(wave, from, wave.activeLanes()[0])),
  v_readlane_b32(wave, instruction) {
    const [to, from] = instruction.operands;
    wave.writeFromVectorUnit(asRegisters(to), bitsOf(wave, from, laneNumber(wave, instruction)));
  },
  v_writelane_b32(wave, instruction) {
    const [to, from] = instruction.operands;
    wave.write(asRegisters(to), bitsOf(wave, from), laneNumber(wave, instruction));
  },
};

/** The bit of `v_cmp_class`'s mask that stands for a value. */
function classBit(bits: bigint, width: number): bigint {
  const kind = floatKinds[width];
  const category = classifyFloat(bits, kind);
  if (category === "nan") return isSignallingNan(bits, kind) ? 0n : 1n;
  const fromZero = BigInt(["zero", "subnormal", "normal", "infinity"].indexOf(category));
  return isNegativeFloat(bits, kind) ? 5n - fromZero : 6n + fromZero;
}

function comparison(instruction: Instruction, name: string, type: Type): Step {
  const [result, left, right] = instruction.operands;
  const isClass = name === "class";
  const a = source(instruction, left, 0, isClass ? { ...type, letter: "b" } : type);
  const b = source(instruction, right, 1, isClass ? word : type);
  const holds = isClass
    ? (bits: Value, classes: Value) => ((BigInt(classes) >> classBit(BigInt(bits), type.width)) & 1n) === 1n
    : relation(name);
  return (wave) => {
    let mask = 0n;
    for (const lane of wave.activeLanes())
      if (holds(a(wave, lane), b(wave, lane))) mask |= 1n << BigInt(lane);
    wave.writeFromVectorUnit(asRegisters(result), mask);
  };
}

function packed(instruction: Instruction, stem: string, type: Type): Step {
  const [result, ...operands] = instruction.operands;
  const halves = (selector: string, negation: string, byDefault: boolean): Source[] =>
    operands.map((operand, index) =>
      half(
        operand,
        type,
        listed(instruction, selector, index) ?? byDefault,
        listed(instruction, negation, index),
      ),
    );
  const low = halves("op_sel", "neg_lo", false);
  const high = stem === "mov" ? [low[1]] : halves("op_sel_hi", "neg_hi", true);
  const compute = computation(stem, type, type);
  return (wave) => {
    for (const lane of wave.activeLanes()) {
      const [first, second] = [low, high].map((sources) =>
        encode(compute(sources.map((read) => read(wave, lane))), type.width),
      );
      wave.write(asRegisters(result), first | (second << BigInt(type.width)), lane);
    }
  };
}

/** A single-precision `fma`, any of whose sources may be a half, as may its result. */
function mixedPrecision(instruction: Instruction, stem: string, type: Type): Step {
  const [single, short] = [typeNamed("f32"), typeNamed("f16")];
  const sources = instruction.operands
    .slice(1)
    .map((operand, index) =>
      listed(instruction, "op_sel_hi", index)
        ? half(operand, short, listed(instruction, "op_sel", index))
        : half(operand, single, false),
    );
  const compute = computation("fma", single, single);
  const placement = { fma_mixlo: "WORD_0", fma_mixhi: "WORD_1" }[stem] ?? "DWORD";
  const flags = new Map([...instruction.flags, ["dst_sel", placement], ["dst_unused", "UNUSED_PRESERVE"]]);
  const write = destination({ ...instruction, flags }, type);
  return (wave) => {
    for (const lane of wave.activeLanes())
      write(wave, lane, compute(sources.map((read) => read(wave, lane))));
  };
}

function sourcesOf(instruction: Instruction, stem: string, hasCarryOut: boolean): Source[] {
  const { result, source: type } = signatureOf(instruction.mnemonic);
  const operands = instruction.operands.slice(hasCarryOut ? 2 : 1);
  if (/^f?mac$/.test(stem)) operands.push(instruction.operands[0]);
  return operands.map((operand, position): Source => {
    if (position === 2 && /^(cndmask|addc|subb)/.test(stem)) return maskBit(operand);
    if (position === 2 && stem === "mad") return source(instruction, operand, position, result);
    if (position === 1 && stem === "ldexp") return source(instruction, operand, position, typeNamed("i32"));
    if (stem === "pack") return source(instruction, operand, position, typeNamed("b16"));
    const read = source(instruction, operand, position, type);
    if (position > 0 || !stem.startsWith("mbcnt")) return read;
    const firstLane = stem === "mbcnt_hi" ? 32 : 0;
    return (wave, lane) => BigInt.asUintN(Math.max(0, lane - firstLane), BigInt(read(wave, lane)));
  });
}

function arithmetic(instruction: Instruction): Step {
  const { stem, result, source: type } = signatureOf(instruction.mnemonic);
  const hasCarryOut = stem.endsWith("_co") || stem === "div_scale" || (stem === "mad" && result.width === 64);
  const sources = sourcesOf(instruction, stem, hasCarryOut);
  const compute = computation(stem, stem === "pack" ? word : type, result);
  const write = destination(instruction, result);
  return (wave) => {
    if (stem === "div_fmas") wave.requireWaitStates(vcc, 4);
    let carries = 0n;
    for (const lane of wave.activeLanes()) {
      const value = compute(sources.map((read) => read(wave, lane)));
      if (hasCarryOut && typeof value === "bigint" && value !== encode(value, result.width))
        carries |= 1n << BigInt(lane);
      write(wave, lane, value);
    }
    if (hasCarryOut) wave.writeFromVectorUnit(asRegisters(instruction.operands[1]), carries);
  };
}

export function vectorStep(instruction: Instruction): Step {
  const { mnemonic, flags } = instruction;
  if (mnemonic in laneMoves) return (wave) => laneMoves[mnemonic](wave, instruction);
  const byte = /^v_cvt_f32_ubyte(\d)$/.exec(mnemonic)?.[1];
  if (byte)
    return arithmetic({
      ...instruction,
      mnemonic: "v_cvt_f32_u32",
      flags: new Map([["src0_sel", `BYTE_${byte}`]]),
    });
  const { stem, source: type } = signatureOf(mnemonic);
  if (stem.startsWith("pk_")) return packed(instruction, stem.slice(3), type);
  if (stem.startsWith("fma_mix")) return mixedPrecision(instruction, stem, type);
  if (["op_sel", "mul", "div"].some((name) => flags.has(name))) throw new Error("unknown modifier");
  return stem.startsWith("cmp_") ? comparison(instruction, stem.slice(4), type) : arithmetic(instruction);
}
