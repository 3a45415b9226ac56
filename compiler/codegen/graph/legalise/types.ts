// Rebuilds a graph until every value has a type that the target's registers hold.
import { Graph } from "../graph.ts";
import type { Node } from "../node.ts";
import { isLegalType, type Legality } from "../rules.ts";
import type { ValueType } from "../value-type.ts";
import { legaliseInteger } from "./integers.ts";
import type { Round } from "./round.ts";
import { splitVector } from "./vectors.ts";

/** One step for each node that has or uses an illegal type. What that gives may need another round. */
function runRound(
  old: Graph,
  nodes: readonly Node[],
  target: Legality,
  isIllegal: (type: ValueType) => boolean,
  step: (node: Node, round: Round) => Node[],
): Graph {
  const graph = new Graph(old.context);
  const parts = new Map<Node, Node[]>();
  const round: Round = { graph, target, isIllegal, partsOf: (node) => parts.get(node)! };
  for (const node of nodes) {
    graph.moveTo(node);
    const isAffected = isIllegal(node.type) || node.operands.some((operand) => isIllegal(operand.type));
    parts.set(
      node,
      isAffected
        ? step(node, round)
        : [
            graph.copy(
              node,
              node.operands.map((operand) => parts.get(operand)![0]),
            ),
          ],
    );
  }
  return graph;
}

/** The result is the same graph if it was legal already. */
export function legaliseTypes(original: Graph, target: Legality): Graph {
  const isIllegalVector = (type: ValueType): boolean => type.isVector && !isLegalType(type, target);
  const isIllegalInteger = (type: ValueType): boolean => type.isInteger && !isLegalType(type, target);
  for (let graph = original; ;) {
    if (!graph.has(({ type }) => !isLegalType(type, target))) return graph;
    const nodes = graph.sorted();
    if (nodes.some(({ type }) => isIllegalVector(type)))
      graph = runRound(graph, nodes, target, isIllegalVector, splitVector);
    else if (nodes.some(({ type }) => isIllegalInteger(type)))
      graph = runRound(graph, nodes, target, isIllegalInteger, legaliseInteger);
    else return graph;
  }
}
