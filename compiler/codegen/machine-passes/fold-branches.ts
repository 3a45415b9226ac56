// Removes blocks that only jump, and jumps to the next block.
import type { MachineBlock, MachineFunction } from "../mir/function.ts";
import { MachineInstruction } from "../mir/instruction.ts";
import { Trait } from "../mir/machine.ts";

/** `jump` is the opcode of an unconditional branch, whose only operand is its target. There must be no phis. */
export function foldBranches(fn: MachineFunction, jump: string): void {
  const targetOf = (branch: MachineInstruction): MachineBlock | undefined =>
    branch.operands.find((operand) => operand.kind === "block")?.block;
  for (const block of fn.blocks) {
    if (block.fallsThrough && block.successors.length > 0)
      block.insert(new MachineInstruction(jump, [{ kind: "block", block: block.next! }]));
    for (const instruction of block.instructions)
      if (instruction.opcode === "IMPLICIT_DEF") instruction.remove();
  }
  for (const block of fn.blocks) {
    const { first } = block.instructions;
    const destination = first?.opcode === jump && block !== fn.entry ? targetOf(first) : undefined;
    if (!destination || destination === block) continue;
    for (const predecessor of block.predecessors) {
      for (let at = predecessor.firstTerminator; at; at = at.next)
        at.operands = at.operands.map((operand) =>
          operand.kind === "block" && operand.block === block
            ? { kind: "block", block: destination }
            : operand,
        );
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
