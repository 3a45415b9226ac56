// Gives each loop a single entry.
import { reversePostOrder } from "../../analysis/control-flow.ts";
import { stronglyConnectedComponents } from "../../analysis/graph.ts";
import type { BasicBlock } from "../../ir/basic-block.ts";
import type { IrFunction } from "../../ir/function.ts";
import { UnsupportedError } from "../pass.ts";
import { routeThroughHub } from "../editing/edge-hub.ts";

/** The entries of a cycle among `blocks` that has several. Edges into `start` do not count. */
function sharedEntries(start: BasicBlock, blocks: ReadonlySet<BasicBlock>): BasicBlock[] | undefined {
  const edges = (block: BasicBlock): BasicBlock[] =>
    block.successors.filter((next) => next !== start && blocks.has(next));
  for (const component of stronglyConnectedComponents(start, edges)) {
    if (component.length === 1) continue;
    const members = new Set(component);
    const entries = component.filter((block) =>
      block.predecessors.some((from) => blocks.has(from) && !members.has(from)),
    );
    const found = entries.length > 1 ? entries : sharedEntries(entries[0], members);
    if (found) return found;
  }
  return undefined;
}

export function fixIrreducible(fn: IrFunction): void {
  for (;;) {
    const reachable = new Set(reversePostOrder(fn));
    const entries = sharedEntries(fn.entry, reachable);
    if (!entries) return;
    const sources = entries.flatMap((entry) => entry.predecessors).filter((from) => reachable.has(from));
    for (const { terminator } of sources) {
      if (terminator.kind !== "br")
        throw new UnsupportedError(`a ${terminator.kind} into a loop with several entries`, terminator);
    }
    routeThroughHub(new Set(sources), (target) => entries.includes(target), "irr.guard");
  }
}
