import type { MachineBlock } from "./function.ts";
import type { MachineInstruction } from "./instruction.ts";

/** The probability of an edge that is always taken. */
export const certainty = 2 ** 31;

/** The successors that a block's instructions imply, which MIR need not list. */
export function guessSuccessors(block: MachineBlock): MachineBlock[] {
  const found = new Set<MachineBlock>();
  for (const instruction of block.instructions) {
    if (instruction.isPhi) continue;
    for (const operand of instruction.operands) if (operand.kind === "block") found.add(operand.block);
  }
  if (block.next && block.fallsThrough) found.add(block.next);
  return [...found];
}

/** Gives a run of instructions a block that is its own successor. The caller adds the branch. */
export function loopAround(
  first: MachineInstruction,
  last: MachineInstruction,
): Record<"before" | "loop" | "after", MachineBlock> {
  const before = first.parent;
  const loop = before.splitAt(first);
  const after = loop.splitAt(last.next);
  before.addSuccessor(loop);
  for (const successor of [loop, after]) loop.addSuccessor(successor);
  return { before, loop, after };
}

export function evenProbability(block: MachineBlock): number {
  return Math.round(certainty / block.successors.length);
}
