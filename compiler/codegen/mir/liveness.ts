// Which physical registers hold values, once the blocks list their live-ins.
import type { MachineBlock } from "./function.ts";
import type { MachineInstruction } from "./instruction.ts";
import { State } from "./operands.ts";

/** A block's instructions from the last to the first, each with the units that are live before it. */
export function* withLiveUnits(block: MachineBlock): Generator<[MachineInstruction, ReadonlySet<number>]> {
  const live = new Set(block.successors.flatMap(({ liveIns }) => liveIns.flatMap(({ units }) => units)));
  for (const instruction of block.instructions.reversed()) {
    const operands = instruction.registerOperands;
    for (const { register, isDef } of operands) {
      if (isDef && register.kind === "physical") for (const unit of register.units) live.delete(unit);
    }
    for (const { register, state } of operands) {
      if (!(state & (State.def | State.undef)) && register.kind === "physical")
        for (const unit of register.units) live.add(unit);
    }
    yield [instruction, live];
  }
}

/** It walks the rest of the block, so it is for rare questions. */
export function unitsLiveBefore(instruction: MachineInstruction): ReadonlySet<number> {
  for (const [at, live] of withLiveUnits(instruction.parent)) if (at === instruction) return live;
  throw new Error(`this ${instruction.opcode} is not in its block`);
}
