import { foldNode } from "./fold.ts";
import type { Node } from "./node.ts";
import type { Legality, RuleContext, RuleSet } from "./rules.ts";

/** More rewrites than this for each node mean that two rules undo each other. */
const rewritesPerNode = 200;

/** Applies the rules until none does. Users are visited before their operands. */
export function rewrite<Target extends Legality>(rules: RuleSet<Target>, context: RuleContext<Target>): void {
  const { graph } = context;
  const pending = graph.sorted();
  for (const node of pending) node.isQueued = true;
  let budget = 1000 + rewritesPerNode * pending.length;

  const enqueue = (node: Node): void => {
    if (!node.isQueued) pending.push(node);
    node.isQueued = true;
  };
  graph.onChange = (node) => {
    if (node.users.size === 1) for (const user of node.users) enqueue(user);
    enqueue(node);
  };

  for (let node = pending.pop(); node; node = pending.pop()) {
    graph.eraseIfUnused(node);
    if (node.isDead || node.operands.length === 0) continue;
    graph.moveTo(node);
    let replacement: Node | undefined | false = foldNode(
      graph,
      node.op,
      node.type,
      node.operands,
      node.details,
    );
    for (const rule of rules.get(node.op) ?? []) {
      if (replacement && replacement !== node) break;
      replacement = rule(node, context);
    }
    node.isQueued = false;
    if (!replacement || replacement === node) continue;
    if (budget-- === 0) throw new Error(`the rules for '${node.op}' do not come to an end`);
    graph.replace(node, replacement);
  }
  graph.onChange = undefined;
}
