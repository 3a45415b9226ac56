// Turns a copy between physical registers into moves.
import type { MachineBuilder } from "../../../../codegen/mir/builder.ts";
import type { MachineInstruction } from "../../../../codegen/mir/instruction.ts";
import { implicitDef, implicitUse, State, use, type OperandLike } from "../../../../codegen/mir/operands.ts";
import { overlap } from "../../../../codegen/mir/registers.ts";
import { unsupported } from "../../../../codegen/mir/unsupported.ts";
import { infoOf } from "../../machine/function-info.ts";
import {
  isVectorRegister,
  partOf,
  register,
  scc,
  tuple,
  vcc,
  type GpuRegister,
} from "../../machine/registers.ts";
import { copyThroughVector } from "./accumulator-copies.ts";

export interface Copy {
  readonly target: GpuRegister;
  readonly source: GpuRegister;
  /** `State.killed` or 0. */
  readonly kill: number;
}

/** A copy that is one part of the copy `whole`. */
export interface PartCopy extends Copy {
  readonly whole?: Copy;
  readonly isFirst?: boolean;
}

const OperandSelect = { high: 8, bothHigh: 12 };

/** The operands of V_PK_MOV_B32, to move a register pair or to put one constant in both halves. */
export function packedMoveOperands(source: OperandLike): OperandLike[] {
  return [
    OperandSelect.high,
    source,
    typeof source === "bigint" ? OperandSelect.high : OperandSelect.bothHigh,
    source,
    0,
    0,
    0,
    0,
    0,
  ];
}

/** The instruction that moves 32 bits, if one can. */
function wordMove(builder: MachineBuilder, { target, source }: Copy): string | undefined {
  if (target.file === "vgpr") return source.file === "agpr" ? "V_ACCVGPR_READ_B32_e64" : "V_MOV_B32_e32";
  if (source.file !== "vgpr" && !infoOf(builder.fn).subtarget.has("gfx90a-insts")) return undefined;
  return source.file === "agpr" ? "V_ACCVGPR_MOV_B32" : "V_ACCVGPR_WRITE_B32_e64";
}

function pairMove(builder: MachineBuilder, { target, source }: Copy): string | undefined {
  const { subtarget } = infoOf(builder.fn);
  const isAligned = target.count % 2 === 0 && target.index % 2 === 0 && source.index % 2 === 0;
  if (!isAligned || target.file !== "vgpr" || source.file === "agpr") return undefined;
  if (subtarget.has("gfx940-insts") || subtarget.has("gfx1250-insts")) return "V_MOV_B64_e32";
  return subtarget.has("gfx90a-insts") ? "V_PK_MOV_B32" : undefined;
}

/** The order of parts that overwrites no source before it is read. */
function startsOfParts({ target, source }: Copy, step: number): number[] {
  const starts = Array.from({ length: target.count / step }, (_, index) => index * step);
  const encodingOf = ({ file, index }: GpuRegister): number => (file === "special" ? vccEncoding : index);
  return encodingOf(target) <= encodingOf(source) ? starts : starts.reverse();
}

const vccEncoding = 106;

function copyToVector(builder: MachineBuilder, whole: Copy): void {
  const { target, source } = whole;
  const pair = pairMove(builder, whole);
  const opcode = pair ?? wordMove(builder, whole);
  const step = pair ? 2 : 1;
  if (target.count === step) {
    if (!opcode) copyThroughVector(builder, whole);
    else if (opcode === "V_PK_MOV_B32")
      builder.emit(opcode, [target], packedMoveOperands(source)).add(implicitUse(source, whole.kill));
    else builder.emit(opcode, [target], [use(source, whole.kill)]);
    return;
  }
  startsOfParts(whole, step).forEach((start, index, starts) => {
    const kill = index === starts.length - 1 && !overlap(target, source) ? whole.kill : 0;
    const part = {
      target: partOf(target, start, step),
      source: partOf(source, start, step),
      kill,
      whole,
      isFirst: index === 0,
    };
    if (!opcode) return copyThroughVector(builder, part);
    const implicit = [...(index === 0 ? [implicitDef(target)] : []), implicitUse(source, kill)];
    if (opcode === "V_PK_MOV_B32")
      builder.emit(opcode, [part.target], packedMoveOperands(part.source)).add(...implicit.reverse());
    else builder.emit(opcode, [part.target], [part.source]).add(...implicit);
  });
}

