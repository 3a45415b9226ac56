import { appendTo } from "../../analysis/collections.ts";
import { dominatorsOf, type Dominators } from "../../analysis/control-flow.ts";
import { rangeOnPaths } from "../../analysis/path-ranges.ts";
import { greater, lesser } from "../../analysis/values/integers.ts";
import { queryAt } from "../../analysis/values/query.ts";

import type { BasicBlock } from "../../ir/basic-block.ts";
import { constantInt } from "../../ir/constants.ts";
import type { IrFunction } from "../../ir/function.ts";
import { Branch, type Switch } from "../../ir/instructions/control.ts";
import { BinaryOperator, IntegerCompare } from "../../ir/instructions/operations.ts";
import type { IntegerPredicate } from "../../ir/opcodes.ts";

import type { Value } from "../../ir/value.ts";
import { commonIncomingValue, eraseDeadBlocks } from "../editing/blocks.ts";

/** Signed and inclusive. */
interface Interval {
  readonly low: bigint;
  readonly high: bigint;
}

interface Cluster extends Interval {
  readonly block: BasicBlock;
}

const sizeOf = ({ low, high }: Interval): bigint => high - low + 1n;

/** The cases that do not go to the default, in order, with neighbours that go to one block joined. */
function clustersOf({ cases, defaultBlock }: Switch): Cluster[] {
  const clusters: Cluster[] = [];
  const sorted = cases
    .filter(({ block }) => block !== defaultBlock)
    .sort((a, b) => (a.value.signedValue < b.value.signedValue ? -1 : 1));
  for (const { value, block } of sorted) {
    const previous = clusters.at(-1);
    const high = value.signedValue;
    if (previous?.block === block && previous.high + 1n === high)
      clusters[clusters.length - 1] = { ...previous, high };
    else clusters.push({ low: high, high, block });
  }
  return clusters;
}

function possibleValues(instruction: Switch, dominators: Dominators): Interval {
  const [low, high] = rangeOnPaths(instruction.condition, queryAt(instruction, dominators)).bounds(true);
  return { low, high };
}

/** The block that the most values go to; of several, the first to get there. */
function mostPopular(clusters: readonly Cluster[]): BasicBlock {
  const counts = new Map<BasicBlock, bigint>();
  let best = clusters[0].block;
  for (const cluster of clusters) {
    const count = (counts.get(cluster.block) ?? 0n) + sizeOf(cluster);
    if (count > (counts.get(best) ?? 0n)) best = cluster.block;
    counts.set(cluster.block, count);
  }
  return best;
}

/** The comparisons that take one switch's place. Each new block goes just after the switch's own. */
class SearchTree {
  private readonly origin: BasicBlock;
  private readonly condition: Value;
  private readonly fallback: BasicBlock;
  /** The clusters after which come only values that cannot occur, up to the next cluster that is searched for. */
  private readonly beforeGaps: ReadonlySet<Cluster>;
  /** By old successor, the blocks that now branch to it. */
  readonly sources = new Map<BasicBlock, BasicBlock[]>();

  constructor(instruction: Switch, fallback: BasicBlock, beforeGaps: ReadonlySet<Cluster>) {
    this.origin = instruction.parent;
    this.condition = instruction.condition;
    this.fallback = fallback;
    this.beforeGaps = beforeGaps;
  }

  /** The block to go to, to search the clusters for a value that is known to lie within the bounds. */
  build(clusters: readonly Cluster[], bounds: Interval): BasicBlock {
    if (clusters.length === 0) return this.fallback;
    if (clusters.length === 1)
      return sizeOf(clusters[0]) === sizeOf(bounds) ? clusters[0].block : this.leaf(clusters[0], bounds);
    const middle = clusters.length >> 1;
    const [last, pivot] = [clusters[middle - 1], clusters[middle].low];
    const below = this.build(clusters.slice(0, middle), {
      low: bounds.low,
      high: this.beforeGaps.has(last) ? last.high : pivot - 1n,
    });
    const above = this.build(clusters.slice(middle), { low: pivot, high: bounds.high });
    const block = this.addBlock("NodeBlock");
    this.branch(block, this.compare(block, "Pivot", "slt", this.condition, pivot), below, above);
    return block;
  }

  private leaf(cluster: Cluster, bounds: Interval): BasicBlock {
    const block = this.addBlock("LeafBlock");
    this.branch(
      block,
      this.compare(block, "SwitchLeaf", ...this.membershipTest(block, cluster, bounds)),
      cluster.block,
      this.fallback,
    );
    return block;
  }

