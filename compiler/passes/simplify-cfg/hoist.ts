// Moves what all the successors of a block start with up into the block.
import { uniquePredecessor } from "../../analysis/control-flow.ts";
import {
  alwaysContinues,
  intrinsicOf,
  mayHaveSideEffects,
  mayReadMemory,
  mayWriteMemory,
} from "../../analysis/effects.ts";
import { isSafeToSpeculate } from "../../analysis/speculation.ts";
import { isCommutative, operatorOf } from "../../analysis/values/term.ts";
import type { BasicBlock } from "../../ir/basic-block.ts";
import type { DebugRecord } from "../../ir/debug-record.ts";
import type { Instruction } from "../../ir/instruction.ts";
import type { Phi } from "../../ir/instructions/control.ts";
import { swappedPredicate } from "../../ir/opcodes.ts";
import { isInstruction, type Value } from "../../ir/value.ts";
import { Builder } from "../../ir/builder.ts";
import { copyIncoming } from "../editing/blocks.ts";
import { eraseDeadInstructions } from "../editing/dead-code.ts";
import { isSameComputation, isSameOperation, mergeInto } from "../editing/merge-instructions.ts";
import { hasPhis, isDeadEnd, isFork, type Fork } from "./block-shapes.ts";
import { selectFor } from "./choices.ts";
import type { Scope } from "./rule.ts";
import { refusesMerging } from "./merge-limits.ts";
import { leadsToUndefinedBehaviour } from "./undefined-edges.ts";

function computeTheSame(a: Instruction, b: Instruction): boolean {
  if (isSameComputation(a, b)) return true;
  if (a.kind !== b.kind || a.operandCount < 2 || a.operandCount !== b.operandCount) return false;
  if (!a.operands.every((operand, index) => operand === b.operand(index < 2 ? 1 - index : index)))
    return false;
  if ("predicate" in a && "predicate" in b) return a.predicate === swappedPredicate(b.predicate);
  return isCommutative(operatorOf(a)) && isSameOperation(a, b);
}

/** What the instructions that were left behind do, and so what may pass them. */
class Obstacles {
  private reads = false;
  private acts = false;
  private mayStop = false;

  add(instruction: Instruction): void {
    this.reads ||= mayReadMemory(instruction);
    this.acts ||= mayHaveSideEffects(instruction) || instruction.kind === "alloca";
    this.mayStop ||= !alwaysContinues(instruction);
  }

  allow(instruction: Instruction): boolean {
    if (refusesMerging(instruction) || intrinsicOf(instruction) === "llvm.experimental.deoptimize")
      return false;
    if (this.reads && mayWriteMemory(instruction)) return false;
    if (
      this.acts &&
      (mayReadMemory(instruction) || mayHaveSideEffects(instruction) || instruction.kind === "alloca")
    )
      return false;
    if (this.mayStop && !isSafeToSpeculate(instruction)) return false;
    return !instruction.operands.some(
      (operand) => isInstruction(operand) && operand.parent === instruction.parent,
    );
  }
}

function sayTheSame(a: DebugRecord, b: DebugRecord | undefined): boolean {
  if (b?.kind !== a.kind || a.variable !== b.variable || a.expression !== b.expression) return false;
  const others = b.values;
  return a.values.every((value, index) => value === others[index]);
}

/** Debug records that every successor has at the same place hold before the branch too. */
function hoistRecords(row: readonly Instruction[], point: Instruction): void {
  const lists = row.map(({ debugRecords }) => debugRecords);
  lists[0].forEach((record, index) => {
    if (lists.every((list) => sayTheSame(record, list.at(index))))
      for (const list of lists) list[index].insertBefore(point);
  });
}

function hoistRow([kept, ...others]: readonly Instruction[], point: Instruction): void {
  kept.insertBefore(point);
  for (const other of others) {
    mergeInto(kept, other, true);
    other.replaceAndErase(kept);
  }
}

