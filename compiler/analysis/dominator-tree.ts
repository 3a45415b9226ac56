import { depthFirstSearch, type Edges } from "./graph.ts";

/**
 * Semi-NCA (Georgiadis, 2005), on nodes numbered in depth-first order from a root that is number 0.
 * `parents` is the search tree; the result has each node's immediate dominator.
 */
function immediateDominators(parents: readonly number[], predecessors: readonly number[][]): Int32Array {
  const semi = Int32Array.from(parents.keys());
  const best = semi.slice();
  const ancestor = Int32Array.from(parents);
  const path: number[] = [];

  /** The least semidominator on the way up from `node` through the nodes numbered above `current`. */
  const leastSemidominator = (node: number, current: number): number => {
    for (let step = node; ancestor[step] > current; step = ancestor[step]) path.push(step);
    for (let step = path.pop(); step !== undefined; step = path.pop()) {
      best[step] = Math.min(best[step], best[ancestor[step]]);
      ancestor[step] = ancestor[ancestor[step]];
    }
    return best[node];
  };

  for (let node = parents.length - 1; node > 0; node--) {
    for (const from of predecessors[node]) semi[node] = Math.min(semi[node], leastSemidominator(from, node));
    best[node] = semi[node];
  }
  const dominators = Int32Array.from(parents);
  for (let node = 1; node < parents.length; node++) {
    while (dominators[node] > semi[node]) dominators[node] = dominators[dominators[node]];
  }
  return dominators;
}

interface TreeNode<Node> {
  readonly node: Node;
  readonly parent: TreeNode<Node> | undefined;
  readonly children: Node[];
  readonly depth: number;
  /** The node's subtree is the positions from `first` to `last` of the tree's pre-order. */
  first: number;
  last: number;
}

/**
 * Dominance in a graph as it was when the tree was built; build a new one after changing edges.
 * Several roots hang from one imaginary root, as the exits of a post-dominator tree do.
 */
export class DominatorTree<Node> {
  readonly roots: readonly Node[];
  /** The edges that the tree was built on, which are reversed ones for post-dominators. */
  readonly edges: Edges<Node>;
  /** The reachable nodes, each before those that it dominates. */
  readonly preOrder: Node[] = [];
  private readonly nodes = new Map<Node, TreeNode<Node>>();

  constructor(roots: readonly Node[], edges: Edges<Node>) {
    this.roots = roots;
    this.edges = edges;
    this.numberSubtrees(this.link());
  }

  /** Gives each node its parent and children, and returns the nodes that have no parent. */
  private link(): Node[] {
    const numbers = new Map<Node | undefined, number>([[undefined, 0]]);
    const parents = [0];
    const seen = new Set<Node>();
    const enter = (node: Node, parent: Node | undefined): void => {
      numbers.set(node, parents.push(numbers.get(parent)!) - 1);
    };
    for (const root of this.roots) depthFirstSearch(root, this.edges, { enter }, seen);

    const order = [...seen];
    const predecessors = parents.map((): number[] => []);
    for (const root of this.roots) predecessors[numbers.get(root)!].push(0);
    order.forEach((node, index) => {
      for (const target of this.edges(node)) predecessors[numbers.get(target)!].push(index + 1);
    });

    const dominators = immediateDominators(parents, predecessors);
    const linked: (TreeNode<Node> | undefined)[] = [undefined];
    const tops: Node[] = [];
    for (const node of order) {
      const parent = linked[dominators[linked.length]];
      const entry = { node, parent, children: [], depth: (parent?.depth ?? -1) + 1, first: 0, last: 0 };
      (parent?.children ?? tops).push(node);
      linked.push(entry);
      this.nodes.set(node, entry);
    }
    return tops;
  }

  private numberSubtrees(tops: Node[]): void {
    const pending = tops.reverse();
    for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
      const entry = this.nodes.get(node)!;
      entry.first = entry.last = this.preOrder.push(node) - 1;
      for (let index = entry.children.length - 1; index >= 0; index--) pending.push(entry.children[index]);
    }
    for (const node of this.preOrder.toReversed()) {
      const { parent, last } = this.nodes.get(node)!;
      if (parent && parent.last < last) parent.last = last;
    }
  }

  isReachable(node: Node): boolean {
    return this.nodes.has(node);
  }

  immediateDominator(node: Node): Node | undefined {
    return this.nodes.get(node)?.parent?.node;
  }

  children(node: Node): readonly Node[] {
    return this.nodes.get(node)?.children ?? [];
  }

  /** How many nodes strictly dominate this one, or -1 if it is unreachable. */
  depth(node: Node): number {
    return this.nodes.get(node)?.depth ?? -1;
  }

  /** The node's index in `preOrder`, or -1 if it is unreachable. */
  position(node: Node): number {
    return this.nodes.get(node)?.first ?? -1;
  }

  /** Takes constant time. A node dominates itself, and everything dominates an unreachable node. */
  dominates(dominator: Node, node: Node): boolean {
    const below = this.nodes.get(node);
    const above = this.nodes.get(dominator);
    return (
      below === undefined || (above !== undefined && above.first <= below.first && below.first <= above.last)
    );
  }

  strictlyDominates(dominator: Node, node: Node): boolean {
    return dominator !== node && this.dominates(dominator, node);
  }

  nearestCommonDominator(first: Node, second: Node): Node | undefined {
    let candidate = this.nodes.get(first);
    while (candidate && !this.dominates(candidate.node, second)) candidate = candidate.parent;
    return candidate?.node;
  }
}

/** The exits, and then for each endless loop the node that a search into it finds last. */
function postDominatorRoots<Node>(
  nodes: readonly Node[],
  successors: Edges<Node>,
  predecessors: Edges<Node>,
): Node[] {
  const exits = nodes.filter((node) => successors(node).length === 0);
  const covered = new Set<Node>();
  for (const exit of exits) depthFirstSearch(exit, predecessors, {}, covered);

  const loopRoots: Node[] = [];
  // Searching in the nodes' order, not the edges', keeps the choice when a branch is inverted.
  const places = new Map(nodes.map((node, place) => [node, place]));
  const uncoveredSuccessors = (node: Node): Node[] =>
    successors(node)
      .filter((next) => !covered.has(next))
      .sort((a, b) => places.get(b)! - places.get(a)!);
  for (const node of nodes) {
    if (covered.has(node)) continue;
    let furthest = node;
    depthFirstSearch(node, uncoveredSuccessors, { enter: (found) => (furthest = found) });
    loopRoots.push(furthest);
    depthFirstSearch(furthest, predecessors, {}, covered);
  }

  // A root that leads to a later one is not needed.
  const reachesLater = new Set<Node>();
  const needed = loopRoots.reverse().filter((root) => {
    const redundant = reachesLater.has(root);
    depthFirstSearch(root, predecessors, {}, reachesLater);
    return !redundant;
  });
  return [...exits, ...needed.reverse()];
}

/** A tree of all the nodes, in which "dominates" means "post-dominates". */
export function buildPostDominatorTree<Node>(
  nodes: readonly Node[],
  successors: Edges<Node>,
  predecessors: Edges<Node>,
): DominatorTree<Node> {
  return new DominatorTree(postDominatorRoots(nodes, successors, predecessors), predecessors);
}