function copyScalarTuple(builder: MachineBuilder, { target, source, kill }: Copy): void {
  const parts: [GpuRegister, GpuRegister][] = [];
  for (let start = 0; start < target.count; start += 2) {
    const count = Math.min(2, target.count - start);
    parts.push([partOf(target, start, count), partOf(source, start, count)]);
  }
  if (target.index > source.index) parts.reverse();
  const moves = parts.map(([to, from]) => builder.emit(`S_MOV_B${to.bits}`, [to], [from]));
  moves.forEach((move, index) =>
    move.add(implicitUse(source, index === moves.length - 1 && !overlap(target, source) ? kill : 0)),
  );
  moves[0].add(implicitDef(target));
}

function copyToScalar(builder: MachineBuilder, copy: Copy, original: MachineInstruction): void {
  const { target, source, kill } = copy;
  if (isVectorRegister(source)) {
    if (!overlap(target, vcc) || source.count !== 1)
      throw unsupported(`a copy from $${source.name} to $${target.name}`, original);
    builder.emit("V_CMP_NE_U32_e32", [], [0, use(source, kill)]);
  } else if (target === scc) builder.emit(`S_CMP_LG_U${source.bits}`, [], [use(source, kill), 0]);
  else if (source === scc) builder.emit(`S_CSELECT_B${target.bits}`, [target], [1, 0]);
  else if (target.count > 2) copyScalarTuple(builder, copy);
  else builder.emit(`S_MOV_B${target.bits}`, [target], [use(source, kill)]);
}

function wordAround(half: GpuRegister): GpuRegister {
  return half.file === "special"
    ? register(half.name.replace(/_(lo|hi)16$/, ""))
    : tuple(half.file, half.index);
}

const WordSelect = { low: 4, high: 5, preserve: 2 };

function copyHalf(builder: MachineBuilder, copy: Copy, original: MachineInstruction): void {
  const { subtarget } = infoOf(builder.fn);
  const [target, source] = [wordAround(copy.target), wordAround(copy.source)];
  const [toHigh, fromHigh] = [copy.target, copy.source].map(({ name }) => name.endsWith("hi16"));
  const fromScalar = !isVectorRegister(source);
  if (
    target.file !== "vgpr" ||
    source.file === "agpr" ||
    (fromScalar && !subtarget.has("sdwa-scalar") && !subtarget.has("real-true16"))
  ) {
    if (toHigh || fromHigh)
      throw unsupported(`a copy from $${copy.source.name} to $${copy.target.name}`, original);
    expandCopy(builder, { target, source, kill: copy.kill }, original);
  } else if (subtarget.has("real-true16")) {
    const from = fromScalar ? source : copy.source;
    if (target.index < 128 && source.index < 128) builder.emit("V_MOV_B16_t16_e32", [copy.target], [from]);
    else builder.emit("V_MOV_B16_t16_e64", [copy.target], [0, from, 0]);
  } else {
    const [to, from] = [toHigh, fromHigh].map((isHigh) => (isHigh ? WordSelect.high : WordSelect.low));
    const move = builder
      .emit("V_MOV_B32_sdwa", [target], [0, source, 0, to, WordSelect.preserve, from])
      .add(implicitUse(target, State.undef));
    move.operand(move.operands.length - 1, "register").tiedTo = 0;
  }
}

export function expandCopy(builder: MachineBuilder, copy: Copy, original: MachineInstruction): void {
  const { target, source } = copy;
  if (target.bits === 16 && source.bits === 16) return copyHalf(builder, copy, original);
  if (target.bits === 16 || source.bits === 16) {
    // Where only one side is a half, the other side's low half stands for it.
    const lowHalf = (side: GpuRegister): GpuRegister =>
      side.bits === 16 ? side : register(`${side.name}_lo16`);
    const halves = { ...copy, target: lowHalf(target), source: lowHalf(source) };
    if (halves.target === halves.source) builder.emit("BUNDLE", []);
    else copyHalf(builder, halves, original);
  } else if (!isVectorRegister(target)) copyToScalar(builder, copy, original);
  else if (target.bits === source.bits) copyToVector(builder, copy);
  else throw unsupported(`a copy from $${source.name} to $${target.name}`, original);
}
