// Terminators whose way is known, or is one of two.
import { stripPointerCasts } from "../../analysis/pointers.ts";
import type { BasicBlock } from "../../ir/basic-block.ts";
import { removeDeadConstantUsers } from "../../ir/compound-constants.ts";
import type { Instruction } from "../../ir/instruction.ts";
import { Branch, type IndirectBranch, type Switch } from "../../ir/instructions/control.ts";
import type { Value } from "../../ir/value.ts";
import { copyMetadata } from "../editing/access-metadata.ts";
import { removePredecessor } from "../editing/blocks.ts";
import { Builder } from "../../ir/builder.ts";
import { removeCasesTo } from "../editing/switch-cases.ts";
import { jumpOrEnd, narrowTerminator, weightedBranch } from "../editing/terminators.ts";
import { weightsOf, type Weights } from "../editing/weights.ts";
import { isDeadEnd, isFork, type Fork } from "./block-shapes.ts";

function foldFork(fork: Fork): boolean {
  const { condition, successors } = fork;
  if (condition.kind !== "int" && successors[0] !== successors[1]) return false;
  const jump = new Branch(successors[condition.kind === "int" && !condition.value ? 1 : 0]);
  copyMetadata(fork, jump, ["llvm.loop", "annotation"]);
  narrowTerminator(fork, jump);
  return true;
}

function onlyDestination(instruction: Switch): BasicBlock | undefined {
  const { condition, defaultBlock, successors } = instruction;
  if (condition.kind === "int") return instruction.blockFor(condition);
  const possible = successors.length > 1 && isDeadEnd(defaultBlock) ? successors.slice(1) : successors;
  return possible.every((block) => block === possible[0]) ? possible[0] : undefined;
}

function foldSwitch(instruction: Switch): boolean {
  const changed = removeCasesTo(instruction, (block) => block === instruction.defaultBlock);
  const only = onlyDestination(instruction);
  if (only) narrowTerminator(instruction, new Branch(only));
  else if (instruction.caseValues.length === 1) {
    const test = new Builder(instruction).compare(
      "eq",
      instruction.condition,
      instruction.caseValues[0],
      "cond",
    );
    const branch = weightedBranch(
      test,
      instruction.caseBlock(0),
      instruction.defaultBlock,
      weightsOf(instruction)?.reverse(),
    );
    copyMetadata(instruction, branch, ["make.implicit"]);
    narrowTerminator(instruction, branch);
  } else return changed;
  return true;
}

function addressedBlock(address: Value): BasicBlock | undefined {
  const stripped = stripPointerCasts(address);
  return stripped.kind === "expression" ? stripped.details.block : undefined;
}

/** A terminator goes to one of two blocks by a condition. A block that is not among its successors cannot be the one. */
function narrowToChoice(
  old: Instruction,
  condition: Value,
  choices: readonly BasicBlock[],
  weights?: Weights,
): true {
  const [first, second] = new Set(choices.filter((block) => old.successors.includes(block)));
  const isUneven = weights && weights[0] !== weights[1];
  const replacement = second
    ? weightedBranch(condition, first, second, isUneven ? weights : undefined)
    : jumpOrEnd(first, old.context);
  narrowTerminator(old, replacement, choices.length > 1);
  return true;
}

function foldIndirectBranch(jump: IndirectBranch): boolean {
  const target = addressedBlock(jump.address);
  if (!target) return false;
  narrowToChoice(jump, jump.address, [target]);
  removeDeadConstantUsers(target.parent);
  return true;
}

export function foldDecidedTerminator({ terminator }: BasicBlock): boolean {
  if (isFork(terminator)) return foldFork(terminator);
  if (terminator.kind === "switch") return foldSwitch(terminator);
  return terminator.kind === "indirectbr" && foldIndirectBranch(terminator);
}

export function switchOnSelect(instruction: Switch): boolean {
  const select = instruction.condition;
  if (select.kind !== "select" || select.whenTrue.kind !== "int" || select.whenFalse.kind !== "int")
    return false;
  const edges = [select.whenTrue, select.whenFalse].map((value) => instruction.caseValues.indexOf(value) + 1);
  const [{ successors }, weights] = [instruction, weightsOf(instruction)];
  return narrowToChoice(
    instruction,
    select.condition,
    edges.map((edge) => successors[edge]),
    weights && edges.map((edge) => weights[edge]),
  );
}

/** Drops the targets that are repeated or have no address, and uses a plain branch if that will do. */
export function pruneIndirectBranch(jump: IndirectBranch): boolean {
  const before = jump.operandCount;
  const seen = new Set<Value>();
  for (let index = 0; index < jump.operandCount - 1;) {
    const target = jump.operand(index + 1) as BasicBlock;
    if (target.hasAddressTaken && !seen.has(target)) index++;
    else {
      removePredecessor(target, jump.parent);
      jump.removeTarget(index);
    }
    seen.add(target);
  }
  const { address, successors } = jump;
  if (successors.length <= 1) return narrowToChoice(jump, address, successors);
  const choices =
    address.kind === "select"
      ? [address.whenTrue, address.whenFalse].flatMap((arm) => addressedBlock(arm) ?? [])
      : [];
  if (address.kind === "select" && choices.length === 2)
    return narrowToChoice(jump, address.condition, choices, weightsOf(address));
  return jump.operandCount < before;
}
