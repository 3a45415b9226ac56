// Walks over any directed graph, so that IR blocks and machine blocks share the analyses built on them.

export type Edges<Node> = (node: Node) => readonly Node[];

export interface Visitor<Node> {
  /** `parent` is the node that the search came from. */
  enter?(node: Node, parent: Node | undefined): void;
  /** Called for every edge, before its target is entered. */
  cross?(from: Node, to: Node): void;
  leave?(node: Node): void;
}

/** Visits what is reachable from `start` and not yet in `seen`, taking edges in order. It does not recurse. */
export function depthFirstSearch<Node>(
  start: Node,
  edges: Edges<Node>,
  visitor: Visitor<Node>,
  seen = new Set<Node>(),
): void {
  const path: { node: Node; targets: readonly Node[]; next: number }[] = [];
  const visit = (node: Node, parent: Node | undefined): void => {
    if (parent !== undefined) visitor.cross?.(parent, node);
    if (seen.has(node)) return;
    seen.add(node);
    visitor.enter?.(node, parent);
    path.push({ node, targets: edges(node), next: 0 });
  };
  visit(start, undefined);
  while (path.length > 0) {
    const step = path[path.length - 1];
    if (step.next < step.targets.length) visit(step.targets[step.next++], step.node);
    else {
      path.pop();
      visitor.leave?.(step.node);
    }
  }
}

export function reachableFrom<Node>(start: Node, edges: Edges<Node>): Set<Node> {
  const seen = new Set<Node>();
  depthFirstSearch(start, edges, {}, seen);
  return seen;
}

export function postOrderFrom<Node>(start: Node, edges: Edges<Node>): Node[] {
  const order: Node[] = [];
  depthFirstSearch(start, edges, { leave: (node) => order.push(node) });
  return order;
}

/** The edges that close a cycle in a depth-first search. Every cycle has one, reducible or not. */
export function backEdgesFrom<Node>(start: Node, edges: Edges<Node>): { from: Node; to: Node }[] {
  const found: { from: Node; to: Node }[] = [];
  const onPath = new Set<Node>();
  depthFirstSearch(start, edges, {
    enter(from) {
      onPath.add(from);
      for (const to of edges(from)) if (onPath.has(to)) found.push({ from, to });
    },
    leave: (node) => onPath.delete(node),
  });
  return found;
}

/** The strongly connected components reachable from `start`, each before any that reaches it. */
export function stronglyConnectedComponents<Node>(start: Node, edges: Edges<Node>): Node[][] {
  const components: Node[][] = [];
  const open: Node[] = [];
  const state = new Map<Node, { readonly position: number; lowest: number }>();
  depthFirstSearch(start, edges, {
    enter(node) {
      state.set(node, { position: open.length, lowest: open.length });
      open.push(node);
    },
    leave(node) {
      const own = state.get(node)!;
      for (const target of edges(node))
        own.lowest = Math.min(own.lowest, state.get(target)?.lowest ?? Infinity);
      if (own.lowest < own.position) return;
      const component = open.splice(own.position).reverse();
      for (const member of component) state.delete(member);
      components.push(component);
    },
  });
  return components;
}
