// Moves an instruction into the one arm of a branch that needs it, while selected code is in SSA form.
import { appendTo } from "../../analysis/collections.ts";
import type { MachineBlock, MachineFunction } from "../mir/function.ts";
import type { MachineInstruction } from "../mir/instruction.ts";
import { RegisterUses } from "../mir/register-uses.ts";
import type { Register } from "../mir/registers.ts";

/** A phi reads each input at the end of the block that it comes from. */
function blocksWherePhisRead(fn: MachineFunction): Map<Register, MachineBlock[]> {
  const blocks = new Map<Register, MachineBlock[]>();
  for (const phi of fn.instructions.filter(({ isPhi }) => isPhi)) {
    for (const { value, block } of phi.incoming) appendTo(blocks, value.register, block);
  }
  return blocks;
}

export function sinkInstructions(fn: MachineFunction): void {
  if (fn.blocks.size === 1) return;
  const uses = new RegisterUses(fn);
  const phiReads = blocksWherePhisRead(fn);
  const dominators = fn.findDominators();
  const isOnlyReadUnder = (arm: MachineBlock, instruction: MachineInstruction): boolean =>
    uses.usersOf(instruction).every((user) => user.isPhi || dominators.dominates(arm, user.parent)) &&
    instruction.results.every((result) =>
      (phiReads.get(result) ?? []).every((block) => dominators.dominates(arm, block)),
    );
  for (const block of fn.reversePostOrder) {
    if (block.successors.length < 2) continue;
    const arms = block.successors.filter(({ predecessors }) => predecessors.length === 1);
    for (const instruction of block.instructions.reversed()) {
      if (instruction.isPhi || !uses.isPure(instruction)) continue;
      const arm = arms.find((candidate) => isOnlyReadUnder(candidate, instruction));
      arm?.insert(instruction, arm.firstNonPhi);
    }
  }
}
