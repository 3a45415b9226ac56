// `if (a) goto X; if (b) goto X;` becomes `if (a || b) goto X;`, where `b` is cheap and safe to compute early.
import { blockOfUse } from "../../analysis/control-flow.ts";
import { isSafeToSpeculate } from "../../analysis/speculation.ts";
import type { BasicBlock } from "../../ir/basic-block.ts";
import type { Instruction } from "../../ir/instruction.ts";
import { BinaryOperator } from "../../ir/instructions/operations.ts";
import { isInstruction, type Value } from "../../ir/value.ts";
import { copyMetadata } from "../editing/access-metadata.ts";
import { Builder } from "../../ir/builder.ts";
import { copyIncoming } from "../editing/blocks.ts";
import { dropGuardedFacts } from "../editing/merge-instructions.ts";
import { invertComparison } from "../editing/negation.ts";
import { setWeights, total, weightsOf, weightsOfAny } from "../editing/weights.ts";
import { almostAlwaysTakes, bodyOf, disagreeingSuccessors, isFork, type Fork } from "./block-shapes.ts";
import { combineConditions } from "./choices.ts";
import { Copier } from "./copy-instructions.ts";
import type { Scope } from "./rule.ts";

const isOwnComparison = (value: Value): boolean =>
  (value.kind === "icmp" || value.kind === "fcmp") && value.hasOneUse;

function invert(fork: Fork): void {
  const { condition, successors } = fork;
  if (isOwnComparison(condition)) invertComparison(condition);
  else fork.setOperand(0, new Builder(fork).not(condition, `${condition.name}.not`));
  successors.forEach((next, index) => fork.setSuccessor(1 - index, next));
  const weights = weightsOf(fork);
  if (weights) setWeights(fork, weights.reverse());
}

/** The index among `second`'s successors of the one that `first` goes to as well, if merging the two pays. */
function sharedSuccessor(first: Fork, second: Fork, scope: Scope): number | undefined {
  const direct = first.successors[0] === second.parent ? 1 : 0;
  const shared = second.successors.indexOf(first.successors[direct]);
  if (
    shared < 0 ||
    almostAlwaysTakes(first, direct, scope) ||
    disagreeingSuccessors(first.parent, second.parent).length > 0
  )
    return undefined;
  const cost = shared !== direct && !isOwnComparison(first.condition) ? 2 : 1;
  return cost <= scope.settings["simplifycfg-branch-fold-threshold"] ? shared : undefined;
}

/** Whether the block's instructions may be copied into this many predecessors. */
function isCheapToCopy(
  { parent: block, condition }: Fork,
  copies: number,
  { settings, costs }: Scope,
): boolean {
  const threshold = settings["bonus-inst-threshold"];
  const vectorThreshold = threshold * settings["simplifycfg-branch-fold-common-dest-vector-multiplier"];
  let [paid, hasVectors] = [0, false];
  for (const instruction of block) {
    if (instruction.isTerminator || instruction === condition) continue;
    if (costs.of(instruction) > 0) paid += copies;
    if (paid > Math.max(threshold, vectorThreshold) || !isSafeToSpeculate(instruction)) return false;
    if (instruction.uses.some((use) => blockOfUse(use) !== block)) return false;
    hasVectors ||= [instruction, ...instruction.operands].some(({ type }) => type.kind === "vector");
  }
  return paid <= (hasVectors ? vectorThreshold : threshold);
}

/** Returns the copy of the block's condition. */
function copyBody(second: Fork, first: Fork, next: BasicBlock): Value {
  const copier = new Copier(first);
  for (const original of bodyOf(second.parent)) {
    const copy = copier.copy(original);
    if (copy.debugLocation !== first.debugLocation) copy.debugLocation = undefined;
    dropGuardedFacts(copy);
    copy.takeName(original);
    if (copy.name) original.setName(`${copy.name}.old`);
  }
  copier.copyRecordsOf(second);
  for (const phi of next.phis)
    phi.setOperand(phi.operandCount - 1, copier.copyOf(phi.operand(phi.operandCount - 1)));
  return copier.copyOf(second.condition);
}

function merge(first: Fork, second: Fork, shared: number): void {
  if (first.successors[shared] === second.parent) invert(first);
  const onward = 1 - shared;
  const next = second.successors[onward];
  copyIncoming(next, first.parent, second.parent);
  first.setSuccessor(onward, next);
  copyMetadata(second, first, ["llvm.loop"]);

  const [before, after] = weightsOfAny(first, second) ?? [];
  const both = before && before[onward] * after[onward];
  setWeights(
    first,
    before && [0, 1].map((index) => (index === onward ? both : total(before) * total(after) - both)),
  );
  const condition = combineConditions(
    new Builder(first),
    shared === 0 ? "or" : "and",
    first.condition,
    copyBody(second, first, next),
    "or.cond",
  );
  if (condition.kind === "select") setWeights(condition, before);
  first.setOperand(0, condition);
}

function isPlainTest(value: Value): value is Instruction {
  return (
    isInstruction(value) &&
    (value instanceof BinaryOperator || ["icmp", "fcmp", "select", "trunc"].includes(value.kind))
  );
}

export function mergeWithPredecessorTest(second: Fork, scope: Scope): boolean {
  const { condition, parent: block } = second;
  if (
    !isPlainTest(condition) ||
    condition.parent !== block ||
    !condition.hasOneUse ||
    second.successors.includes(block)
  )
    return false;
  const candidates = block.predecessors.flatMap(({ terminator: first }) => {
    const shared = isFork(first) ? sharedSuccessor(first, second, scope) : undefined;
    return shared === undefined ? [] : [{ first: first as Fork, shared }];
  });
  if (
    candidates.length === 0 ||
    !isSafeToSpeculate(condition) ||
    !isCheapToCopy(second, candidates.length, scope)
  )
    return false;
  merge(candidates[0].first, second, candidates[0].shared);
  return true;
}
