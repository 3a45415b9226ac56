// Single-entry, single-exit regions: the smallest ones, not sequences of them.
import type { BasicBlock } from "../ir/basic-block.ts";
import type { IrFunction } from "../ir/function.ts";
import { dominatorsOf, postDominatorsOf, type Dominators } from "./control-flow.ts";
import { DominanceFrontiers } from "./dominance-frontier.ts";

export interface Region {
  readonly entry: BasicBlock;
  /** The block that all edges out of the region go to. It is not part of the region. */
  readonly exit: BasicBlock;
  readonly dominatesExit: boolean;
  readonly children: Region[];
}

/** Whether the blocks that `entry` dominates and `exit` does not are left only for `exit`, and entered only at `entry`. */
function bound(
  entry: BasicBlock,
  exit: BasicBlock,
  dominators: Dominators,
  frontiers: DominanceFrontiers<BasicBlock>,
): boolean {
  const beyond = frontiers.of(entry).filter((block) => block !== entry && block !== exit);
  if (!dominators.dominates(entry, exit)) return beyond.length === 0;
  const isInside = (block: BasicBlock): boolean =>
    dominators.dominates(entry, block) && !dominators.dominates(exit, block);
  const reenters = frontiers
    .of(exit)
    .some((block) => block !== exit && dominators.strictlyDominates(entry, block));
  return !reenters && !beyond.some((block) => block.predecessors.some(isInside));
}

/** By entry, the regions that start there, each within the next. */
function regionsByEntry(fn: IrFunction, dominators: Dominators): Map<BasicBlock, Region[]> {
  const postDominators = postDominatorsOf(fn);
  const frontiers = new DominanceFrontiers(dominators);
  const found = new Map<BasicBlock, Region[]>();
  /** Where the run of regions that starts at a block ends. An exit before that would make a sequence. */
  const runEnds = new Map<BasicBlock, BasicBlock>();
  const nextExit = (block: BasicBlock): BasicBlock | undefined =>
    postDominators.immediateDominator(runEnds.get(block) ?? block);

  for (const entry of dominators.preOrder.toReversed()) {
    const nest: Region[] = [];
    for (
      let exit = nextExit(entry);
      exit;
      exit = dominators.dominates(entry, exit) ? nextExit(exit) : undefined
    ) {
      if (!bound(entry, exit, dominators, frontiers)) continue;
      runEnds.set(entry, runEnds.get(exit) ?? exit);
      const { successors } = entry;
      if (successors.length > 1 || successors[0] !== exit)
        nest.push({
          entry,
          exit,
          dominatesExit: dominators.dominates(entry, exit),
          children: nest.slice(-1),
        });
    }
    found.set(entry, nest);
  }
  return found;
}

/** The outermost regions of a function. */
export function regionsOf(fn: IrFunction): Region[] {
  const dominators = dominatorsOf(fn);
  const nests = regionsByEntry(fn, dominators);
  const outermost: Region[] = [];
  const parents = new Map<Region, Region | undefined>();
  const innermost = new Map<BasicBlock | undefined, Region | undefined>();
  for (const block of dominators.preOrder) {
    let around = innermost.get(dominators.immediateDominator(block));
    while (around?.exit === block) around = parents.get(around);
    const nest = nests.get(block) ?? [];
    nest.forEach((region, index) => parents.set(region, nest.at(index + 1) ?? around));
    (around?.children ?? outermost).push(...nest.slice(-1));
    innermost.set(block, nest.at(0) ?? around);
  }
  return outermost;
}
