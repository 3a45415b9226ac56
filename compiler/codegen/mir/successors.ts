import type { MachineBlock } from "./function.ts";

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

export function evenProbability(block: MachineBlock): number {
  return Math.round(certainty / block.successors.length);
}
