// The rule for each kind of debug-info node, and those of scopes in full.
import { isValidExpression } from "../../ir/debug-expression.ts";
import type { NodeKind } from "../../ir/debug-info-fields.ts";
import { enclosingSubprogram, field, nodeField, numberField, tagOf } from "../../ir/debug-info.ts";
import { DebugFlag, macroKinds, SubprogramFlag } from "../../ir/dwarf.ts";
import { MetadataNode, type MetadataOperand } from "../../ir/metadata.ts";
import type { Verifier } from "../verifier.ts";
import { checkDebugInfo } from "../violation.ts";
import {
  checkTag,
  checkTemplateParameters,
  fileKind,
  isOneOf,
  kinds,
  listField,
  localScopeKinds,
  optionalField,
  requiredField,
  scopeKinds,
  typeKinds,
  type NodeRule,
} from "./debug-fields.ts";
import * as types from "./debug-types.ts";
import { checkGlobalVariable, checkLocalEntity, checkVariableExpression } from "./debug-variables.ts";

const locationKind = kinds("DILocation");
const retainedKinds = kinds("DILocalVariable", "DILabel", "DIImportedEntity");
const macroNodeKinds = kinds("DIMacro", "DIMacroFile");
const checksumLengths = [0, 32, 40, 64];

function isDefinition(subprogram: MetadataNode): boolean {
  return (numberField(subprogram, "spFlags") & SubprogramFlag.Definition) !== 0;
}

function isDeclaredSubprogram(node: MetadataOperand): boolean {
  return node instanceof MetadataNode && node.kind === "DISubprogram" && !isDefinition(node);
}

function checkLocalScope(node: MetadataNode, message: string): void {
  const scope = requiredField(node, "scope", localScopeKinds, message);
  checkDebugInfo(!isDeclaredSubprogram(scope), "scope points into the type hierarchy", node);
}

function checkFile(node: MetadataNode): void {
  const checksum = field(node, "checksum");
  if (typeof checksum !== "string") return;
  checkDebugInfo(
    checksum.length === checksumLengths[numberField(node, "checksumkind")],
    "invalid checksum length",
    node,
  );
  checkDebugInfo(/^[\da-f]*$/i.test(checksum), "invalid checksum", node);
}

function checkMacros(node: MetadataNode, name: string): void {
  listField(node, name, (macro) => isOneOf(macro, macroNodeKinds), [
    "invalid macro list",
    "invalid macro ref",
  ]);
}

function checkCompileUnit(node: MetadataNode, verifier: Verifier): void {
  const is = (kind: NodeKind) => (element: MetadataOperand) =>
    element instanceof MetadataNode && element.kind === kind;
  const file = requiredField(node, "file", fileKind, "invalid file");
  checkDebugInfo(field(file, "filename"), "invalid filename", node, file);
  listField(node, "enums", (type) => type instanceof MetadataNode && tagOf(type) === "enumeration_type", [
    "invalid enum list",
    "invalid enum type",
  ]);
  listField(node, "retainedTypes", (type) => isDeclaredSubprogram(type) || isOneOf(type, typeKinds), [
    "invalid retained type list",
    "invalid retained type",
  ]);
  listField(node, "globals", is("DIGlobalVariableExpression"), [
    "invalid global variable list",
    "invalid global variable ref",
  ]);
  listField(node, "imports", is("DIImportedEntity"), [
    "invalid imported entity list",
    "invalid imported entity ref",
  ]);
  checkMacros(node, "macros");
  verifier.compileUnits.add(node);
}

function checkRetainedNodes(subprogram: MetadataNode): void {
  optionalField(subprogram, "retainedNodes", kinds("tuple"), "invalid retained nodes list");
  const list = nodeField(subprogram, "retainedNodes");
  for (const node of list?.operands ?? []) {
    checkDebugInfo(node !== null, "nullptr in retained nodes", subprogram, list);
    checkDebugInfo(
      isOneOf(node, retainedKinds),
      "invalid retained nodes, expected DILocalVariable, DILabel or DIImportedEntity",
      subprogram,
      list,
      node,
    );
    const scope = field(node, "scope");
    checkDebugInfo(
      isOneOf(scope, localScopeKinds),
      "invalid retained nodes, retained node is not local",
      subprogram,
      list,
      node,
    );
    checkDebugInfo(
      enclosingSubprogram(scope) === subprogram,
      "invalid retained nodes, retained node does not belong to subprogram",
      subprogram,
      list,
      node,
      scope,
    );
  }
}

function checkDefinition(node: MetadataNode, { module }: Verifier): void {
  checkDebugInfo(field(node, "unit"), "subprogram definitions must have a compile unit", node);
  requiredField(node, "unit", kinds("DICompileUnit"), "invalid unit type");
  const scope = nodeField(node, "scope");
  if (module.context.mergesDebugTypes && scope?.kind === "DICompositeType" && field(scope, "identifier"))
    checkDebugInfo(
      field(node, "declaration"),
      "definition subprograms cannot be nested within DICompositeType when enabling ODR",
      node,
    );
}

