// Which physical registers hold values, once the blocks list their live-ins.
import type { MachineInstruction } from "./instruction.ts";
import { State } from "./operands.ts";

/** Turns the units that are live after an instruction into those live before it. */
export function stepBackwards(live: Set<number>, instruction: MachineInstruction): void {
  const operands = instruction.registerOperands;
  for (const { register, isDef } of operands) {
    if (isDef && register.kind === "physical") for (const unit of register.units) live.delete(unit);
  }
  for (const { register, state } of operands) {
    if (!(state & (State.def | State.undef)) && register.kind === "physical")
      for (const unit of register.units) live.add(unit);
  }
}

export function unitsLiveBefore(instruction: MachineInstruction): Set<number> {
  const block = instruction.parent;
  const live = new Set(block.successors.flatMap(({ liveIns }) => liveIns.flatMap(({ units }) => units)));
  for (const later of block.instructions.reversed()) {
    stepBackwards(live, later);
    if (later === instruction) break;
  }
  return live;
}
