import { depthFirstSearch, type Edges } from "./graph.ts";

/** A graph's reachable nodes, numbered in depth-first order. Number 0 is an imaginary root above the real ones. */
class NumberedGraph<Node> {
  readonly numbers = new Map<Node, number>();
  readonly nodes: (Node | undefined)[] = [undefined];
  /** The search tree. */
  readonly parents = [0];
  /** The edges into a node are a chain: it starts at `lastEdgeInto`, goes on by `earlierEdge` and ends at -1. */
  readonly lastEdgeInto = [-1];
  readonly earlierEdge: number[] = [];
  readonly edgeSource: number[] = [];

  constructor(roots: readonly Node[], edges: Edges<Node>) {
    const targets = roots.toReversed();
    const sources = targets.map(() => 0);
    for (let node = targets.pop(); node !== undefined; node = targets.pop()) {
      const source = sources.pop()!;
      let number = this.numbers.get(node);
      if (number === undefined) {
        number = this.add(node, source);
        const next = edges(node);
        for (let index = next.length - 1; index >= 0; index--) {
          targets.push(next[index]);
          sources.push(number);
        }
      }
      this.earlierEdge.push(this.lastEdgeInto[number]);
      this.lastEdgeInto[number] = this.edgeSource.push(source) - 1;
    }
  }

  private add(node: Node, parent: number): number {
    const number = this.nodes.push(node) - 1;
    this.numbers.set(node, number);
    this.parents.push(parent);
    this.lastEdgeInto.push(-1);
    return number;
  }
}

/** Each node's immediate dominator, by Semi-NCA (Georgiadis, 2005). */
function immediateDominators<Node>(graph: NumberedGraph<Node>): number[] {
  const { parents, lastEdgeInto, earlierEdge, edgeSource } = graph;
  const semi = parents.map((_, node) => node);
  const best = semi.slice();
  const ancestor = parents.slice();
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
    for (let edge = lastEdgeInto[node]; edge >= 0; edge = earlierEdge[edge])
      semi[node] = Math.min(semi[node], leastSemidominator(edgeSource[edge], node));
    best[node] = semi[node];
  }
  const dominators = parents.slice();
  for (let node = 1; node < parents.length; node++) {
    while (dominators[node] > semi[node]) dominators[node] = dominators[dominators[node]];
  }
  return dominators;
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
  readonly preOrder: Node[];
  private readonly numbers: ReadonlyMap<Node, number>;
  // These are by number, and a dominator's is the smaller. A subtree is `sizes` nodes of `preOrder`, from `positions`.
  private readonly nodes: readonly (Node | undefined)[];
  private readonly parents: readonly number[];
  private readonly sizes: number[];
  private readonly positions = [-1];
  private readonly depths = [-1];

  constructor(roots: readonly Node[], edges: Edges<Node>) {
    const graph = new NumberedGraph(roots, edges);
    const parents = immediateDominators(graph);
    this.roots = roots;
    this.edges = edges;
    this.numbers = graph.numbers;
    this.nodes = graph.nodes;
    this.parents = parents;
    this.sizes = parents.map(() => 1);
    for (let node = parents.length - 1; node > 0; node--) this.sizes[parents[node]] += this.sizes[node];
    this.preOrder = graph.nodes.slice(1) as Node[];
    this.placeSubtrees();
  }

  private placeSubtrees(): void {
    const { parents, positions, depths } = this;
    const nextChildAt = [0];
    for (let node = 1; node < parents.length; node++) {
      const parent = parents[node];
      const position = nextChildAt[parent];
      nextChildAt[parent] += this.sizes[node];
      nextChildAt.push(position + 1);
      positions.push(position);
      depths.push(depths[parent] + 1);
      this.preOrder[position] = this.nodes[node]!;
    }
  }

  /** An unreachable node has the imaginary root's. */
  private numberOf(node: Node): number {
    return this.numbers.get(node) ?? 0;
  }

  private encloses(above: number, below: number): boolean {
    const distance = this.positions[below] - this.positions[above];
    return distance >= 0 && distance < this.sizes[above];
  }

  isReachable(node: Node): boolean {
    return this.numbers.has(node);
  }

  immediateDominator(node: Node): Node | undefined {
    return this.nodes[this.parents[this.numberOf(node)]];
  }

  children(node: Node): Node[] {
    const number = this.numberOf(node);
    const children: Node[] = [];
    const end = number === 0 ? 0 : this.positions[number] + this.sizes[number];
    for (let at = this.positions[number] + 1; at < end; at += this.sizes[this.numberOf(this.preOrder[at])])
      children.push(this.preOrder[at]);
    return children;
  }

  /** How many nodes strictly dominate this one, or -1 if it is unreachable. */
  depth(node: Node): number {
    return this.depths[this.numberOf(node)];
  }

  /** The node's index in `preOrder`, or -1 if it is unreachable. */
  position(node: Node): number {
    return this.positions[this.numberOf(node)];
  }

  /** Takes constant time. A node dominates itself, and everything dominates an unreachable node. */
  dominates(dominator: Node, node: Node): boolean {
    const below = this.numberOf(node);
    const above = this.numberOf(dominator);
    return below === 0 || (above !== 0 && this.encloses(above, below));
  }

  strictlyDominates(dominator: Node, node: Node): boolean {
    return dominator !== node && this.dominates(dominator, node);
  }

  nearestCommonDominator(first: Node, second: Node): Node | undefined {
    const below = this.numberOf(second);
    let candidate = this.numberOf(first);
    while (below !== 0 && !this.encloses(candidate, below)) candidate = this.parents[candidate];
    return this.nodes[candidate];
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
