import { expressionOperations, isValidExpression } from "../../ir/debug-expression.ts";
import { field, nodeField, variableSize } from "../../ir/debug-info.ts";
import type { MetadataNode } from "../../ir/metadata.ts";
import type { Verifier } from "../verifier.ts";
import { checkDebugInfo, type Subject } from "../violation.ts";
import {
  fileKind,
  kinds,
  localScopeKinds,
  optionalField,
  requiredField,
  scopeKinds,
  typeKinds,
} from "./debug-fields.ts";
import { checkMetadataGraph } from "./graph.ts";

export function checkLocalEntity(node: MetadataNode): void {
  const isLabel = node.kind === "DILabel";
  optionalField(node, "scope", scopeKinds, "invalid scope");
  optionalField(node, "file", fileKind, "invalid file");
  optionalField(node, "type", typeKinds, "invalid type ref");
  requiredField(
    node,
    "scope",
    localScopeKinds,
    `${isLabel ? "label" : "local variable"} requires a valid scope`,
  );
  const type = nodeField(node, "type");
  checkDebugInfo(type?.kind !== "DISubroutineType", "invalid type", node, type);
}

export function checkGlobalVariable(node: MetadataNode): void {
  optionalField(node, "scope", scopeKinds, "invalid scope");
  optionalField(node, "file", fileKind, "invalid file");
  optionalField(node, "type", typeKinds, "invalid type ref");
  checkDebugInfo(!field(node, "isDefinition") || field(node, "type"), "missing global variable type", node);
  optionalField(node, "declaration", kinds("DIDerivedType"), "invalid static data member declaration");
}

export function checkFragment(variable: MetadataNode, expression: MetadataNode, user: Subject): void {
  const last = expressionOperations(expression).at(-1);
  const whole =
    last?.name === "DW_OP_LLVM_fragment" && isValidExpression(expression)
      ? variableSize(variable)
      : undefined;
  if (!last || !whole) return;
  const [offset, size] = last.args.map(Number);
  checkDebugInfo(offset + size <= whole, "fragment is larger than or outside of variable", user, variable);
  checkDebugInfo(size !== whole, "fragment covers entire variable", user, variable);
}

export function checkVariableExpression(node: MetadataNode, verifier: Verifier): void {
  const [variable, expression] = [nodeField(node, "var"), nodeField(node, "expr")];
  checkDebugInfo(variable, "missing variable");
  checkMetadataGraph(verifier, variable);
  if (expression?.kind !== "DIExpression") return;
  checkMetadataGraph(verifier, expression);
  checkFragment(variable, expression, node);
}
