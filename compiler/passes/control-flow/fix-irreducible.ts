// Gives each loop a single entry.
import { dominatorsOf, successorsOf } from "../../analysis/control-flow.ts";
import { backEdgesFrom, stronglyConnectedComponents } from "../../analysis/graph.ts";
import type { BasicBlock } from "../../ir/basic-block.ts";
import type { IrFunction } from "../../ir/function.ts";
import { routeThroughHub } from "../editing/edge-hub.ts";
import { UnsupportedError } from "../pass.ts";

/** The cycles among some blocks, leaving out the edges back to their header. The last to run comes last. */
function cyclesWithin(header: BasicBlock, blocks: ReadonlySet<BasicBlock>): Set<BasicBlock>[] {
  const edges = (block: BasicBlock): BasicBlock[] =>
    block.successors.filter((next) => next !== header && blocks.has(next));
  return stronglyConnectedComponents(header, edges)
    .flatMap((component) => (component.length > 1 ? [new Set(component)] : []))
    .reverse();
}

/** Returns the new blocks, of which the first is the entry. */
function joinEntries(
  entries: ReadonlySet<BasicBlock>,
  isReachable: (block: BasicBlock) => boolean,
): BasicBlock[] {
  const sources = new Set([...entries].flatMap((entry) => entry.predecessors).filter(isReachable));
  for (const { terminator } of sources) {
    if (terminator.kind !== "br")
      throw new UnsupportedError(`this ${terminator.kind} into a loop with several entries`, terminator);
  }
  return routeThroughHub(sources, (target) => entries.has(target), "irr.guard");
}

export function fixIrreducible(fn: IrFunction): void {
  const dominators = dominatorsOf(fn);
  if (backEdgesFrom(fn.entry, successorsOf).every(({ from, to }) => dominators.dominates(to, from))) return;
  const reachable = new Set(dominators.preOrder);
  const isReachable = (block: BasicBlock): boolean => reachable.has(block);
  const pending = cyclesWithin(fn.entry, reachable);
  for (let cycle = pending.pop(); cycle; cycle = pending.pop()) {
    const members = cycle;
    const entries = [...members].filter((block) =>
      block.predecessors.some((from) => isReachable(from) && !members.has(from)),
    );
    const added = entries.length > 1 ? joinEntries(new Set(entries), isReachable) : [];
    for (const block of added) for (const blocks of [members, reachable]) blocks.add(block);
    for (const inner of cyclesWithin(added.at(0) ?? entries[0], members)) pending.push(inner);
  }
}
