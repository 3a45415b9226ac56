// Small questions about blocks, and changes to their terminators, that many rules share.
import { impliesPoison } from "../../analysis/values/poison.ts";
import { queryAt } from "../../analysis/values/query.ts";
import type { BasicBlock } from "../../ir/basic-block.ts";
import type { ConstantInt } from "../../ir/constants.ts";
import type { Instruction } from "../../ir/instruction.ts";
import { Branch, type Switch } from "../../ir/instructions/control.ts";
import { Select } from "../../ir/instructions/operations.ts";
import type { Value } from "../../ir/value.ts";
import { copyMetadata } from "../editing/access-metadata.ts";
import { removePredecessor } from "../editing/blocks.ts";
import { Builder } from "../../ir/builder.ts";
import { eraseDeadInstructions } from "../editing/dead-code.ts";
import { setWeights, weightsOf, type Weights } from "./weights.ts";

export type Fork = Branch & { readonly condition: Value };

export const isFork = (instruction: Instruction): instruction is Fork =>
  instruction.kind === "br" && instruction.operandCount === 3;

/** Where a block goes, if it ends in an unconditional branch. */
export function jumpTarget({ terminator }: BasicBlock): BasicBlock | undefined {
  return terminator.kind === "br" && terminator.operandCount === 1
    ? (terminator.operand(0) as BasicBlock)
    : undefined;
}

export const hasPhis = (block: BasicBlock): boolean => block.instructions.first?.kind === "phi";

export const isOnlyTerminator = (block: BasicBlock): boolean => block.instructions.size === 1;

export const isDeadEnd = (block: BasicBlock): boolean => block.firstNonPhi.kind === "unreachable";

/** All but the terminator. */
export const bodyOf = (block: BasicBlock): Instruction[] => [...block].slice(0, -1);

/** Counts no further than it must. */
export function hasPredecessors(block: BasicBlock, atLeast: number): boolean {
  let count = 0;
  for (let use = block.firstUse; use && count < atLeast; use = use.next) count++;
  return count >= atLeast;
}

/** Gives a block's phis, for a new edge from `added`, the values that they take from `model`. */
export function copyIncoming(block: BasicBlock, added: BasicBlock, model: BasicBlock): void {
  for (const phi of block.phis) phi.addIncoming(phi.valueFrom(model), added);
}

/** The successors of both blocks whose phis can tell the two apart. */
export function disagreeingSuccessors(a: BasicBlock, b: BasicBlock): BasicBlock[] {
  const own = new Set(a.successors);
  return [...new Set(b.successors)].filter(
    (next) => own.has(next) && next.phis.some((phi) => phi.valueFrom(a) !== phi.valueFrom(b)),
  );
}

/** Puts a terminator in another's place, and erases the old condition if nothing else needs it. Phis are not updated. */
export function replaceTerminator<Replacement extends Instruction>(
  old: Instruction,
  replacement: Replacement,
): Replacement {
  const { operands } = old;
  new Builder(old).insert(replacement);
  old.erase();
  eraseDeadInstructions(operands);
  return replacement;
}

/** Replaces a terminator with one that has some of its edges, and tells the phis of those that are lost. */
export function narrowTerminator<Replacement extends Instruction>(
  old: Instruction,
  replacement: Replacement,
  keepTrivialPhis = false,
): Replacement {
  const kept = replacement.successors;
  for (const successor of old.successors) {
    if (kept.includes(successor)) kept.splice(kept.indexOf(successor), 1);
    else removePredecessor(successor, old.parent, keepTrivialPhis);
  }
  return replaceTerminator(old, replacement);
}

export function weightedBranch(
  condition: Value,
  whenTrue: BasicBlock,
  whenFalse: BasicBlock,
  weights?: Weights,
): Branch {
  const branch = new Branch(condition, whenTrue, whenFalse);
  setWeights(branch, weights);
  return branch;
}

/** Replaces a fork with a jump past a successor that cannot be reached, and keeps that knowledge as an assumption. */
export function assumeNotTaken(fork: Fork, avoided: BasicBlock): void {
  const builder = new Builder(fork);
  const [whenTrue, whenFalse] = fork.successors;
  builder.intrinsic("llvm.assume", [], [whenTrue === avoided ? builder.not(fork.condition) : fork.condition]);
  narrowTerminator(fork, new Branch(whenTrue === avoided ? whenFalse : whenTrue));
}

/** Removes cases in turn, and returns whether there were any. The weight of one that goes to the default block stays with that. */
export function removeCases(instruction: Switch, doomed: readonly ConstantInt[]): boolean {
  if (doomed.length === 0) return false;
  const { caseValues } = instruction;
  const weights = weightsOf(instruction);
  const places = new Map(caseValues.map((value, index) => [value, index]));
  for (const value of doomed) {
    const index = places.get(value)!;
    const block = instruction.caseBlock(index);
    removePredecessor(block, instruction.parent);
    places.set(caseValues[caseValues.length - 1], index);
    instruction.removeCase(index);
    if (weights && block === instruction.defaultBlock) weights[0] += weights[index + 1];
    weights?.copyWithin(index + 1, -1).pop();
  }
  if (weights) setWeights(instruction, weights.length > 1 ? weights : undefined);
  return true;
}

/** Splits a list as a scan would that fills each gap with the last item, which is how a switch loses its cases. */
export function sift<Item>(
  items: readonly Item[],
  isRemoved: (item: Item) => boolean,
): { kept: Item[]; removed: Item[] } {
  const kept = [...items];
  const removed: Item[] = [];
  for (let index = 0; index < kept.length;) {
    if (isRemoved(kept[index])) {
      removed.push(kept[index]);
      kept.copyWithin(index, -1).pop();
    } else index++;
  }
  return { kept, removed };
}

export function removeCasesTo(instruction: Switch, target: BasicBlock): boolean {
  return removeCases(
    instruction,
    sift(instruction.cases, ({ block }) => block === target).removed.map(({ value }) => value),
  );
}

/** A select that does a fork's job, with its odds. */
export function selectFor(
  fork: Fork,
  whenTrue: Value,
  whenFalse: Value,
  name?: string,
  builder = new Builder(fork),
): Select {
  const select = builder.insert(new Select(fork.condition, whenTrue, whenFalse), name);
  copyMetadata(fork, select, ["prof", "unpredictable"]);
  return select;
}

/** `right` was not evaluated when `left` decided, so it is a plain operand only if its poison would be `left`'s too. */
export function combineConditions(
  builder: Builder,
  opcode: "and" | "or",
  left: Value,
  right: Value,
  name: string,
): Value {
  return impliesPoison(right, left, queryAt(builder.point))
    ? builder.binary(opcode, left, right, name)
    : builder.logical(opcode, left, right, name);
}

export function endsInDeoptimization({ terminator }: BasicBlock): boolean {
  const last = terminator.previous;
  return (
    terminator.kind === "ret" && last?.kind === "call" && last.intrinsic === "llvm.experimental.deoptimize"
  );
}

/** Numbers values as they come, so that a list of them can be a map's key. */
export function numberIn(numbers: Map<Value, number>, value: Value): number {
  if (!numbers.has(value)) numbers.set(value, numbers.size);
  return numbers.get(value)!;
}
