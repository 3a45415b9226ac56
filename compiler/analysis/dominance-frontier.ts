import type { DominatorTree } from "./dominator-tree.ts";

/**
 * Answers many frontier queries on one tree, each in time that follows its answer and not the graph's size.
 *
 * An edge's target is in a node's frontier when the edge starts in the node's subtree and ends no deeper than
 * the node. With edges sorted by their source's pre-order position a subtree is a range, and a tree of
 * minimum target depths over that list finds the edges of a range that end high enough.
 */
export class DominanceFrontiers<Node> {
  private readonly tree: DominatorTree<Node>;
  private readonly targets: Node[] = [];
  /** By pre-order position: where the edges of the node's subtree start and end in `targets`. */
  private readonly starts: number[] = [];
  private readonly ends: number[];
  /** A binary heap's layout, whose second half is the depth of each edge's target. */
  private readonly leastDepth: Float64Array;

  constructor(tree: DominatorTree<Node>) {
    this.tree = tree;
    for (const node of tree.preOrder) {
      this.starts.push(this.targets.length);
      for (const target of tree.edges(node))
        if (tree.immediateDominator(target) !== node) this.targets.push(target);
    }
    this.ends = [...this.starts.slice(1), this.targets.length];
    for (let position = tree.preOrder.length - 1; position >= 0; position--) {
      const lastChild = tree.children(tree.preOrder[position]).at(-1);
      if (lastChild !== undefined) this.ends[position] = this.ends[tree.position(lastChild)];
    }

    const count = this.targets.length;
    this.leastDepth = new Float64Array(2 * count);
    this.targets.forEach((target, edge) => (this.leastDepth[count + edge] = tree.depth(target)));
    for (let slot = count - 1; slot > 0; slot--) this.refresh(slot);
  }

  private refresh(slot: number): void {
    this.leastDepth[slot] = Math.min(this.leastDepth[2 * slot], this.leastDepth[2 * slot + 1]);
  }

  private setDepth(edge: number, depth: number): void {
    const leaf = this.targets.length + edge;
    this.leastDepth[leaf] = depth;
    for (let slot = leaf >> 1; slot > 0; slot >>= 1) this.refresh(slot);
  }

  private frontierEdges(node: Node): number[] {
    const position = this.tree.position(node);
    if (position < 0) return [];
    const count = this.targets.length;
    const slots: number[] = [];
    for (
      let low = count + this.starts[position], high = count + this.ends[position];
      low < high;
      low >>= 1, high >>= 1
    ) {
      if (low & 1) slots.push(low++);
      if (high & 1) slots.push(--high);
    }
    const depth = this.tree.depth(node);
    const edges: number[] = [];
    for (let slot = slots.pop(); slot !== undefined; slot = slots.pop()) {
      if (this.leastDepth[slot] > depth) continue;
      if (slot >= count) edges.push(slot - count);
      else slots.push(2 * slot, 2 * slot + 1);
    }
    return edges;
  }

  of(node: Node): Node[] {
    return [...new Set(this.frontierEdges(node).map((edge) => this.targets[edge]))];
  }

  /**
   * Where values defined in `definitions` meet, and so need phis; on a post-dominator tree, the branches
   * that those nodes depend on. Nodes that `isWanted` refuses are left out. The order is the tree's pre-order.
   */
  iterated(definitions: Iterable<Node>, isWanted: (node: Node) => boolean = () => true): Node[] {
    const frontier = new Set<Node>();
    const sources = new Set(definitions);
    const spentEdges: number[] = [];
    for (const source of sources) {
      for (const edge of this.frontierEdges(source)) {
        // Hidden for the rest of this query, so that no edge is found twice.
        this.setDepth(edge, Infinity);
        spentEdges.push(edge);
        const target = this.targets[edge];
        if (!isWanted(target)) continue;
        frontier.add(target);
        sources.add(target);
      }
    }
    for (const edge of spentEdges) this.setDepth(edge, this.tree.depth(this.targets[edge]));
    return [...frontier].sort((a, b) => this.tree.position(a) - this.tree.position(b));
  }
}