function checkSubprogram(node: MetadataNode, verifier: Verifier): void {
  const declaration = field(node, "declaration");
  optionalField(node, "scope", scopeKinds, "invalid scope");
  optionalField(node, "file", fileKind, "invalid file");
  checkDebugInfo(
    field(node, "file") || !field(node, "line"),
    "line specified with no file",
    node,
    field(node, "line"),
  );
  optionalField(node, "type", kinds("DISubroutineType"), "invalid subroutine type");
  optionalField(node, "containingType", typeKinds, "invalid containing type");
  checkTemplateParameters(node);
  checkDebugInfo(
    declaration === null || isDeclaredSubprogram(declaration),
    "invalid subprogram declaration",
    node,
    declaration,
  );
  checkRetainedNodes(node);
  types.checkReferenceFlags(node);
  if (isDefinition(node)) checkDefinition(node, verifier);
  else {
    checkDebugInfo(
      field(node, "unit") === null,
      "subprogram declarations must not have a compile unit",
      node,
    );
    checkDebugInfo(declaration === null, "subprogram declaration must not have a declaration field");
    checkDebugInfo(
      !(numberField(node, "flags") & DebugFlag.AllCallsDescribed),
      "DIFlagAllCallsDescribed must be attached to a definition",
    );
  }
  listField(node, "thrownTypes", (type) => isOneOf(type, typeKinds), [
    "invalid thrown types list",
    "invalid thrown type",
  ]);
}

function checkImportedEntity(node: MetadataNode): void {
  const entity = field(node, "entity");
  checkTag(node, /^imported_(module|declaration)$/);
  optionalField(node, "scope", scopeKinds, "invalid scope for imported entity");
  const isEntity =
    entity instanceof MetadataNode &&
    !/^(tuple|DI(Location|Expression|GlobalVariableExpression|Macro.*))$/.test(entity.kind);
  checkDebugInfo(entity === null || isEntity, "invalid imported entity", node, entity);
}

export const debugNodeRules: Readonly<Partial<Record<NodeKind, NodeRule>>> = {
  DILocation(node) {
    checkLocalScope(node, "location requires a valid scope");
    optionalField(node, "inlinedAt", locationKind, "inlined-at should be a location");
  },
  DIExpression: (node) => checkDebugInfo(isValidExpression(node), "invalid expression", node),
  GenericDINode: (node) => checkDebugInfo(field(node, "tag"), "invalid tag", node),
  DISubrange: types.checkSubrange,
  DIGenericSubrange: types.checkSubrange,
  DISubrangeType: types.checkSubrangeType,
  DIBasicType: types.checkBasicType,
  DIFixedPointType: types.checkFixedPointType,
  DIStringType: types.checkStringType,
  DIDerivedType: types.checkDerivedType,
  DICompositeType: types.checkCompositeType,
  DISubroutineType: types.checkSubroutineType,
  DIFile: checkFile,
  DICompileUnit: checkCompileUnit,
  DISubprogram: checkSubprogram,
  DILexicalBlock(node) {
    checkLocalScope(node, "invalid local scope");
    checkDebugInfo(
      field(node, "line") || !field(node, "column"),
      "cannot have column info without line info",
      node,
    );
  },
  DILexicalBlockFile: (node) => checkLocalScope(node, "invalid local scope"),
  DINamespace: (node) => optionalField(node, "scope", scopeKinds, "invalid scope ref"),
  DICommonBlock(node) {
    optionalField(node, "scope", scopeKinds, "invalid scope ref");
    optionalField(node, "declaration", kinds("DIGlobalVariable"), "invalid declaration");
  },
  DIModule: (node) => checkDebugInfo(field(node, "name"), "anonymous module", node),
  DIMacro(node) {
    checkDebugInfo(
      /_(define|undef)$/.test(macroKinds.byCode.get(numberField(node, "type")) ?? ""),
      "invalid macinfo type",
      node,
    );
    checkDebugInfo(field(node, "name"), "anonymous macro", node);
  },
  DIMacroFile(node) {
    checkDebugInfo(
      field(node, "type") === macroKinds.code("DW_MACINFO_start_file"),
      "invalid macinfo type",
      node,
    );
    optionalField(node, "file", fileKind, "invalid file");
    checkMacros(node, "nodes");
  },
  DITemplateTypeParameter: (node) => optionalField(node, "type", typeKinds, "invalid type ref"),
  DITemplateValueParameter(node) {
    optionalField(node, "type", typeKinds, "invalid type ref");
    checkTag(node, /^(template_value_parameter|GNU_template_(template_param|parameter_pack))$/);
  },
  DIGlobalVariable: checkGlobalVariable,
  DIGlobalVariableExpression: checkVariableExpression,
  DILocalVariable: checkLocalEntity,
  DILabel: checkLocalEntity,
  DIObjCProperty(node) {
    optionalField(node, "type", typeKinds, "invalid type ref");
    optionalField(node, "file", fileKind, "invalid file");
  },
  DIImportedEntity: checkImportedEntity,
};
