// Replaces the pseudo-instructions that lived through register allocation with real ones.
import { MachineBuilder } from "../../../../codegen/mir/builder.ts";
import { bundle } from "../../../../codegen/mir/bundles.ts";
import type { MachineFunction } from "../../../../codegen/mir/function.ts";
import type { MachineInstruction } from "../../../../codegen/mir/instruction.ts";
import {
  def,
  implicitDef,
  State,
  use,
  type Operand,
  type OperandLike,
} from "../../../../codegen/mir/operands.ts";
import { overlap } from "../../../../codegen/mir/registers.ts";
import { unsupported } from "../../../../codegen/mir/unsupported.ts";
import { execFor, infoOf } from "../../machine/function-info.ts";
import { inlineConstant } from "../../machine/inline-constants.ts";
import {
  partOf,
  partsOf,
  physical,
  sgpr,
  subRegisterNames,
  subRegisterRange,
  type GpuRegister,
} from "../../machine/registers.ts";
import { expandCopy, packedMoveOperands } from "./copies.ts";
import { expandIndexedRead, expandIndexedWrite, expandRelativeWrite } from "./indirect-indexing.ts";

/** It emits what replaces the pseudo-instruction, or returns the opcode that the instruction stays under. */
type Expansion = (builder: MachineBuilder, pseudo: MachineInstruction) => string | void;

function expandCopyInstruction(builder: MachineBuilder, pseudo: MachineInstruction): string | void {
  const [target, source, ...implicit] = pseudo.registerOperands;
  if (pseudo.registerOperands.every((operand) => !operand.isDef || operand.has(State.dead))) return "KILL";
  if (target.register === source.register || source.has(State.undef))
    return source.has(State.undef) || implicit.length > 0 ? "KILL" : undefined;
  expandCopy(
    builder,
    {
      target: physical(target.register),
      source: physical(source.register),
      kill: source.state & State.killed,
    },
    pseudo,
  );
  // A kill of what overlaps the target would end the life of the parts that were just written.
  for (const operand of implicit)
    if (overlap(operand.register, target.register)) operand.state &= ~State.killed;
  pseudo.previous?.add(...implicit);
}

function expandWidening(builder: MachineBuilder, pseudo: MachineInstruction): string | void {
  const [whole, source] = [physical(pseudo.register(0)), pseudo.operand(2, "register")];
  const index = pseudo.operands[3];
  const { first, count } = subRegisterRange(
    index.kind === "subregister" ? index.name : subRegisterNames()[pseudo.immediate(3)],
  );
  const target = partOf(whole, first, count);
  if (target === source.register) builder.emit("KILL", [pseudo.operand(0, "register")], [source]);
  else {
    expandCopy(
      builder,
      { target, source: physical(source.register), kill: source.state & State.killed },
      pseudo,
    );
    pseudo.previous?.add(implicitDef(whole));
  }
}

function halvesOf(source: Operand): OperandLike[] {
  if (source.kind === "register") return partsOf(physical(source.register));
  return source.kind === "immediate"
    ? [BigInt.asIntN(32, source.value), BigInt.asIntN(32, source.value >> 32n)]
    : [];
}

function moveHalves(builder: MachineBuilder, pseudo: MachineInstruction, opcode: string): void {
  const target = physical(pseudo.register(0));
  const halves = halvesOf(pseudo.operands[1]);
  if (halves.length !== 2) throw unsupported(`this source of ${pseudo.opcode}`, pseudo);
  halves.forEach((half, index) =>
    builder.emit(opcode, [partOf(target, index)], [half]).add(implicitDef(target)),
  );
}

/** Whether one 64-bit move can hold the source. */
function fitsWideMove(builder: MachineBuilder, source: Operand): boolean {
  if (source.kind !== "immediate" || infoOf(builder.fn).subtarget.has("64-bit-literals")) return true;
  const narrowed = BigInt.asUintN(32, source.value);
  return narrowed === source.value || inlineConstant(source.value, 64) !== undefined;
}

function expandVectorPairMove(builder: MachineBuilder, pseudo: MachineInstruction): string | void {
  const { subtarget } = infoOf(builder.fn);
  const [target, source] = [physical(pseudo.register(0)), pseudo.operands[1]];
  if (target.file === "agpr") return moveHalves(builder, pseudo, "V_ACCVGPR_WRITE_B32_e64");
  const isAligned = target.index % 2 === 0;
  if (
    isAligned &&
    (subtarget.has("gfx940-insts") || subtarget.has("gfx1250-insts")) &&
    fitsWideMove(builder, source)
  )
    return "V_MOV_B64_e32";
  const [low, high] = halvesOf(source);
  const isSplat = typeof low === "bigint" && low === high && inlineConstant(low, 32) !== undefined;
  const isPair = source.kind === "register" && physical(source.register).file !== "agpr";
  if (!isAligned || !subtarget.has("gfx90a-insts") || !(isSplat || isPair))
    return moveHalves(builder, pseudo, "V_MOV_B32_e32");
  builder.emit("V_PK_MOV_B32", [target], packedMoveOperands(isPair ? source.register : low));
}

function expandPairShuffle(builder: MachineBuilder, pseudo: MachineInstruction): string | void {
  const { subtarget } = infoOf(builder.fn);
  const controls = pseudo.operands.slice(3, 7);
  const isRowBroadcast = pseudo.immediate(3) >> 4 === 0x15;
  if (
    (subtarget.has("gfx940-insts") || subtarget.has("gfx1250-insts")) &&
    subtarget.has("dpp-64bit") &&
    isRowBroadcast
  )
    return "V_MOV_B64_dpp";
  partsOf(physical(pseudo.register(0))).forEach((half, index) => {
    const sources = pseudo.operands.slice(1, 3).map((source) => {
      const part = halvesOf(source)[index];
      return typeof part === "bigint" ? BigInt.asUintN(32, part) : part;
    });
    builder.emit("V_MOV_B32_dpp", [half], [...sources, ...controls]);
  });
}

