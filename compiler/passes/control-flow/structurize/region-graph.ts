// A region as a list of nodes, with the conditions under which each one runs.
import { appendTo } from "../../../analysis/collections.ts";
import { stronglyConnectedComponents, type Edges } from "../../../analysis/graph.ts";
import { partsOfRegion, type Region } from "../../../analysis/regions.ts";
import type { BasicBlock } from "../../../ir/basic-block.ts";
import type { Branch } from "../../../ir/instructions/control.ts";
import { UnsupportedError } from "../../pass.ts";
import type { Outline } from "./outline.ts";

/** A constant, or whether a branch goes to its successor of this number. */
export type Condition = boolean | { readonly branch: Branch; readonly successor: number };

/** A block of the region's own, or a whole subregion. */
export interface RegionNode {
  readonly entry: BasicBlock;
  readonly subregion: { readonly exiting: readonly BasicBlock[]; readonly exit: BasicBlock } | undefined;
  /** By earlier node: once that has run, whether this one is to. */
  readonly entered: Map<RegionNode, Condition>;
  /** By later node: once that has run, whether it comes back to this one. */
  readonly repeated: Map<RegionNode, Condition>;
}

function targetsOf({ entry, subregion }: RegionNode): BasicBlock[] {
  if (subregion) return [subregion.exit];
  if (entry.terminator.kind === "br") return entry.successors;
  throw new UnsupportedError(`this ${entry.terminator.kind}; only br can be structured`, entry.terminator);
}

/** Every node after those that lead to it, but for back edges, and each loop's nodes together. */
function inFlowOrder(first: RegionNode, successors: Edges<RegionNode>): RegionNode[] {
  const order: RegionNode[] = [];
  const pending = stronglyConnectedComponents(first, successors);
  for (let members = pending.pop(); members; members = pending.pop()) {
    const header = members.pop()!;
    if (members.length === 0) order.push(header);
    else {
      const body = new Set(members);
      const withinBody = (node: RegionNode): RegionNode[] =>
        successors(node).filter((next) => body.has(next));
      for (const component of stronglyConnectedComponents(header, withinBody)) pending.push(component);
    }
  }
  return order;
}

function conditionOf({ entry, subregion }: RegionNode, to: RegionNode): Condition {
  const { terminator: branch, successors } = entry;
  if (subregion || branch.kind !== "br" || successors.every((next) => next === to.entry)) return true;
  const successor = successors.indexOf(to.entry);
  return branch.condition?.kind === "int"
    ? Number(branch.condition.value) !== successor
    : { branch, successor };
}

/** Notes an edge from an earlier node. `sibling` is where that one goes otherwise, if it is an earlier "then". */
function noteEntry(node: RegionNode, from: RegionNode, sibling: RegionNode | undefined): void {
  const { entered } = node;
  // The "else" runs unless the "then" did, so the branch's condition need not be kept.
  if (sibling && !entered.has(sibling) && !entered.has(from)) entered.set(sibling, false).set(from, true);
  else entered.set(from, conditionOf(from, node));
}

/** The region's nodes in the order in which they will be laid out. */
export function regionNodes(region: Region, outline: Outline): RegionNode[] {
  const nodes = new Map<BasicBlock, RegionNode>();
  for (const [entry, child] of partsOfRegion(region)) {
    const subregion = child && { exiting: outline.exitingBlocks(child), exit: child.exit };
    nodes.set(entry, { entry, subregion, entered: new Map(), repeated: new Map() });
  }
  const successors = (node: RegionNode): RegionNode[] => targetsOf(node).flatMap((to) => nodes.get(to) ?? []);
  const order = inFlowOrder(nodes.get(region.entry)!, successors);

  const sources = new Map<RegionNode, RegionNode[]>();
  for (const from of order) for (const to of successors(from)) appendTo(sources, to, from);
  /** In the order of the block's predecessors, of which many may lie outside the region. */
  const sourcesOf = (node: RegionNode): RegionNode[] => {
    const own = sources.get(node) ?? [];
    if (own.length < 2) return own;
    const all = node.entry.predecessors.flatMap((block) => nodes.get(outline.headOf(block)) ?? []);
    return all.filter((from) => from !== node || !node.subregion);
  };

  const earlier = new Set<RegionNode>();
  const loopHeaders = new Set<RegionNode>();
  for (const node of order) {
    for (const from of sourcesOf(node)) {
      const sibling = successors(from).find((other) => earlier.has(other) && !loopHeaders.has(other));
      if (earlier.has(from)) noteEntry(node, from, sibling);
      else node.repeated.set(from, conditionOf(from, node));
    }
    earlier.add(node);
    for (const target of successors(node)) if (earlier.has(target)) loopHeaders.add(target);
  }
  return order;
}
