// `!prof`, `!memprof` and `!callsite`.
import type { Instruction } from "../../ir/instruction.ts";
import { CallInstruction } from "../../ir/instructions/calls.ts";
import { MetadataNode } from "../../ir/metadata.ts";
import { check } from "../violation.ts";

function profileName(node: MetadataNode): string {
  const name = node.stringAt(0);
  check(node.operands[0] !== null, "first operand should not be null", node);
  check(name !== undefined, "expected string with name of the !prof annotation", node);
  return name;
}

function checkUnknownProfile(node: MetadataNode): void {
  check(node.operands.length === 2, "'unknown' !prof should have a single additional operand", node);
  check(node.stringAt(1) !== undefined, "'unknown' !prof should have an additional operand of type string");
  check(node.stringAt(1), "the 'unknown' !prof operand should not be an empty string");
}

export function checkEntryCount(node: MetadataNode): void {
  check(node.operands.length >= 2, "!prof annotations should have no less than 2 operands", node);
  const name = profileName(node);
  if (name === "unknown") return checkUnknownProfile(node);
  check(
    /^(synthetic_)?function_entry_count$/.test(name),
    "first operand should be 'function_entry_count' or 'synthetic_function_entry_count'",
    node,
  );
  check(node.operands[1] !== null, "second operand should not be null", node);
  check(node.constantAt(1), "expected integer argument to function_entry_count", node);
}

/** How many weights the instruction takes, or 0 if it takes none. */
function weightCount(instruction: Instruction): number {
  if (instruction.kind === "select") return 2;
  if (instruction.kind === "call") return 1;
  return ["br", "switch", "indirectbr", "callbr", "invoke"].includes(instruction.kind)
    ? instruction.successors.length
    : 0;
}

function checkBranchWeights(instruction: Instruction, node: MetadataNode): void {
  const first = node.stringAt(1) === undefined ? 1 : 2;
  const [given, wanted] = [node.operands.length - first, weightCount(instruction)];
  if (instruction.kind === "invoke")
    check(given === 1 || given === 2, "Wrong number of InvokeInst branch_weights operands", node);
  else {
    check(wanted > 0, "!prof branch_weights are not allowed for this instruction", node);
    check(given === wanted, "Wrong number of operands", node);
  }
  for (let index = first; index < node.operands.length; index++) {
    check(node.operands[index] !== null, "second operand should not be null", node);
    check(node.integerAt(index) !== undefined, "!prof brunch_weights operand is not a const int");
  }
}

const virtualTableKind = 2n;

function checkValueProfile(instruction: Instruction, node: MetadataNode): void {
  const kind = node.integerAt(1);
  check(node.operands.length >= 5, "invalid value profiling metadata", node);
  check(kind !== undefined, "VP !prof missing kind argument", node);
  check(kind <= virtualTableKind, "Invalid VP !prof kind", node);
  check(node.operands.length % 2 === 1, "VP !prof should have an even number of arguments after 'VP'", node);
  check(
    kind === virtualTableKind || instruction instanceof CallInstruction,
    "VP !prof indirect call or memop size expected to be applied to CallBase instructions only",
    node,
  );
}

export function checkProfile(instruction: Instruction, node: MetadataNode): void {
  check(node.operands.length >= 1, "!prof annotations should have at least 1 operand", node);
  const name = profileName(node);
  if (name === "unknown") {
    check(
      weightCount(instruction) > 0,
      "'unknown' !prof should only appear on instructions on which 'branch_weights' would",
      node,
    );
    return checkUnknownProfile(node);
  }
  check(node.operands.length >= 2, "!prof annotations should have no less than 2 operands", node);
  if (name === "branch_weights") return checkBranchWeights(instruction, node);
  check(name === "VP", "expected either branch_weights or VP profile name", node);
  checkValueProfile(instruction, node);
}

export function checkCallStack(stack: MetadataNode): void {
  check(stack.operands.length >= 1, "call stack metadata should have at least 1 operand", stack);
  stack.operands.forEach((frame, index) =>
    check(
      stack.integerAt(index) !== undefined,
      "call stack metadata operand should be constant integer",
      frame,
    ),
  );
}

export function checkMemoryProfile(node: MetadataNode): void {
  check(
    node.operands.length >= 1,
    "!memprof annotations should have at least 1 metadata operand (MemInfoBlock)",
    node,
  );
  for (const block of node.operands) {
    check(
      block instanceof MetadataNode && block.operands.length >= 2,
      "Each !memprof MemInfoBlock should have at least 2 operands",
      block,
    );
    const [stack, kind, ...sizes] = block.operands;
    check(stack !== null, "!memprof MemInfoBlock first operand should not be null", block);
    check(stack instanceof MetadataNode, "!memprof MemInfoBlock first operand should be an MDNode", block);
    checkCallStack(stack);
    check(typeof kind === "string", "!memprof MemInfoBlock second operand should be an MDString", block);
    for (const size of sizes) {
      const notAll = "Not all !memprof MemInfoBlock operands 2 to N are MDNode";
      check(size instanceof MetadataNode, notAll, block);
      check(size.operands.length === 2, `${notAll} with 2 operands`, block);
      check(
        size.integerAt(0) !== undefined && size.integerAt(1) !== undefined,
        `${notAll} with ConstantInt operands`,
        block,
      );
    }
  }
}
