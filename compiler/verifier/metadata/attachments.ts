// What each kind of attachment asks of its node and of its instruction.
import { isPowerOfTwo } from "../../analysis/values/integers.ts";
import { enclosingSubprogram, numberField } from "../../ir/debug-info.ts";
import { classifyFloat, isNegativeFloat } from "../../ir/float.ts";
import type { Instruction } from "../../ir/instruction.ts";
import { CallInstruction } from "../../ir/instructions/calls.ts";
import { MetadataNode, type MetadataOperand } from "../../ir/metadata.ts";
import { scalarType } from "../../ir/types.ts";
import type { Verifier } from "../verifier.ts";
import { check, checkDebugInfo } from "../violation.ts";
import { checkAssigningInstruction } from "./assignments.ts";
import { checkTaggedAccess } from "./type-based-aliasing.ts";
import { checkScopeList } from "./alias-scopes.ts";
import { checkMetadataGraph } from "./graph.ts";
import { checkCallStack, checkMemoryProfile, checkProfile } from "./profiles.ts";
import { checkRanges } from "./ranges.ts";

type Rule = (instruction: Instruction, node: MetadataNode, verifier: Verifier) => void;

function isMemoryAccess({ kind }: Instruction): boolean {
  return kind === "load" || kind === "store" || kind === "cmpxchg" || kind === "atomicrmw";
}

function onCalls(kind: string, rule: Rule): Rule {
  return (instruction, node, verifier) => {
    check(instruction instanceof CallInstruction, `${kind} should only exist on calls`, instruction);
    rule(instruction, node, verifier);
  };
}

const floatAccuracy: Rule = (instruction, node) => {
  const accuracy = node.constantAt(0);
  check(
    scalarType(instruction.type).kind === "float",
    "fpmath requires a floating point result!",
    instruction,
  );
  check(node.operands.length === 1, "fpmath takes one operand!", instruction);
  check(accuracy?.kind === "float", "invalid fpmath accuracy!", instruction);
  check(accuracy.type.name === "float", "fpmath accuracy must have float type", instruction);
  const isPositive =
    classifyFloat(accuracy.bits, "float").endsWith("normal") && !isNegativeFloat(accuracy.bits, "float");
  check(isPositive, "fpmath accuracy not a positive number!", instruction);
};

function checkLoadsPointer(instruction: Instruction, kind: string): void {
  check(instruction.type.kind === "pointer", `${kind} applies only to pointer types`, instruction);
  check(
    instruction.kind === "load",
    `${kind} applies only to load instructions, use attributes for calls or invokes`,
    instruction,
  );
}

const alignment: Rule = (instruction, node) => {
  const align = node.constantAt(0);
  checkLoadsPointer(instruction, "align");
  check(node.operands.length === 1, "align takes one operand!", instruction);
  check(align?.kind === "int" && align.type.bits === 64, "align metadata value must be an i64!", instruction);
  check(isPowerOfTwo(align.value), "align metadata value must be a power of 2!", instruction);
  check(align.value <= 2 ** 32, "alignment is larger that implementation defined limit", instruction);
};

const dereferenceable: Rule = (instruction, node) => {
  const both = "dereferenceable, dereferenceable_or_null";
  const bytes = node.constantAt(0);
  check(instruction.type.kind === "pointer", `${both} apply only to pointer types`, instruction);
  check(
    instruction.kind === "load" || instruction.kind === "inttoptr",
    `${both} apply only to load and inttoptr instructions, use attributes for calls or invokes`,
    instruction,
  );
  check(node.operands.length === 1, `${both} take one operand!`, instruction);
  check(
    bytes?.kind === "int" && bytes.type.bits === 64,
    `${both} metadata value must be an i64!`,
    instruction,
  );
};

const scopeList: Rule = (_instruction, node, verifier) => {
  if (verifier.isNewTo(scopeList, node)) checkScopeList(node);
};

const accessGroups: Rule = (_instruction, node) => {
  for (const group of node.operands) {
    check(group instanceof MetadataNode, "Access scope list must consist of MDNodes", node);
    check(
      group.distinct && group.operands.length === 0,
      "Access scope list contains invalid access scope",
      node,
    );
  }
};

const calleeTypes: Rule = (_instruction, node) => {
  for (const type of node.operands) {
    check(
      type instanceof MetadataNode,
      "The callee_type metadata must be a list of type metadata nodes",
      type,
    );
    check(
      type.operands.length === 2,
      "Well-formed generalized type metadata must contain exactly two operands",
      type,
    );
    check(type.integerAt(0) === 0n, "The first operand of type metadata for functions must be zero", type);
    check(
      type.stringAt(1)?.endsWith(".generalized"),
      "Only generalized type metadata can be part of the callee_type metadata list",
      type,
    );
  }
};

function isTupleOfStrings(operand: MetadataOperand): operand is MetadataNode {
  return (
    operand instanceof MetadataNode &&
    operand.kind === "tuple" &&
    operand.operands.every((part) => typeof part === "string")
  );
}

