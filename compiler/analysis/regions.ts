// Single-entry, single-exit regions: the smallest ones, not sequences of them.
import type { BasicBlock } from "../ir/basic-block.ts";
import type { IrFunction } from "../ir/function.ts";
import { dominatorsOf, postDominatorsOf, type Dominators } from "./control-flow.ts";
import { reachableFrom } from "./graph.ts";
import { RegionBorders } from "./region-borders.ts";

export interface Region {
  readonly entry: BasicBlock;
  /** The block that all edges out of the region go to. It is not part of the region. */
  readonly exit: BasicBlock;
  readonly dominatesExit: boolean;
  readonly children: Region[];
}

/** Tries each block's post-dominators as its exits. Blocks must come after all those that they dominate. */
class ExitFinder {
  private readonly dominators: Dominators;
  private readonly postDominators: Dominators;
  private readonly borders: RegionBorders;
  /** Where the run of regions that starts at a block ends. An exit before that would make a sequence. */
  private readonly runEnds = new Map<BasicBlock, BasicBlock>();
  /** What `firstExitBeyond` has found, for each exit that it passed. */
  private readonly shortcuts = new Map<BasicBlock, BasicBlock | undefined>();

  constructor(fn: IrFunction, dominators: Dominators) {
    this.dominators = dominators;
    this.postDominators = postDominatorsOf(fn);
    this.borders = new RegionBorders(dominators);
  }

  /** The exits of the regions that start at a block, nearest first. */
  exitsOf(entry: BasicBlock): BasicBlock[] {
    const { borders, dominators, runEnds } = this;
    const exits: BasicBlock[] = [];
    let exit = this.nextExit(entry);
    // An edge that bypasses one exit bypasses all the later ones that the entry dominates.
    for (
      ;
      exit && dominators.dominates(entry, exit) && !borders.bypasses(entry, exit);
      exit = this.nextExit(exit)
    )
      if (!borders.isReentered(entry, exit)) exits.push(exit);
    const outside = this.firstExitBeyond(entry, exit);
    if (outside && borders.leavesOnlyFor(entry, outside)) exits.push(outside);
    const last = exits.at(-1);
    if (last) runEnds.set(entry, runEnds.get(last) ?? last);
    return exits;
  }

  private nextExit(block: BasicBlock): BasicBlock | undefined {
    return this.postDominators.immediateDominator(this.runEnds.get(block) ?? block);
  }

  private firstExitBeyond(entry: BasicBlock, start: BasicBlock | undefined): BasicBlock | undefined {
    const passed: BasicBlock[] = [];
    let exit = start;
    while (exit && this.dominators.dominates(entry, exit)) {
      passed.push(exit);
      exit = this.shortcuts.has(exit) ? this.shortcuts.get(exit) : this.nextExit(exit);
    }
    for (const block of passed) this.shortcuts.set(block, exit);
    return exit;
  }
}

/** By entry, the regions that start there, each within the next. */
function regionsByEntry(fn: IrFunction, dominators: Dominators): Map<BasicBlock, Region[]> {
  const finder = new ExitFinder(fn, dominators);
  const found = new Map<BasicBlock, Region[]>();
  for (const entry of dominators.preOrder.toReversed()) {
    const { successors } = entry;
    const nest: Region[] = [];
    for (const exit of finder.exitsOf(entry)) {
      if (successors.length === 1 && successors[0] === exit) continue;
      nest.push({ entry, exit, dominatesExit: dominators.dominates(entry, exit), children: nest.slice(-1) });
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

/** A region's own blocks and its children, each under its first block. */
export function partsOfRegion({ entry, exit, children }: Region): Map<BasicBlock, Region | undefined> {
  const childAt = new Map(children.map((child) => [child.entry, child]));
  const firstBlocks = reachableFrom(entry, (block) => {
    const child = childAt.get(block);
    return (child ? [child.exit] : block.successors).filter((next) => next !== exit);
  });
  return new Map([...firstBlocks].map((block) => [block, childAt.get(block)]));
}
