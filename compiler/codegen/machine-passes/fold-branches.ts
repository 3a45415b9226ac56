// Removes blocks that only jump, and jumps to the next block.
import type { MachineBlock, MachineFunction } from "../mir/function.ts";
import type { MachineInstruction } from "../mir/instruction.ts";
import { Trait } from "../mir/machine.ts";
import { addExplicitJumps } from "./block-order.ts";

/** `jump` is the opcode of an unconditional branch, whose only operand is its target. There must be no phis. */
export function foldBranches(fn: MachineFunction, jump: string): void {
  const targetOf = (branch: MachineInstruction): MachineBlock | undefined =>
    branch.operands.find((operand) => operand.kind === "block")?.block;
  addExplicitJumps(fn, jump);
  for (const instruction of fn.instructions) if (instruction.opcode === "IMPLICIT_DEF") instruction.remove();
  for (const block of fn.blocks) {
    const { first } = block.instructions;
    const destination = first?.opcode === jump && block !== fn.entry ? targetOf(first) : undefined;
    if (!destination || destination === block) continue;
    for (const predecessor of block.predecessors) {
      for (let at = predecessor.firstTerminator; at; at = at.next) at.replaceBlock(block, destination);
      predecessor.removeSuccessor(block);
      predecessor.addSuccessor(destination);
    }
    block.removeSuccessor(destination);
    fn.blocks.unlink(block);
  }
  for (const block of fn.blocks) {
    const { last } = block.instructions;
    if (last?.opcode !== jump) continue;
    if (last.previous && fn.has(last.previous, Trait.branch) && targetOf(last.previous) === targetOf(last))
      last.previous.remove();
    if (targetOf(last) === block.next) last.remove();
  }
  fn.renumberBlocks();
}
