// Each analysis is compared with its definition on random graphs.
import fc from "fast-check";
import t from "tap";
import { DominanceFrontiers } from "../../compiler/analysis/dominance-frontier.ts";
import { buildPostDominatorTree, DominatorTree } from "../../compiler/analysis/dominator-tree.ts";
import { reachableFrom, stronglyConnectedComponents } from "../../compiler/analysis/graph.ts";
import { LoopForest } from "../../compiler/analysis/loop-forest.ts";

function graphOf(edges: number[][]) {
  const nodes = [...edges.keys()];
  const successors = (node: number) => edges[node];
  const predecessors = (node: number) => nodes.filter((from) => edges[from].includes(node));
  const tree = new DominatorTree([0], successors);
  return { nodes, successors, predecessors, tree, reachable: tree.preOrder };
}

const graphs = fc
  .integer({ min: 1, max: 12 })
  .chain((size) =>
    fc.array(fc.array(fc.nat(size - 1), { maxLength: 3 }), { minLength: size, maxLength: size }),
  );

function holds(name: string, property: (graph: ReturnType<typeof graphOf>) => boolean) {
  const { counterexample } = fc.check(
    fc.property(graphs, (edges) => property(graphOf(edges))),
    { seed: 1, numRuns: 600 },
  );
  t.equal(counterexample, null, name);
}

const sameSet = (a: Iterable<number>, b: Iterable<number>) =>
  [...a].sort((x, y) => x - y).join() === [...b].sort((x, y) => x - y).join();
const avoiding = (cut: number, start: number, edges) =>
  reachableFrom(start, (node) => (node === cut ? [] : edges(node)));

holds("a dominator lies on every path from the entry", ({ nodes, successors, tree }) =>
  nodes.every((a) =>
    nodes.every((b) => tree.dominates(a, b) === (a === b || !avoiding(a, 0, successors).has(b))),
  ),
);

holds("a post-dominator lies on every path to a root", ({ nodes, successors, predecessors }) => {
  const tree = buildPostDominatorTree(nodes, successors, predecessors);
  const escapes = (a, b) => tree.roots.some((root) => avoiding(a, root, predecessors).has(b));
  return nodes.every(
    (a) => tree.isReachable(a) && nodes.every((b) => tree.dominates(a, b) === (a === b || !escapes(a, b))),
  );
});

holds("iterated frontiers close over the frontier", ({ reachable, successors, tree }) => {
  const frontier = (a) =>
    reachable
      .filter((from) => tree.dominates(a, from))
      .flatMap(successors)
      .filter((to) => !tree.strictlyDominates(a, to));
  const frontiers = new DominanceFrontiers(tree);
  return reachable.every((a) =>
    sameSet(frontiers.iterated([a]), new Set([...reachableFrom(a, frontier)].flatMap(frontier))),
  );
});

holds("a loop holds what reaches its latches", ({ reachable, predecessors, tree }) => {
  const latches = (header) =>
    reachable.filter((from) => tree.edges(from).includes(header) && tree.dominates(header, from));
  const body = (header) =>
    new Set(latches(header).flatMap((latch) => [...avoiding(header, latch, predecessors)]));
  const loops = new LoopForest(tree, predecessors).innerToOuter();
  return (
    sameSet(
      loops.map((loop) => loop.header),
      reachable.filter((node) => latches(node).length > 0),
    ) &&
    loops.every((loop) =>
      sameSet(
        loop.blocks(),
        reachable.filter((node) => body(loop.header).has(node)),
      ),
    )
  );
});

holds("a component's nodes reach each other", ({ reachable, successors }) => {
  const reaches = (a, b) => reachableFrom(a, successors).has(b);
  const components = stronglyConnectedComponents(0, successors);
  return (
    sameSet(components.flat(), reachable) &&
    components.every((members) =>
      sameSet(
        members,
        reachable.filter((b) => reaches(members[0], b) && reaches(b, members[0])),
      ),
    )
  );
});

t.test("a chain of 100,000 blocks does not overflow the stack", async (t) => {
  const last = 99_999;
  const tree = new DominatorTree([0], (node) => (node === last ? [1] : [node + 1]));
  t.equal(tree.depth(last), last);
  t.same(new DominanceFrontiers(tree).iterated([last]), [1]);
});
