// Arranges a region's nodes as nested ifs and loops, without touching the IR.
import type { RegionNode } from "./region-graph.ts";

/**
 * `if` runs its node and the steps up to its `end`, unless the node is not entered. The steps between a `loop` and
 * its `end` run once, and again for as long as its node is repeated; in a `guarded loop` the first is an `if`.
 */
export interface Step {
  readonly kind: "run" | "if" | "loop" | "guarded loop" | "end";
  readonly node: RegionNode;
}

/** An `if` or a loop that has not ended. It holds no node outside these places in the order. */
interface OpenStep extends Step {
  readonly first: number;
  readonly last: number;
}

export function planRegion(order: readonly RegionNode[]): Step[] {
  const places = new Map(order.map((node, place) => [node, place]));
  const placesOf = (nodes: Iterable<RegionNode>): number[] => [...nodes].map((node) => places.get(node)!);
  const plan: Step[] = [];
  const open: OpenStep[] = [];
  /** The places of the nodes that have run on every path to the point that the plan has reached. */
  const certain = { ascending: [] as number[], has: new Uint8Array(order.length) };

  const begin = (step: OpenStep): void => {
    open.push(step);
    plan.push(step);
  };
  const end = (): void => {
    const { kind, node, first } = open.pop()!;
    plan.push({ kind: "end", node });
    while (kind === "if" && (certain.ascending.at(-1) ?? -1) >= first)
      certain.has[certain.ascending.pop()!] = 0;
  };

  order.forEach((node, place) => {
    const sources = placesOf(node.entered.keys());
    const earliest = sources.reduce((a, b) => Math.min(a, b), place);
    const holdsNode = ({ kind, first, last }: OpenStep): boolean =>
      place <= last && (kind !== "if" || earliest >= first);
    while (open.length > 0 && !holdsNode(open[open.length - 1])) end();

    const alwaysRuns =
      place === 0 ||
      ([...node.entered.values()].every((condition) => condition === true) &&
        sources.some((source) => certain.has[source]));
    if (node.repeated.size > 0) {
      const last = placesOf(node.repeated.keys()).reduce((a, b) => Math.max(a, b));
      begin({ kind: alwaysRuns ? "loop" : "guarded loop", node, first: place, last });
    }
    if (alwaysRuns) plan.push({ kind: "run", node });
    else begin({ kind: "if", node, first: place, last: open.at(-1)?.last ?? Infinity });
    certain.ascending.push(place);
    certain.has[place] = 1;
  });
  while (open.length > 0) end();
  return plan;
}