/** The offsets count from the end of S_GETPC_B64 to each literal. */
function expandRelativeAddress(builder: MachineBuilder, pseudo: MachineInstruction): void {
  const target = physical(pseudo.register(0));
  const [low, high] = partsOf(target);
  const first = builder.emit("S_GETPC_B64", [target]);
  const zeroExtends = infoOf(builder.fn).subtarget.has("gfx12-insts");
  if (zeroExtends) builder.emit("S_SEXT_I32_I16", [high], [high]);
  const at = (operand: Operand, distance: bigint): Operand =>
    operand.kind === "global"
      ? { ...operand, offset: operand.offset + distance + (zeroExtends ? 4n : 0n) }
      : operand;
  builder.emit("S_ADD_U32", [low], [low, at(pseudo.operands[1], 4n)]);
  bundle(first, builder.emit("S_ADDC_U32", [high], [high, at(pseudo.operands[2], 12n)]));
}

function expandReturn(builder: MachineBuilder, pseudo: MachineInstruction): void {
  builder.emit("S_SETPC_B64_return", [], [use(sgpr(30, 2), State.undef)]).add(...pseudo.operands);
}

function waveMask(builder: MachineBuilder): { mask: GpuRegister; suffix: string } {
  const mask = execFor(builder.fn);
  return { mask, suffix: `B${mask.bits}` };
}

function expandWholeQuads(builder: MachineBuilder, pseudo: MachineInstruction): void {
  const { mask, suffix } = waveMask(builder);
  builder.emit(`S_MOV_${suffix}`, [def(pseudo.register(0))], [mask]);
  builder.emit(`S_WQM_${suffix}`, [mask], [mask]);
}

/** The mask holds the lanes that were active, and a select takes its second value in those. */
function expandSetInactive(builder: MachineBuilder, pseudo: MachineInstruction): void {
  const { operands } = pseudo;
  const [active, inactive, mask] = [operands.slice(1, 3), operands.slice(3, 5), operands[5]];
  builder.emit("V_CNDMASK_B32_e64", [pseudo.register(0)], [...inactive, ...active, mask]);
}

function expandProgramCounter(builder: MachineBuilder, pseudo: MachineInstruction): string {
  const high = partOf(physical(pseudo.register(0)), 1);
  if (infoOf(builder.fn).subtarget.has("gfx12-insts"))
    builder.after(pseudo).emit("S_SEXT_I32_I16", [high], [high]);
  return "S_GETPC_B64";
}

const expansions = new Map<string, Expansion>([
  ["COPY", expandCopyInstruction],
  ["SUBREG_TO_REG", expandWidening],
  ["V_MOV_B64_PSEUDO", expandVectorPairMove],
  ["AV_MOV_B64_IMM_PSEUDO", expandVectorPairMove],
  ["V_MOV_B64_DPP_PSEUDO", expandPairShuffle],
  [
    "AV_MOV_B32_IMM_PSEUDO",
    (_, pseudo) =>
      physical(pseudo.register(0)).file === "agpr" ? "V_ACCVGPR_WRITE_B32_e64" : "V_MOV_B32_e32",
  ],
  [
    "S_MOV_B64_IMM_PSEUDO",
    (builder, pseudo) =>
      fitsWideMove(builder, pseudo.operands[1]) ? "S_MOV_B64" : moveHalves(builder, pseudo, "S_MOV_B32"),
  ],
  ["S_GETPC_B64_pseudo", expandProgramCounter],
  ["SI_PC_ADD_REL_OFFSET", expandRelativeAddress],
  ["SI_SPILL_S32_TO_VGPR", () => "V_WRITELANE_B32"],
  ["SI_RESTORE_S32_FROM_VGPR", () => "V_READLANE_B32"],
  ["V_SET_INACTIVE_B32", expandSetInactive],
  ["SI_RETURN", expandReturn],
  ["ENTER_STRICT_WWM", (builder) => `S_OR_SAVEEXEC_${waveMask(builder).suffix}`],
  ["ENTER_STRICT_WQM", expandWholeQuads],
  ["EXIT_STRICT_WWM", (builder) => `S_MOV_${waveMask(builder).suffix}`],
  ["EXIT_STRICT_WQM", (builder) => `S_MOV_${waveMask(builder).suffix}`],
]);

/** The pseudo-instructions that come in one form for each width. */
const families: readonly (readonly [RegExp, Expansion])[] = [
  [/^V_INDIRECT_REG_READ_GPR_IDX_/, expandIndexedRead],
  [/^V_INDIRECT_REG_WRITE_GPR_IDX_/, expandIndexedWrite],
  [/^[SV]_INDIRECT_REG_WRITE_MOVREL_/, expandRelativeWrite],
  [/^S_.*_term$/, (_, pseudo) => pseudo.opcode.slice(0, -"_term".length)],
];

export function expandPseudos(fn: MachineFunction): void {
  for (const pseudo of fn.instructions) {
    const expand =
      expansions.get(pseudo.opcode) ?? families.find(([pattern]) => pattern.test(pseudo.opcode))?.[1];
    if (!expand || pseudo.isBundled) continue;
    if (pseudo.registerOperands.some((operand) => operand.register.kind === "virtual"))
      throw unsupported(`${pseudo.opcode} of a virtual register after allocation`, pseudo);
    const opcode = expand(new MachineBuilder(pseudo.parent).before(pseudo), pseudo);
    if (opcode) pseudo.opcode = opcode;
    else pseudo.remove();
  }
}
