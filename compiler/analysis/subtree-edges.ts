import type { DominatorTree } from "./dominator-tree.ts";

export interface Edge<Node> {
  readonly from: Node;
  readonly to: Node;
}

/** The positions in a list from `start` up to `end`. */
export interface Run {
  readonly start: number;
  readonly end: number;
}

/**
 * Finds the edges out of a dominator subtree, in time that follows the answer and not the subtree's size.
 *
 * With edges sorted by their source's pre-order position a subtree's edges are a run, and a tree of minimum
 * heights over that list finds those of a run that end high enough.
 */
export class SubtreeEdges<Node> {
  /** All but those to a node that their source immediately dominates, which leave no subtree. */
  readonly edges: Edge<Node>[] = [];
  private readonly tree: DominatorTree<Node>;
  /** By pre-order position: where the edges of the node's subtree start and end. */
  private readonly starts: number[] = [];
  private readonly ends: number[];
  /** A binary heap's layout, whose second half is the `levelOf` each edge. */
  private readonly leastLevel: Float64Array;

  constructor(tree: DominatorTree<Node>) {
    this.tree = tree;
    for (const from of tree.preOrder) {
      this.starts.push(this.edges.length);
      for (const to of tree.edges(from))
        if (tree.immediateDominator(to) !== from) this.edges.push({ from, to });
    }
    const count = this.edges.length;
    this.ends = [...this.starts.slice(1), count];
    for (let position = tree.preOrder.length - 1; position >= 0; position--) {
      const lastChild = tree.children(tree.preOrder[position]).at(-1);
      if (lastChild !== undefined) this.ends[position] = this.ends[tree.position(lastChild)];
    }
    this.leastLevel = new Float64Array(2 * count);
    this.edges.forEach((edge, index) => (this.leastLevel[count + index] = this.levelOf(edge)));
    for (let slot = count - 1; slot > 0; slot--) this.refresh(slot);
  }

  /** The depth of the highest subtree that an edge leaves. A back edge, which only returns to a root, has a half more. */
  levelOf({ from, to }: Edge<Node>): number {
    return this.tree.depth(to) + (this.tree.dominates(to, from) ? 0.5 : 0);
  }

  /** The edges that start in a node's subtree. */
  runOf(node: Node): Run {
    const position = this.tree.position(node);
    return position < 0 ? { start: 0, end: 0 } : { start: this.starts[position], end: this.ends[position] };
  }

  /** The indices of at most `wanted` edges of a run whose level is at most the given one. */
  find({ start, end }: Run, level: number, wanted = Infinity): number[] {
    const count = this.edges.length;
    const slots: number[] = [];
    for (let low = count + start, high = count + end; low < high; low >>= 1, high >>= 1) {
      if (low & 1) slots.push(low++);
      if (high & 1) slots.push(--high);
    }
    const found: number[] = [];
    for (let slot = slots.pop(); slot !== undefined && found.length < wanted; slot = slots.pop()) {
      if (this.leastLevel[slot] > level) continue;
      if (slot >= count) found.push(slot - count);
      else slots.push(2 * slot, 2 * slot + 1);
    }
    return found;
  }

  /** Keeps `find` from reporting an edge. */
  hide(index: number): void {
    this.setLevel(index, Infinity);
  }

  show(index: number): void {
    this.setLevel(index, this.levelOf(this.edges[index]));
  }

  private setLevel(index: number, level: number): void {
    const leaf = this.edges.length + index;
    this.leastLevel[leaf] = level;
    for (let slot = leaf >> 1; slot > 0; slot >>= 1) this.refresh(slot);
  }

  private refresh(slot: number): void {
    this.leastLevel[slot] = Math.min(this.leastLevel[2 * slot], this.leastLevel[2 * slot + 1]);
  }
}
