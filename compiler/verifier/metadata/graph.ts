import type { IrFunction } from "../../ir/function.ts";
import { visitNodes } from "../../ir/metadata-graph.ts";
import { MetadataNode, ValueMetadata, type Metadata } from "../../ir/metadata.ts";
import { isConstant, isInstruction, ownerOf } from "../../ir/value.ts";
import type { Verifier } from "../verifier.ts";
import { check, checkDebugInfo } from "../violation.ts";
import { debugNodeRules } from "./debug-nodes.ts";

function checkOperands(node: MetadataNode, allowsLocations: boolean): void {
  for (const operand of node.operands) {
    if (operand instanceof ValueMetadata)
      check(isConstant(operand.value), "Invalid operand for global metadata!", node, operand);
    else if (!allowsLocations && operand instanceof MetadataNode)
      checkDebugInfo(
        operand.kind !== "DILocation",
        "DILocation not allowed within this metadata node",
        node,
        operand,
      );
  }
  if (node.kind === "tuple" && node.operands[0] === "llvm.loop.estimated_trip_count") {
    const count = node.constantAt(1);
    check(node.operands.length === 2, "Expected two operands", node);
    check(
      count?.kind === "int" && count.type.bits <= 32,
      "Expected second operand to be an integer constant of type i32 or smaller",
      node,
    );
  }
}

/** Checks each node that the root reaches, the first time that it is met. */
export function checkMetadataGraph(verifier: Verifier, root: MetadataNode, allowsLocations = false): void {
  if (root.mark === verifier.mark) return;
  visitNodes(root, (node) => {
    if (node.mark === verifier.mark) return false;
    node.mark = verifier.mark;
    const rule = debugNodeRules[node.kind];
    if (rule) verifier.run(rule, node, verifier);
    return verifier.run(checkOperands, node, allowsLocations);
  });
}

/** Metadata that a call or a debug record takes, which may mention the function's own values. */
export function checkMetadataOperand(verifier: Verifier, metadata: Metadata, owner: IrFunction): void {
  if (typeof metadata === "string") return;
  if (metadata instanceof MetadataNode && metadata.kind !== "DIArgList")
    return checkMetadataGraph(verifier, metadata);
  for (const mention of metadata instanceof MetadataNode ? metadata.operands : [metadata]) {
    if (!(mention instanceof ValueMetadata)) continue;
    const { value } = mention;
    const home = isInstruction(value) || value.kind === "argument" ? ownerOf(value) : owner;
    check(home, "function-local metadata not in basic block", mention);
    check(home === owner, "function-local metadata used in wrong function", mention);
  }
}
