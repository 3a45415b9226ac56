// The order of a function's blocks. `jump` is the opcode of an unconditional branch, whose only operand is its target.
import { postOrderFrom } from "../../analysis/graph.ts";
import type { MachineBlock, MachineFunction } from "../mir/function.ts";
import { MachineInstruction } from "../mir/instruction.ts";

/** Makes the order free to change: no block runs off its end into the next. */
export function addExplicitJumps(fn: MachineFunction, jump: string): void {
  for (const block of fn.blocks) {
    if (block.fallsThrough && block.next && block.leadsTo(block.next))
      block.insert(new MachineInstruction(jump, [{ kind: "block", block: block.next }]));
  }
}

/** Puts each block after those that lead to it, and the way out of a loop after the loop, so that branches are short. */
export function orderBlocks(fn: MachineFunction, jump: string): void {
  if (fn.blocks.size === 1) return;
  addExplicitJumps(fn, jump);
  const loops = fn.findLoops();
  // What the search enters first ends up last.
  const exitsFirst = (block: MachineBlock): MachineBlock[] => {
    const stays = (next: MachineBlock): number => Number(loops.loopOf(block)?.contains(next) ?? false);
    return block.successors.toSorted((a, b) => stays(a) - stays(b) || b.number - a.number);
  };
  for (const block of postOrderFrom(fn.entry, exitsFirst)) {
    fn.blocks.unlink(block);
    fn.blocks.link(block, fn.blocks.first);
  }
  fn.renumberBlocks();
}