const memoryModelTags: Rule = (instruction, node) => {
  const isTag = (operand: MetadataOperand): boolean =>
    isTupleOfStrings(operand) && operand.operands.length === 2;
  const callsMemory =
    instruction instanceof CallInstruction &&
    (instruction.attributes.get("memory") ?? instruction.calledFunction?.attributes.get("memory")) !== 0;
  check(
    isMemoryAccess(instruction) || instruction.kind === "fence" || callsMemory,
    "!mmra metadata attached to unexpected instruction kind",
    instruction,
    node,
  );
  if (isTag(node)) return;
  check(node.kind === "tuple", "!mmra expected to be a metadata tuple", instruction, node);
  for (const tag of node.operands)
    check(isTag(tag), "!mmra metadata tuple operand is not an MMRA tag", instruction, tag);
};

const annotation: Rule = (_instruction, { kind, operands }) => {
  check(kind === "tuple", "annotation must be a tuple");
  check(operands.length > 0, "annotation must have at least one operand");
  check(
    operands.every((operand) => typeof operand === "string" || isTupleOfStrings(operand)),
    "operands must be a string or a tuple of strings",
  );
};

const captures: Rule = (instruction, { operands }) => {
  check(
    instruction.kind === "store",
    "!captures metadata can only be applied to store instructions",
    instruction,
  );
  check(
    instruction.value.type.kind === "pointer",
    "!captures metadata can only be applied to store with value operand of pointer type",
    instruction,
  );
  check(operands.length > 0, "!captures metadata cannot be empty", instruction);
  for (const component of operands) {
    check(typeof component === "string", "!captures metadata must be a list of strings", instruction);
    check(
      /^(address(_is_null)?|(read_)?provenance)$/.test(component),
      "invalid entry in !captures metadata",
      instruction,
      component,
    );
  }
};

const rules = new Map<string, Rule>(
  Object.entries<Rule>({
    tbaa: checkTaggedAccess,
    prof: checkProfile,
    fpmath: floatAccuracy,
    align: alignment,
    dereferenceable,
    dereferenceable_or_null: dereferenceable,
    "alias.scope": scopeList,
    noalias: scopeList,
    "llvm.access.group": accessGroups,
    mmra: memoryModelTags,
    annotation,
    captures,
    memprof: onCalls("!memprof metadata", (_instruction, node) => checkMemoryProfile(node)),
    callsite: onCalls("!callsite metadata", (_instruction, node) => checkCallStack(node)),
    callee_type: onCalls("!callee_type metadata", calleeTypes),
    alloc_token: onCalls("!alloc_token", (_instruction, node) => {
      check(node.operands.length === 2, "!alloc_token must have 2 operands", node);
      check(node.stringAt(0) !== undefined, "expected string", node);
      check(node.integerAt(1) !== undefined, "expected integer constant", node);
    }),
    range(instruction, node) {
      check(
        ["load", "call", "invoke"].includes(instruction.kind),
        "Ranges are only for loads, calls and invokes!",
        instruction,
      );
      checkRanges(instruction, node, instruction.type, "range");
    },
    "noalias.addrspace"(instruction, node) {
      check(
        isMemoryAccess(instruction) || instruction.kind === "call",
        "noalias.addrspace are only for memory operations!",
        instruction,
      );
      checkRanges(instruction, node, instruction.type, "noalias.addrspace");
    },
    "invariant.group"(instruction) {
      check(
        instruction.kind === "load" || instruction.kind === "store",
        "invariant.group metadata is only for loads and stores",
        instruction,
      );
    },
    nonnull(instruction, node) {
      checkLoadsPointer(instruction, "nonnull");
      check(node.operands.length === 0, "nonnull metadata must be empty", instruction);
    },
    nofree(instruction, node) {
      check(instruction.type.kind === "pointer", "nofree applies only to pointer types", instruction);
      check(instruction.kind === "inttoptr", "nofree applies only to inttoptr instruction", instruction);
      check(node.operands.length === 0, "nofree metadata must be empty", instruction);
    },
    DIAssignID: checkAssigningInstruction,
  }),
);

function checkLocation(verifier: Verifier, instruction: Instruction, location: MetadataNode): void {
  checkDebugInfo(location.kind === "DILocation", "invalid !dbg metadata attachment", instruction, location);
  if (location.mark === verifier.mark) return;
  checkMetadataGraph(verifier, location, true);
  const subprogram = numberField(location, "atomGroup") ? enclosingSubprogram(location) : undefined;
  if (subprogram)
    checkDebugInfo(
      numberField(subprogram, "keyInstructions"),
      "DbgLoc uses atomGroup but DISubprogram doesn't have Key Instructions enabled",
      location,
      subprogram,
    );
}

export function checkAttachments(verifier: Verifier, instruction: Instruction): void {
  for (const { kind, node } of instruction.attachments) {
    const rule = rules.get(kind);
    if (rule) verifier.run(rule, instruction, node, verifier);
    checkMetadataGraph(verifier, node, kind === "llvm.loop");
  }
  if (instruction.debugLocation) checkLocation(verifier, instruction, instruction.debugLocation);
}
