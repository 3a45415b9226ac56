// The debug info in a function's body: its records, and the scopes of its locations.
import { isUndefOrPoison } from "../../ir/constants.ts";
import { expressionOperations, isValidExpression } from "../../ir/debug-expression.ts";
import { enclosingSubprogram, field, nodeField, numberField } from "../../ir/debug-info.ts";
import type { DebugRecord } from "../../ir/debug-record.ts";
import { DebugFlag } from "../../ir/dwarf.ts";
import type { Instruction } from "../../ir/instruction.ts";
import { MetadataNode, ValueMetadata, type Metadata } from "../../ir/metadata.ts";
import type { FunctionFacts, Verifier } from "../verifier.ts";
import { check, checkDebugInfo, type Subject } from "../violation.ts";
import { checkAssignRecord } from "./assignments.ts";
import { isOneOf, localScopeKinds } from "./debug-fields.ts";
import { checkFragment } from "./debug-variables.ts";
import { checkMetadataGraph, checkMetadataOperand } from "./graph.ts";

/** The location of the outermost call that this one was inlined into. */
function outermost(location: MetadataNode): MetadataNode {
  if (!nodeField(location, "inlinedAt")) return location;
  const chain = new Set([location]);
  let last = location;
  for (last of chain) chain.add(nodeField(last, "inlinedAt") ?? last);
  return last;
}

function checkLocationScope(
  facts: FunctionFacts,
  instruction: Instruction,
  location: MetadataNode | undefined,
): void {
  if (location?.kind !== "DILocation") return;
  const { subprogram, owner, checkedScopes } = facts;
  const parent = field(location, "scope");
  checkDebugInfo(
    isOneOf(parent, localScopeKinds),
    "DILocation's scope must be a DILocalScope",
    subprogram,
    owner,
    instruction,
    location,
    parent,
  );
  const scope = nodeField(outermost(location), "scope");
  check(scope, "Failed to find DILocalScope", location);
  if (checkedScopes.has(scope)) return;
  checkedScopes.add(scope);
  const outer = scope.kind === "DISubprogram" ? undefined : nodeField(scope, "scope");
  if (outer && outer !== scope && checkedScopes.has(outer)) return;
  const found = enclosingSubprogram(scope);
  checkDebugInfo(
    found === subprogram,
    "!dbg attachment points at wrong subprogram for function",
    subprogram,
    owner,
    instruction,
    location,
    scope,
    found,
  );
}

export function checkLocationScopes(facts: FunctionFacts): void {
  for (const instruction of facts.owner.instructions) {
    const { debugLocation, previous } = instruction;
    if (debugLocation !== previous?.debugLocation) checkLocationScope(facts, instruction, debugLocation);
    if (instruction.attachments.length === 0) continue;
    for (const part of instruction.getMetadata("llvm.loop")?.operands ?? [])
      if (part instanceof MetadataNode) checkLocationScope(facts, instruction, part);
  }
}

function isValidLocation(location: Metadata, allowsList: boolean): boolean {
  if (!(location instanceof MetadataNode)) return location instanceof ValueMetadata;
  return location.kind === "DIArgList" ? allowsList : location.operands.length === 0;
}

function kindOf(metadata: Metadata): string {
  return typeof metadata === "string" ? "" : metadata.kind;
}

function checkOperands(
  { kind, operands }: DebugRecord,
  expect: (condition: boolean, message: string, operand: Subject) => void,
): void {
  const [location, variable, expression, id, address, addressExpression] = operands;
  if (kind === "label")
    return expect(kindOf(location) === "DILabel", "invalid #dbg_label intrinsic variable", location);
  expect(isValidLocation(location, true), "invalid #dbg record address/value", location);
  if (kind === "declare" && location instanceof ValueMetadata)
    expect(
      ["pointer", "integer"].includes(location.value.type.kind),
      "location of #dbg_declare must be a pointer or int",
      location,
    );
  expect(kindOf(variable) === "DILocalVariable", "invalid #dbg record variable", variable);
  expect(kindOf(expression) === "DIExpression", "invalid #dbg record expression", expression);
  if (kind !== "assign") return;
  expect(kindOf(id) === "DIAssignID", "invalid #dbg_assign DIAssignID", id);
  expect(isValidLocation(address, false), "invalid #dbg_assign address", address);
  expect(
    kindOf(addressExpression) === "DIExpression",
    "invalid #dbg_assign address expression",
    addressExpression,
  );
}

function checkArgumentVariable({ subprogram, argumentVariables }: FunctionFacts, record: DebugRecord): void {
  const { variable, debugLocation } = record;
  const number = numberField(variable, "arg");
  if (!subprogram || number === 0 || field(debugLocation, "inlinedAt")) return;
  const previous = argumentVariables.get(number) ?? variable;
  argumentVariables.set(number, variable);
  checkDebugInfo(previous === variable, "conflicting debug info for argument", record, previous, variable);
}

function checkExpressionUse(record: DebugRecord): void {
  const { variable, expression, values } = record;
  if (expression.operands.length === 0 || !isValidExpression(expression)) return;
  // The members of an anonymous union are artificial variables that share their storage.
  if (!(numberField(variable, "flags") & DebugFlag.Artificial)) checkFragment(variable, expression, record);
  if (!expressionOperations(expression).some(({ name }) => name === "DW_OP_LLVM_entry_value")) return;
  const isAllowed = values.every(
    (value) => isUndefOrPoison(value) || (value.kind === "argument" && value.attributes.has("swiftasync")),
  );
  checkDebugInfo(
    isAllowed,
    "Entry values are only allowed in MIR unless they target a swiftasync Argument",
    record,
  );
}

function checkRecord(
  verifier: Verifier,
  facts: FunctionFacts,
  instruction: Instruction,
  record: DebugRecord,
): void {
  const { debugLocation, variable, kind } = record;
  const [block, { owner }] = [instruction.parent, facts];
  check(instruction.kind !== "phi", "PHI Node must not have any attached DbgRecords", instruction);
  checkMetadataGraph(verifier, debugLocation, true);
  checkOperands(record, (condition, message, operand) =>
    checkDebugInfo(condition, message, record, operand, block, owner),
  );
  for (const operand of record.operands) checkMetadataOperand(verifier, operand, owner);
  if (kind === "label" && debugLocation.kind !== "DILocation") return;
  checkDebugInfo(
    debugLocation.kind === "DILocation",
    "invalid #dbg record DILocation",
    record,
    debugLocation,
    block,
    owner,
  );
  const [declaredIn, usedIn] = [enclosingSubprogram(variable), enclosingSubprogram(debugLocation)];
  const parts =
    kind === "label" ? "#dbg_label label and !dbg attachment" : "#dbg record variable and DILocation";
  if (declaredIn && usedIn && declaredIn !== usedIn)
    checkDebugInfo(
      false,
      `mismatched subprogram between ${parts}`,
      record,
      block,
      owner,
      variable,
      declaredIn,
      debugLocation,
      usedIn,
    );
  if (kind === "label") return;
  if (kind === "assign") checkAssignRecord(verifier, record, record.operands[3]);
  checkArgumentVariable(facts, record);
  checkExpressionUse(record);
}

export function checkDebugRecords(verifier: Verifier, facts: FunctionFacts, instruction: Instruction): void {
  for (const record of instruction.debugRecords)
    verifier.run(checkRecord, verifier, facts, instruction, record);
}
