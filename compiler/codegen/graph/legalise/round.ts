import { UnsupportedError } from "../../../passes/pass.ts";
import type { Graph } from "../graph.ts";
import type { Node } from "../node.ts";
import type { Legality } from "../rules.ts";
import { noValue, type ValueType } from "../value-type.ts";

/** One rebuilding of a graph during type legalisation. */
export interface Round {
  /** The new graph. */
  readonly graph: Graph;
  readonly target: Legality;
  /** Whether this round replaces the type. */
  readonly isIllegal: (type: ValueType) => boolean;
  /** What stands in the new graph for a node of the old one. */
  readonly partsOf: (node: Node) => Node[];
}

export function unsupportedNode({ op, type, operands, origin }: Node): UnsupportedError {
  const types = new Set([...operands.map((operand) => operand.type), type]);
  types.delete(noValue);
  return new UnsupportedError(
    `the operation '${op}' on ${[...types].map(({ name }) => name).join(" and ")}`,
    origin,
  );
}
