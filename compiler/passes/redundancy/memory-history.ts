// The states that memory goes through on the way down the dominator tree.
import type { Aliasing, Location } from "../../analysis/aliasing.ts";
import { mayWriteMemory } from "../../analysis/effects.ts";
import type { BasicBlock } from "../../ir/basic-block.ts";
import type { Instruction } from "../../ir/instruction.ts";

export interface MemoryState {
  readonly previous: MemoryState | undefined;
  /** The number of states before it. */
  readonly age: number;
  /** What may have run since the previous state. Undefined if that is too much to list. */
  readonly writers: () => readonly Instruction[] | undefined;
}

/** These bound the work of looking past writes, for each reuse. */
const writerLimit = 100;
const instructionLimit = 1000;

export function stateAfter(previous: MemoryState | undefined, writers: MemoryState["writers"]): MemoryState {
  return { previous, age: (previous?.age ?? 0) + 1, writers };
}

/** The writes on any path from the end of a block's immediate dominator to its start. They are found when first needed. */
export function writersBetween(dominator: BasicBlock, block: BasicBlock): MemoryState["writers"] {
  const search = (): Instruction[] | undefined => {
    const writers: Instruction[] = [];
    const blocks = new Set(block.predecessors);
    let count = blocks.size;
    for (const between of blocks) {
      if (between === dominator) continue;
      for (const instruction of between) {
        if (++count > instructionLimit) return undefined;
        if (mayWriteMemory(instruction)) writers.push(instruction);
      }
      for (const earlier of between.predecessors) blocks.add(earlier);
    }
    return writers;
  };
  let found: { writers: Instruction[] | undefined } | undefined;
  return () => (found ??= { writers: search() }).writers;
}

/** Whether nothing between two states can have changed what an instruction reads. */
export function isUnchanged(
  since: MemoryState,
  now: MemoryState,
  reader: Instruction,
  places: readonly Location[] | undefined,
  aliasing: Aliasing,
): boolean {
  let budget = writerLimit;
  for (let state: MemoryState | undefined = now; state && state !== since; state = state.previous) {
    const writers = state.writers();
    budget -= Math.max(1, writers?.length ?? Infinity);
    if (budget < 0 || writers?.some((writer) => writer.block && aliasing.mayChange(writer, reader, places)))
      return false;
  }
  return true;
}
