// Which physical registers hold values, once the blocks list their live-ins.
import type { MachineFunction } from "./function.ts";
import type { PhysicalRegister } from "./registers.ts";
import type { MachineInstruction } from "./instruction.ts";
import { State } from "./operands.ts";

/** Turns the units that are live after an instruction into those live before it. */
function stepBackwards(live: Set<number>, instruction: MachineInstruction): void {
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

/** Lists the live-ins of every block afresh. `registerOf` names the register that a unit is listed as, if any. */
export function recomputeLiveIns(
  fn: MachineFunction,
  registerOf: (unit: number) => PhysicalRegister | undefined,
): void {
  const liveIns = new Map([...fn.blocks].map((block) => [block, new Set<number>()]));
  const pending = new Set(fn.blocks.reversed());
  for (const block of pending) {
    pending.delete(block);
    const live = new Set(block.successors.flatMap((successor) => [...liveIns.get(successor)!]));
    for (const instruction of block.instructions.reversed()) stepBackwards(live, instruction);
    if (live.size === liveIns.get(block)!.size) continue;
    liveIns.set(block, live);
    for (const predecessor of block.predecessors) pending.add(predecessor);
  }
  for (const [block, live] of liveIns)
    block.liveIns = [...new Set([...live].sort((a, b) => a - b).flatMap((unit) => registerOf(unit) ?? []))];
}
