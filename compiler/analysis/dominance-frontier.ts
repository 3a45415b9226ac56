import type { DominatorTree } from "./dominator-tree.ts";
import { SubtreeEdges } from "./subtree-edges.ts";

/** A node's frontier is where the edges from its subtree end, if that is no deeper than the node itself. */
export class DominanceFrontiers<Node> {
  private readonly tree: DominatorTree<Node>;
  private readonly subtrees: SubtreeEdges<Node>;

  constructor(tree: DominatorTree<Node>) {
    this.tree = tree;
    this.subtrees = new SubtreeEdges(tree);
  }

  /**
   * Where values defined in `definitions` meet, and so need phis; on a post-dominator tree, the branches
   * that those nodes depend on. Nodes that `isWanted` refuses are left out. The order is the tree's pre-order.
   */
  iterated(definitions: Iterable<Node>, isWanted: (node: Node) => boolean = () => true): Node[] {
    const { tree, subtrees } = this;
    const frontier = new Set<Node>();
    const sources = new Set(definitions);
    const spentEdges: number[] = [];
    for (const source of sources) {
      for (const edge of subtrees.find(subtrees.runOf(source), tree.depth(source) + 0.5)) {
        // For the rest of this query, so that no edge is found twice.
        subtrees.hide(edge);
        spentEdges.push(edge);
        const { to } = subtrees.edges[edge];
        if (!isWanted(to)) continue;
        frontier.add(to);
        sources.add(to);
      }
    }
    for (const edge of spentEdges) subtrees.show(edge);
    return [...frontier].sort((a, b) => tree.position(a) - tree.position(b));
  }
}