  private membershipTest(
    block: BasicBlock,
    { low, high }: Cluster,
    bounds: Interval,
  ): [IntegerPredicate, Value, bigint] {
    const { condition } = this;
    if (low === high) return ["eq", condition, low];
    if (low === bounds.low) return ["sle", condition, high];
    if (high === bounds.high) return ["sge", condition, low];
    if (low === 0n) return ["ule", condition, high];
    const offset = block.append(new BinaryOperator("add", condition, constantInt(condition.type, -low)));
    offset.setName(`${condition.name}.off`);
    return ["ule", offset, high - low];
  }

  private addBlock(name: string): BasicBlock {
    return this.origin.parent.addBlock(name, this.origin.next);
  }

  private compare(
    block: BasicBlock,
    name: string,
    predicate: IntegerPredicate,
    value: Value,
    bound: bigint,
  ): Value {
    const test = block.append(new IntegerCompare(predicate, value, constantInt(value.type, bound)));
    test.setName(name);
    return test;
  }

  private branch(block: BasicBlock, test: Value, whenTrue: BasicBlock, whenFalse: BasicBlock): void {
    block.append(new Branch(test, whenTrue, whenFalse));
    for (const target of [whenTrue, whenFalse]) appendTo(this.sources, target, block);
  }
}

/** Gives what a block's phis took from `origin` to the blocks that now lead there: in its entries' places, or at the end. */
function updatePhis(
  block: BasicBlock,
  origin: BasicBlock,
  sources: readonly BasicBlock[],
  inPlace: boolean,
): void {
  for (const phi of block.phis) {
    const value = phi.valueFrom(origin);
    const places = phi.incomingBlocks.flatMap((from, index) => (from === origin ? [index] : []));
    const reused = inPlace ? places.splice(0, sources.length) : [];
    sources.forEach((source, index) => {
      if (index < reused.length) phi.incomingBlocks[reused[index]] = source;
      else phi.addIncoming(value, source);
    });
    for (const place of places.reverse()) phi.removeIncoming(place);
    const remaining = sources.length === 0 ? commonIncomingValue(phi) : undefined;
    if (remaining) phi.replaceAndErase(remaining);
  }
}

/** The values that the condition is searched among, and whether each of them has a case. */
function searchBounds(
  instruction: Switch,
  clusters: readonly Cluster[],
  possible: Interval,
): { bounds: Interval; covered: boolean } {
  if (clusters.length === 0) return { bounds: possible, covered: false };
  const [{ low }, { high }] = [clusters[0], clusters[clusters.length - 1]];
  if (instruction.defaultBlock.firstNonPhi.kind === "unreachable")
    return { bounds: { low, high }, covered: true };
  const bounds = {
    low: lesser(possible.low, low),
    high: greater(possible.high, high),
  };
  return {
    bounds,
    covered: sizeOf(bounds) === clusters.reduce((total, cluster) => total + sizeOf(cluster), 0n),
  };
}

/** Returns whether any comparison was needed. */
function lower(instruction: Switch, possible: Interval): boolean {
  const { parent: origin, successors, defaultBlock } = instruction;
  const clusters = clustersOf(instruction);
  const { bounds, covered } = searchBounds(instruction, clusters, possible);
  // When the default cannot be taken, the commonest case can do without tests of its own.
  const fallback = covered ? mostPopular(clusters) : defaultBlock;
  const beforeGaps = new Set(
    covered ? clusters.filter((_, index) => clusters[index + 1]?.block !== fallback) : [],
  );

  const tree = new SearchTree(instruction, fallback, beforeGaps);
  const root = tree.build(
    clusters.filter(({ block }) => block !== fallback),
    bounds,
  );
  instruction.erase();
  origin.append(new Branch(root));
  appendTo(tree.sources, root, origin);
  for (const block of new Set(successors))
    updatePhis(block, origin, tree.sources.get(block) ?? [], block !== fallback || root === fallback);
  return root !== fallback;
}

export default function lowerSwitches(fn: IrFunction): void {
  lowerSwitchesExcept(fn, new Set());
}

export function lowerSwitchesExcept(fn: IrFunction, kept: ReadonlySet<Switch>): void {
  const isOrphan = (block: BasicBlock): boolean =>
    !block.isEntry && block.predecessors.every((from) => from === block);
  const suspects = new Set<BasicBlock>();
  const switches = [...fn.blocks]
    .map(({ terminator }) => terminator)
    .filter((terminator) => terminator.kind === "switch")
    .filter((terminator) => !kept.has(terminator));
  if (switches.length === 0) return;
  const dominators = dominatorsOf(fn);
  const ranges = new Map(
    switches.map((instruction) => [instruction, possibleValues(instruction, dominators)]),
  );
  for (const [terminator, possible] of ranges) {
    const block = terminator.parent;
    const { defaultBlock } = terminator;
    if (isOrphan(block)) suspects.add(block);
    else if (lower(terminator, possible)) suspects.add(defaultBlock);
  }
  eraseDeadBlocks([...suspects].filter(isOrphan));
}