function selectInputs(phis: readonly Phi[], fork: Fork, builder: Builder): void {
  const arms = fork.successors;
  const selects: Instruction[] = [];
  for (const phi of phis) {
    const [whenTrue, whenFalse] = arms.map((arm) => phi.valueFrom(arm));
    const existing = selects.find((made) => made.operand(1) === whenTrue && made.operand(2) === whenFalse);
    const select =
      existing ?? selectFor(fork, whenTrue, whenFalse, `${whenTrue.name}.${whenFalse.name}`, builder);
    select.flags = phi.flags & (existing?.flags ?? phi.flags);
    selects.push(select);
    for (const arm of arms) phi.setValueFrom(arm, select);
  }
}

/** The successors are empty and end alike, so their terminator replaces the branch. Phis that differ get selects. */
function hoistTerminator(row: readonly Instruction[], branch: Instruction): boolean {
  const [model] = row;
  const arms = row.map(({ parent }) => parent);
  const inputs = (phi: Phi): Value[] => arms.map((arm) => phi.valueFrom(arm));
  const differing = [...new Set(model.successors)]
    .flatMap(({ phis }) => phis)
    .filter((phi) => new Set(inputs(phi)).size > 1);
  const isSelectable = (phi: Phi): boolean =>
    inputs(phi).every(
      (value) => !row.includes(value as Instruction) && !leadsToUndefinedBehaviour(value, phi),
    );
  if (model.kind === "callbr" || refusesMerging(model) || !differing.every(isSelectable)) return false;
  if (!isFork(branch) && (differing.length > 0 || model.kind === "invoke")) return false;

  const hoisted = model.clone().insertBefore(branch);
  hoisted.takeName(model);
  for (const old of row) {
    if (old !== model) mergeInto(hoisted, old, true);
    old.replaceAllUsesWith(hoisted);
  }
  if (isFork(branch)) selectInputs(differing, branch, new Builder(hoisted));
  for (const next of model.successors) copyIncoming(next, branch.parent, arms[0]);
  const condition = branch.operand(0);
  branch.erase();
  eraseDeadInstructions([condition]);
  return true;
}

function areAlike(first: BasicBlock, other: BasicBlock): boolean {
  if (
    first.instructions.size !== other.instructions.size ||
    !isSameComputation(first.terminator, other.terminator)
  )
    return false;
  const others = [...other];
  return [...first].every((instruction, index) => computeTheSame(instruction, others[index]));
}

export function hoistCommonCode(branch: Instruction, { settings, costs }: Scope): boolean {
  const successors = [...new Set(branch.successors)];
  if (
    !settings["simplifycfg-hoist-common"] ||
    successors.some((next) => !uniquePredecessor(next) || next.hasAddressTaken || hasPhis(next))
  )
    return false;
  // Unless hoisting is asked for, it must empty the successors, and so add nothing to any path.
  if (!settings["hoist-common-insts"] && !successors.slice(1).every((next) => areAlike(successors[0], next)))
    return false;
  const arms = successors.length > 2 ? successors.filter((next) => !isDeadEnd(next)) : successors;
  if (arms.length < 2) return false;

  const obstacles = arms.map(() => new Obstacles());
  let [changed, skipped] = [false, 0];
  for (let row = arms.map(({ firstNonPhi }) => firstNonPhi); ;) {
    hoistRecords(row, branch);
    const isUniform = row.slice(1).every((other) => computeTheSame(row[0], other));
    if (row.some(({ isTerminator }) => isTerminator))
      return (isUniform && skipped === 0 && hoistTerminator(row, branch)) || changed;
    const following = row.map(({ next }) => next!);

    // A `musttail` call can only go where its `ret` follows.
    const leavesItsReturn = skipped > 0 && row[0].kind === "call" && row[0].tail === "musttail";
    if (
      isUniform &&
      !leavesItsReturn &&
      row.every((instruction, arm) => obstacles[arm].allow(instruction) && !costs.fusesWithUser(instruction))
    ) {
      hoistRow(row, branch);
      changed = true;
    } else if (skipped++ >= settings["simplifycfg-hoist-common-skip-limit"]) return changed;
    else row.forEach((instruction, arm) => obstacles[arm].add(instruction));
    row = following;
  }
}
