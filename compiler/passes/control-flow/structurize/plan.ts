// Arranges a region's nodes as nested ifs and loops, without touching the IR.
import type { RegionNode } from "./region-graph.ts";

export type Statement =
  | { readonly kind: "run"; readonly node: RegionNode }
  /** The body starts by running `node`, and is skipped unless that is entered. */
  | { readonly kind: "if"; readonly node: RegionNode; readonly body: Statement[] }
  /** The body runs once, and again for as long as `node` is repeated. */
  | { readonly kind: "loop"; readonly node: RegionNode; readonly body: Statement[] };

export function planRegion(order: readonly RegionNode[]): Statement[] {
  const places = new Map(order.map((node, place) => [node, place]));
  const placesOf = (nodes: Iterable<RegionNode>): number[] => [...nodes].map((node) => places.get(node)!);
  /** The nodes that have run on every path to the point that the plan has reached. */
  const certain = new Set<RegionNode>();
  let next = 0;

  const alwaysRuns = ({ entered }: RegionNode): boolean =>
    next === 0 ||
    ([...entered.values()].every((condition) => condition === true) &&
      [...entered.keys()].some((from) => certain.has(from)));

  /** Plans the next node and what belongs with it. `last` is where the loop around it ends. */
  function statement(last: number): Statement {
    const node = order[next];
    if (node.repeated.size === 0) return guarded(last);
    const latch = Math.max(...placesOf(node.repeated.keys()));
    const body = [guarded(latch)];
    while (next <= latch) body.push(statement(latch));
    return { kind: "loop", node, body };
  }

  function guarded(last: number): Statement {
    const [first, node, isCertain] = [next, order[next], alwaysRuns(order[next])];
    certain.add(order[next++]);
    if (isCertain) return { kind: "run", node };
    const body: Statement[] = [{ kind: "run", node }];
    while (next <= last && placesOf(order[next].entered.keys()).every((place) => place >= first))
      body.push(statement(last));
    for (const inner of order.slice(first, next)) certain.delete(inner);
    return { kind: "if", node, body };
  }

  const plan: Statement[] = [];
  while (next < order.length) plan.push(statement(order.length - 1));
  return plan;
}
