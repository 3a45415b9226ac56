// A conditional branch that follows another.
import { intrinsicOf, mayHaveSideEffects } from "../../analysis/effects.ts";
import { entryCondition } from "../../analysis/values/conditions.ts";
import { impliedValue } from "../../analysis/values/implied.ts";
import { queryAt } from "../../analysis/values/query.ts";
import type { BasicBlock } from "../../ir/basic-block.ts";
import { allOnes, constantInt } from "../../ir/constants.ts";
import { Branch } from "../../ir/instructions/control.ts";
import { BinaryOperator } from "../../ir/instructions/operations.ts";
import type { Value } from "../../ir/value.ts";
import { copyIncoming, removePredecessor } from "../editing/blocks.ts";
import { Builder } from "../../ir/builder.ts";
import { eraseDeadInstructions } from "../editing/dead-code.ts";
import { setWeights, total, weightsOfAny } from "../editing/weights.ts";
import {
  almostAlwaysTakes,
  endsInDeoptimization,
  hasPhis,
  isFork,
  isOnlyTerminator,
  type Fork,
} from "./block-shapes.ts";
import { combineConditions } from "./choices.ts";
import type { Scope } from "./rule.ts";

const maxSelects = 3;

export function addEndlessLoop({ parent: fn }: BasicBlock): BasicBlock {
  const loop = fn.addBlock("infloop");
  loop.append(new Branch(loop));
  return loop;
}

/** The branch that leads here has settled this one's condition. */
export function foldImpliedCondition(fork: Fork): boolean {
  const { condition } = fork;
  const query = queryAt(fork);
  const known = entryCondition(query);
  const outcome = known && impliedValue(known, condition, query);
  if (outcome === undefined) return false;
  fork.setOperand(0, constantInt(condition.type, outcome));
  eraseDeadInstructions([condition]);
  return true;
}

function isWidenable(condition: Value): boolean {
  const terms = condition.kind === "and" && condition.hasOneUse ? condition.operands : [condition];
  return terms.some(
    (term) => intrinsicOf(term) === "llvm.experimental.widenable.condition" && term.hasOneUse,
  );
}

/** A widenable branch may fail at will, so a later deoptimisation with nothing in between can use its exit. */
function shareDeoptimization(first: Fork, second: Fork): boolean {
  const [passed, exit] = first.successors;
  const block = second.parent;
  if (
    !isWidenable(first.condition) ||
    passed !== block ||
    !block.singlePredecessor ||
    hasPhis(exit) ||
    exit.successors.length > 0
  )
    return false;
  const index = second.successors.findLastIndex((next) => next !== exit && endsInDeoptimization(next));
  if (index < 0 || [...block].some(mayHaveSideEffects)) return false;
  removePredecessor(second.successors[index], block);
  second.setSuccessor(index, exit);
  return true;
}

/** `second` is alone in its block, and both can go to one place: `first` then makes both tests. */
function absorbBareFork(first: Fork, second: Fork, scope: Scope): boolean {
  const [head, block] = [first.parent, second.parent];
  const own = first.successors.findIndex((next) => second.successors.includes(next));
  if (
    own < 0 ||
    first.successors[own] === block ||
    !isOnlyTerminator(block) ||
    almostAlwaysTakes(first, own, scope)
  )
    return false;
  const common = first.successors[own];
  const other = second.successors.indexOf(common);
  if (common.phis.length > maxSelects || second.successors[1 - other] === common) return false;

  const builder = new Builder(first);
  const reaches = ({ condition }: Fork, index: number): Value =>
    index === 0
      ? condition
      : builder.insert(
          new BinaryOperator("xor", condition, allOnes(condition.type)),
          `${condition.name}.not`,
        );
  const [before, after] = weightsOfAny(first, second) ?? [];
  const odds = before && [before[own], before[1 - own]];
  const direct = reaches(first, own);
  const either = combineConditions(builder, "or", direct, reaches(second, other), "brmerge");
  const onward =
    second.successors[1 - other] === block ? addEndlessLoop(block) : second.successors[1 - other];
  [either, common, onward].forEach((operand, index) => first.setOperand(index, operand));
  const neither = before && before[1 - own] * after[1 - other];
  setWeights(first, before && [total(before) * total(after) - neither, neither]);
  if (either.kind === "select") setWeights(either, odds);

  copyIncoming(onward, head, block);
  for (const phi of common.phis) {
    const [early, late] = [phi.valueFrom(head), phi.valueFrom(block)];
    const value = early === late ? early : builder.select(direct, early, late, `${early.name}.mux`);
    if (value !== early && value.kind === "select") setWeights(value, odds);
    phi.setValueFrom(head, value);
  }
  return true;
}

export function mergeWithEarlierFork(second: Fork, scope: Scope): boolean {
  return second.parent.predecessors.some(
    ({ terminator: first }) =>
      first !== second &&
      isFork(first) &&
      (shareDeoptimization(first, second) || absorbBareFork(first, second, scope)),
  );
}

/** `a ? (b ? X : Y) : (b ? Y : X)` is a branch on `a ^ b`. */
export function mergeMirroredForks(outer: Fork): boolean {
  const block = outer.parent;
  const [left, right] = outer.successors.map(({ terminator }) => terminator);
  if (!isFork(left) || !isFork(right) || left.condition !== right.condition) return false;
  const [same, different] = left.successors;
  const inner = [left.parent, right.parent];
  if (
    right.successors[0] !== different ||
    right.successors[1] !== same ||
    !inner.every(isOnlyTerminator) ||
    inner.includes(block)
  )
    return false;
  if ([same, different].some((next) => hasPhis(next) || next === block || inner.includes(next))) return false;

  const [top, first, second] = weightsOfAny(outer, left, right) ?? [];
  const condition = new Builder(outer).binary("xor", outer.condition, left.condition);
  [condition, different, same].forEach((operand, index) => outer.setOperand(index, operand));
  setWeights(outer, top && [top[0] * first[1] + top[1] * second[0], top[0] * first[0] + top[1] * second[1]]);
  return true;
}
