// On gfx908 only a vector register or a constant can be written to an accumulator.
import type { MachineBuilder } from "../../../../codegen/mir/builder.ts";
import type { MachineInstruction } from "../../../../codegen/mir/instruction.ts";
import { unitsLiveBefore } from "../../../../codegen/mir/liveness.ts";
import { implicitDef, implicitUse, State, use, type Operand } from "../../../../codegen/mir/operands.ts";
import { overlap, type Register } from "../../../../codegen/mir/registers.ts";
import { maxVectorRegisters } from "../../function-kinds.ts";
import { infoOf } from "../../machine/function-info.ts";
import { vgpr, type GpuRegister } from "../../machine/registers.ts";
import type { PartCopy } from "./copies.ts";

const write = "V_ACCVGPR_WRITE_B32_e64";

function writes(instruction: MachineInstruction, register: Register): boolean {
  return instruction.registerOperands.some((operand) => operand.isDef && overlap(operand.register, register));
}

/** What was last written to an accumulator, if that is still to be had. */
function writtenValue(before: MachineInstruction | undefined, accumulator: GpuRegister): Operand | undefined {
  const between: MachineInstruction[] = [];
  let at = before?.previous;
  for (; at && !writes(at, accumulator); at = at.previous) between.push(at);
  if (at?.opcode !== write || at.register(0) !== accumulator) return undefined;
  const value = at.operands[1];
  if (value.kind !== "register") return value;
  if (between.some((instruction) => writes(instruction, value.register))) return undefined;
  value.state &= ~State.killed;
  return value;
}

/** Three temporaries take turns, as far as there are free ones, to hide the wait between a read and a write. */
function temporaryFor(builder: MachineBuilder, target: GpuRegister): GpuRegister {
  const { fn, next } = builder;
  const limit = maxVectorRegisters(fn.ir);
  let chosen = infoOf(fn).vgprForAGPRCopy ?? vgpr(limit - 1);
  const live = next ? unitsLiveBefore(next) : new Set();
  for (let index = 0, turns = target.index % 3; turns > 0 && index < limit; index++) {
    const candidate = vgpr(index);
    if (candidate.units.some((unit) => live.has(unit)) || fn.machine.isReserved?.(candidate, fn)) continue;
    chosen = candidate;
    turns--;
  }
  return chosen;
}

export function copyThroughVector(
  builder: MachineBuilder,
  { target, source, kill, whole, isFirst }: PartCopy,
): void {
  const defined = whole && isFirst ? [implicitDef(whole.target)] : [];
  const used = whole ? [implicitUse(whole.source, kill)] : [];
  const known = whole && overlap(whole.target, whole.source) ? undefined : writtenValue(builder.next, source);
  if (known) {
    builder.emit(write, [target], [known]).add(...defined, ...used);
    return;
  }
  const temporary = temporaryFor(builder, target);
  builder
    .emit(
      source.file === "agpr" ? "V_ACCVGPR_READ_B32_e64" : "V_MOV_B32_e32",
      [temporary],
      [use(source, kill)],
    )
    .add(...used);
  builder.emit(write, [target], [use(temporary, State.killed)]).add(...defined);
}
