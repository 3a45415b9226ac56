// A region as a list of nodes, with the conditions under which each one runs.
import { reachableFrom, stronglyConnectedComponents } from "../../../analysis/graph.ts";
import type { Region } from "../../../analysis/regions.ts";
import type { BasicBlock } from "../../../ir/basic-block.ts";
import type { Branch } from "../../../ir/instructions/control.ts";
import { UnsupportedError } from "../../pass.ts";

/** A constant, or whether a branch goes to its successor of this number. */
export type Condition = boolean | { readonly branch: Branch; readonly successor: number };

/** A block of the region's own, or a whole subregion. */
export interface RegionNode {
  readonly entry: BasicBlock;
  readonly subregion: { readonly blocks: ReadonlySet<BasicBlock>; readonly exit: BasicBlock } | undefined;
  /** By earlier node: once that has run, whether this one is to. */
  readonly entered: Map<RegionNode, Condition>;
  /** By later node: once that has run, whether it comes back to this one. */
  readonly repeated: Map<RegionNode, Condition>;
}

export function blocksOf({ entry, exit }: Region): Set<BasicBlock> {
  return reachableFrom(entry, (block) => block.successors.filter((next) => next !== exit));
}

function targetsOf({ entry, subregion }: RegionNode): BasicBlock[] {
  if (subregion) return [subregion.exit];
  if (entry.terminator.kind === "br") return entry.successors;
  throw new UnsupportedError(`a ${entry.terminator.kind}; only br can be structured`, entry.terminator);
}

/** Every node after those that lead to it, but for back edges, and each loop's nodes together. */
function inFlowOrder(first: RegionNode, successors: (node: RegionNode) => RegionNode[]): RegionNode[] {
  return stronglyConnectedComponents(first, successors)
    .reverse()
    .flatMap((members) => {
      if (members.length === 1) return members;
      const header = members[members.length - 1];
      const body = new Set(members.slice(0, -1));
      return inFlowOrder(header, (node) => successors(node).filter((next) => body.has(next)));
    });
}

function conditionOf({ entry, subregion }: RegionNode, to: RegionNode): Condition {
  const { terminator: branch, successors } = entry;
  if (subregion || branch.kind !== "br" || successors.every((next) => next === to.entry)) return true;
  const successor = successors.indexOf(to.entry);
  return branch.condition?.kind === "int"
    ? Number(branch.condition.value) !== successor
    : { branch, successor };
}

/** The region's nodes in the order in which they will be laid out. */
export function regionNodes(region: Region, blocks: ReadonlySet<BasicBlock>): RegionNode[] {
  const nodes = new Map<BasicBlock, RegionNode>();
  for (const child of region.children) {
    const subregion = { blocks: blocksOf(child), exit: child.exit };
    const node = { entry: child.entry, subregion, entered: new Map(), repeated: new Map() };
    for (const block of subregion.blocks) nodes.set(block, node);
  }
  for (const entry of blocks)
    if (!nodes.has(entry))
      nodes.set(entry, { entry, subregion: undefined, entered: new Map(), repeated: new Map() });

  const order = inFlowOrder(nodes.get(region.entry)!, (node) =>
    targetsOf(node).flatMap((target) => nodes.get(target) ?? []),
  );
  const earlier = new Set<RegionNode | undefined>();
  const loopHeaders = new Set<RegionNode | undefined>();
  for (const node of order) {
    for (const from of node.entry.predecessors.flatMap((block) => nodes.get(block) ?? [])) {
      if (from === node && node.subregion) continue;
      const condition = conditionOf(from, node);
      const other =
        typeof condition === "boolean"
          ? undefined
          : nodes.get(from.entry.successors[1 - condition.successor]);
      if (!earlier.has(from)) node.repeated.set(from, condition);
      // The "else" of an earlier "then" runs unless that did, so the branch's condition need not be kept.
      else if (
        other &&
        earlier.has(other) &&
        !loopHeaders.has(other) &&
        !node.entered.has(other) &&
        !node.entered.has(from)
      )
        node.entered.set(other, false).set(from, true);
      else node.entered.set(from, condition);
    }
    earlier.add(node);
    for (const target of targetsOf(node))
      if (earlier.has(nodes.get(target))) loopHeaders.add(nodes.get(target));
  }
  return order;
}
