import { DemandedBits } from "../../analysis/demanded-bits.ts";
import { lowMask } from "../../analysis/values/integers.ts";
import { dropPoisonAnnotations } from "../../analysis/values/poison.ts";
import { asConstantInt, nullValue } from "../../ir/constants.ts";
import type { IrFunction } from "../../ir/function.ts";
import type { Instruction } from "../../ir/instruction.ts";
import { Cast } from "../../ir/instructions/operations.ts";
import { scalarBits } from "../../ir/types.ts";
import { isConstant, isInstruction, type Value } from "../../ir/value.ts";
import { salvageDebugInfo } from "../editing/debug-salvage.ts";

/** Something simpler that agrees with an instruction in the bits that are read. */
function simplerForm(instruction: Instruction, demanded: bigint): Value | undefined {
  if (instruction.kind === "sext") {
    if (demanded > lowMask(scalarBits(instruction.value.type))) return undefined;
    const widened = new Cast("zext", instruction.value, instruction.type).insertBefore(instruction);
    widened.setName(instruction.name);
    widened.debugLocation = instruction.debugLocation;
    return widened;
  }
  if (instruction.kind !== "and" && instruction.kind !== "or" && instruction.kind !== "xor") return undefined;
  const mask = asConstantInt(instruction.right)?.value;
  return mask !== undefined && (demanded & (instruction.kind === "and" ? ~mask : mask)) === 0n
    ? instruction.left
    : undefined;
}

export default function eliminateDeadBits(fn: IrFunction): void {
  const demands = new DemandedBits(fn);
  const dead: Instruction[] = [];
  const relaxed = new Set<Instruction>();

  /** Bits that nothing reads are about to change, and flags further on may have counted on them. */
  const relaxUsers = (changed: Instruction): void => {
    const pending = [changed];
    for (const instruction of pending) {
      if (demands.needsAll(instruction) || relaxed.has(instruction)) continue;
      relaxed.add(instruction);
      for (const user of instruction.users) {
        if (!isInstruction(user) || !demands.tracks(user)) continue;
        dropPoisonAnnotations(user);
        pending.push(user);
      }
    }
  };

  for (const instruction of fn.instructions) {
    if (!demands.isLive(instruction)) {
      dead.push(instruction);
      continue;
    }
    const simpler = demands.needsAll(instruction)
      ? undefined
      : simplerForm(instruction, demands.of(instruction));
    if (simpler) {
      relaxUsers(instruction);
      instruction.replaceAllUsesWith(simpler);
      dead.push(instruction);
      continue;
    }
    for (const use of instruction.operandUses) {
      if (isConstant(use.value) || !demands.isUnread(use)) continue;
      dropPoisonAnnotations(instruction);
      relaxUsers(instruction);
      use.set(nullValue(use.value.type));
    }
  }
  for (const instruction of dead.reverse()) salvageDebugInfo(instruction);
  for (const instruction of dead) instruction.erase();
}
