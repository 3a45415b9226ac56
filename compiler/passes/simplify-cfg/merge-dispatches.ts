// Successive comparisons of one value with constants.
import { countsOf } from "../../analysis/collections.ts";
import type { BasicBlock } from "../../ir/basic-block.ts";
import { constantInt, type Constant } from "../../ir/constants.ts";
import type { Instruction } from "../../ir/instruction.ts";
import { Branch } from "../../ir/instructions/control.ts";
import { copyIncoming } from "../editing/blocks.ts";
import { canSplitEdge, splitPredecessors } from "../editing/split-edges.ts";
import { removeCases, sift } from "../editing/switch-cases.ts";
import { narrowTerminator, replaceTerminator } from "../editing/terminators.ts";
import { setWeights, total, weightsOf } from "../editing/weights.ts";
import { disagreeingSuccessors, hasPhis, jumpTarget } from "./block-shapes.ts";
import { addEndlessLoop } from "./branch-pairs.ts";
import { dispatchOf, newSwitch, subjectOf, switchable, type Case, type Dispatch } from "./dispatch.ts";

/** The only predecessor has told the subject's value, or some values that it does not have. */
export function narrowByPredecessor(terminator: Instruction): boolean {
  const block = terminator.parent;
  const earlier = block.singlePredecessor?.terminator;
  const subject = earlier && subjectOf(terminator);
  if (!subject || subjectOf(earlier) !== subject) return false;
  const [before, own] = [dispatchOf(earlier), dispatchOf(terminator)];
  if (before.otherwise !== block) {
    const { value } = before.cases.find((known) => known.block === block)!;
    narrowTerminator(
      terminator,
      new Branch(own.cases.find((candidate) => candidate.value === value)?.block ?? own.otherwise),
    );
    return true;
  }
  const excluded = new Set(before.cases.map(({ value }) => value));
  if (terminator.kind === "switch")
    return removeCases(terminator, terminator.caseValues.filter((value) => excluded.has(value)).reverse());
  if (excluded.has(own.cases[0].value)) narrowTerminator(terminator, new Branch(own.otherwise));
  return excluded.has(own.cases[0].value);
}

/** The one dispatch that does what `first` does, followed in `block` by `second`. */
function composed(first: Dispatch, second: Dispatch, block: BasicBlock): Omit<Dispatch, "isWeighted"> {
  const { kept } = sift(first.cases, (own) => own.block === block);
  const entering = new Map(
    first.cases.filter((own) => own.block === block).map(({ value, weight }) => [value, weight]),
  );
  if (first.otherwise !== block) {
    const matched = second.cases
      .filter(({ value }) => entering.has(value))
      .map((own) => ({ ...own, weight: entering.get(own.value)! }));
    for (const { value } of matched) entering.delete(value);
    const rest = [...entering]
      .map(([value, weight]) => ({ value, weight, block: second.otherwise }))
      .sort((a, b) => Number(a.value.value - b.value.value));
    return { ...first, cases: [...kept, ...matched, ...rest] };
  }
  const taken = new Set(kept.map(({ value }) => value));
  const added = second.cases.filter((own) => !taken.has(own.value) && own.block !== second.otherwise);
  const reaching = first.otherwiseWeight + total([...entering.values()]);
  const share = second.otherwiseWeight + total(added.map(({ weight }) => weight));
  const scaled = (cases: Case[], factor: bigint): Case[] =>
    cases.map((own) => ({ ...own, weight: own.weight * factor }));
  return {
    ...second,
    cases: [...scaled(kept, share), ...scaled(added, reaching)],
    otherwiseWeight: reaching * second.otherwiseWeight,
  };
}

function absorb(earlier: Instruction, later: Instruction): void {
  const [head, block] = [earlier.parent, later.parent];
  const [first, second] = [dispatchOf(earlier), dispatchOf(later)];
  const { subject, cases, otherwise, otherwiseWeight } = composed(first, second, block);
  const merged = newSwitch(switchable(subject, earlier), otherwise, cases);
  if (first.isWeighted || second.isWeighted)
    setWeights(merged, [otherwiseWeight, ...cases.map(({ weight }) => weight)]);

  const existing = countsOf(earlier.successors);
  for (const next of merged.successors) {
    const left = existing.get(next) ?? 0;
    if (left === 0) copyIncoming(next, head, block);
    else existing.set(next, left - 1);
  }
  for (const record of later.debugRecords) record.clone().insertBefore(earlier);
  if (merged.successors.includes(block)) merged.replaceUsesOf(block, addEndlessLoop(block));
  replaceTerminator(earlier, merged);
}

/** A block that only compares the subject becomes part of each predecessor that compares it too. */
export function mergeIntoPredecessorDispatches(terminator: Instruction): boolean {
  const block = terminator.parent;
  const { first, size } = block.instructions;
  const isBare = size === 1 || (size === 2 && terminator.kind === "br" && first === terminator.operand(0));
  const subject = isBare ? subjectOf(terminator) : undefined;
  let changed = false;
  for (const from of subject ? [...new Set(block.predecessors)].reverse() : []) {
    if (from === block || subjectOf(from.terminator) !== subject || subjectOf(terminator) !== subject)
      continue;
    const disputed = disagreeingSuccessors(block, from);
    if (!disputed.every((next) => canSplitEdge(block, next))) break;
    for (const next of disputed) splitPredecessors(next, [block], ".fold.split");
    absorb(from.terminator, terminator);
    changed = true;
  }
  return changed;
}

/** A block under a switch that only compares the same value for a phi, as is left of `a == 1 || a == 2 || a == 3`. */
export function foldComparisonUnderSwitch({ parent: block }: Branch): boolean {
  const test = block.instructions.first;
  const above = block.instructions.size === 2 ? block.singlePredecessor?.terminator : undefined;
  if (test?.kind !== "icmp" || above?.kind !== "switch" || above.condition !== test.left || !test.hasOneUse)
    return false;
  const { right: value, predicate, type } = test;
  if (value.kind !== "int" || (predicate !== "eq" && predicate !== "ne")) return false;
  const outcome = (isEqual: boolean): Constant => constantInt(type, isEqual === (predicate === "eq"));

  if (above.defaultBlock === block && !above.caseValues.includes(value)) {
    const join = jumpTarget(block)!;
    const [phi] = join.phis;
    if (!hasPhis(join) || join.phis.length > 1 || test.users[0] !== phi) return false;
    const edge = block.parent.addBlock("switch.edge", block);
    edge.append(new Branch(join)).debugLocation = above.debugLocation;
    phi.addIncoming(outcome(true), edge);
    const weights = weightsOf(above);
    above.addCase(value, edge);
    if (weights) setWeights(above, [(weights[0] + 1n) / 2n, ...weights.slice(1), (weights[0] + 1n) / 2n]);
  }
  test.replaceAndErase(outcome(above.blockFor(value) === block));
  return true;
}
