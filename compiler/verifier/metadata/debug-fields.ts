// What the rules of debug-info nodes ask of a field.
import type { NodeKind } from "../../ir/debug-info-fields.ts";
import { field, tagOf } from "../../ir/debug-info.ts";
import { MetadataNode, ValueMetadata, type MetadataOperand } from "../../ir/metadata.ts";
import type { Verifier } from "../verifier.ts";
import { checkDebugInfo } from "../violation.ts";

export type NodeRule = (node: MetadataNode, verifier: Verifier) => void;
export type Kinds = ReadonlySet<NodeKind>;

export function kinds(...members: NodeKind[]): Kinds {
  return new Set(members);
}

export const typeKinds = kinds(
  "DIBasicType",
  "DIFixedPointType",
  "DIStringType",
  "DIDerivedType",
  "DISubrangeType",
  "DICompositeType",
  "DISubroutineType",
);
export const localScopeKinds = kinds("DISubprogram", "DILexicalBlock", "DILexicalBlockFile");
export const scopeKinds = kinds(
  ...typeKinds,
  ...localScopeKinds,
  "DIFile",
  "DICompileUnit",
  "DINamespace",
  "DICommonBlock",
  "DIModule",
);
export const computedKinds = kinds("DILocalVariable", "DIGlobalVariable", "DIExpression");
export const fileKind = kinds("DIFile");

export function isOneOf(operand: MetadataOperand | undefined, allowed: Kinds): operand is MetadataNode {
  return operand instanceof MetadataNode && allowed.has(operand.kind);
}

export function requiredField(
  node: MetadataNode,
  name: string,
  allowed: Kinds,
  message: string,
): MetadataNode {
  const value = field(node, name);
  checkDebugInfo(isOneOf(value, allowed), message, node, value);
  return value;
}

export function optionalField(node: MetadataNode, name: string, allowed: Kinds, message: string): void {
  if (field(node, name) !== null) requiredField(node, name, allowed, message);
}

/** A field that is absent, a constant, or one of some kinds of node. */
export function numericField(node: MetadataNode, name: string, allowed: Kinds, message: string): void {
  const value = field(node, name);
  const isConstant =
    value instanceof ValueMetadata || (typeof value !== "string" && !(value instanceof MetadataNode));
  checkDebugInfo(isConstant || isOneOf(value, allowed), message, node);
}

/** A tuple, if it is there. `invalid` holds the messages for the tuple and for an element. */
export function listField(
  node: MetadataNode,
  name: string,
  isValid: (element: MetadataOperand) => boolean,
  invalid: readonly [string, string],
): void {
  const list = field(node, name);
  if (list === null) return;
  checkDebugInfo(list instanceof MetadataNode && list.kind === "tuple", invalid[0], node, list);
  for (const element of list.operands) checkDebugInfo(isValid(element), invalid[1], node, list, element);
}

export function checkTag(node: MetadataNode, allowed: RegExp): void {
  checkDebugInfo(allowed.test(tagOf(node)), "invalid tag", node);
}

const templateParameterKinds = kinds("DITemplateTypeParameter", "DITemplateValueParameter");

export function checkTemplateParameters(node: MetadataNode): void {
  listField(node, "templateParams", (parameter) => isOneOf(parameter, templateParameterKinds), [
    "invalid template params",
    "invalid template parameter",
  ]);
}
