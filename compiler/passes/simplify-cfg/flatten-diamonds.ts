// An `if` or `if`-`else` that only computes values for phis runs unconditionally, and the phis become selects.
import { isSafeToSpeculate } from "../../analysis/speculation.ts";
import { negation } from "../../analysis/values/conditions.ts";
import type { BasicBlock } from "../../ir/basic-block.ts";
import { debugRecordsOf } from "../../ir/debug-record.ts";
import type { Instruction } from "../../ir/instruction.ts";
import { Branch, type Phi } from "../../ir/instructions/control.ts";
import { BinaryOperator } from "../../ir/instructions/operations.ts";
import { isConstant, isInstruction, type Value } from "../../ir/value.ts";
import { simplifyInstruction } from "../instsimplify/simplify.ts";
import { Builder } from "../../ir/builder.ts";
import { dropGuardedFacts } from "../editing/merge-instructions.ts";
import { almostAlwaysTakes, bodyOf, isFork, jumpTarget, type Fork } from "./block-shapes.ts";
import { selectFor } from "./choices.ts";
import type { Scope } from "./rule.ts";

const maxPhis = 3;

/** The fork whose two ways, each through at most one block of its own, are the only ways into `join`. */
function forkAbove(join: BasicBlock, sources: readonly BasicBlock[]): Fork | undefined {
  const heads = sources.map((source) => (jumpTarget(source) ? source.singlePredecessor : source));
  const fork =
    sources[0] !== sources[1] && heads[0] === heads[1] && heads[0] !== join
      ? heads[0]?.terminator
      : undefined;
  return fork && isFork(fork) ? fork : undefined;
}

/** Collects the instructions of the arms that some values need, for as long as they are safe and cheap. */
class Speculation {
  readonly accepted = new Set<Value>();
  private readonly join: BasicBlock;
  private readonly scope: Scope;
  private budget: number;

  constructor(join: BasicBlock, fork: Fork, scope: Scope) {
    const { settings, costs } = scope;
    const isCostly = settings["speculate-unpredictables"] && fork.getMetadata("unpredictable");
    this.join = join;
    this.scope = scope;
    this.budget =
      settings["two-entry-phi-node-folding-threshold"] + (isCostly ? costs.mispredictionPenalty : 0);
  }

  admit(value: Value, depth = 0, isPaidFor = false): boolean {
    const { settings, costs } = this.scope;
    if (depth >= settings["max-speculation-depth"]) return false;
    if (!isInstruction(value) || this.accepted.has(value)) return true;
    if (value.parent === this.join) return false;
    if (jumpTarget(value.parent) !== this.join) return true;
    if (!isSafeToSpeculate(value)) return false;

    const testsOverflow = isOverflowBit(value);
    if (!isPaidFor) this.budget -= testsOverflow ? 1 : costs.of(value);
    const isAlone = settings["speculate-one-expensive-inst"] && this.accepted.size === 0 && depth === 0;
    if (
      (this.budget < 0 && !isAlone) ||
      !value.operands.every((operand) => this.admit(operand, depth + 1, testsOverflow))
    )
      return false;
    this.accepted.add(value);
    return true;
  }
}

/** With the branch gone, a test such as `x != 0 && overflows(x * y)` folds to little. */
function isOverflowBit(value: Instruction): boolean {
  if (value.kind !== "extractvalue" || value.indices[0] !== 1) return false;
  const { aggregate } = value;
  return (
    aggregate.kind === "call" &&
    aggregate.hasOneUse &&
    aggregate.intrinsic?.endsWith(".with.overflow") === true
  );
}

/** A chain of `&&` or `||` is better left for the rule that turns it into a switch. */
function continuesLogicalChain(phi: Phi, fork: Fork): boolean {
  const isLogical = (value: Value): boolean =>
    value instanceof BinaryOperator || (value.kind === "select" && value.operands.slice(1).some(isConstant));
  const { operands } = phi;
  const sharesNegation =
    operands.some((value) => negation(value)) &&
    operands.every((value) => negation(value) || value.kind === "int");
  return phi.type === phi.context.i1 && [...operands, fork.condition].some(isLogical) && !sharesNegation;
}

function hoistArm(arm: BasicBlock, fork: Fork): void {
  for (const instruction of arm) for (const record of instruction.debugRecords) record.erase();
  for (const instruction of bodyOf(arm)) {
    for (const record of debugRecordsOf(instruction)) record.erase();
    dropGuardedFacts(instruction);
    instruction.insertBefore(fork).debugLocation = fork.debugLocation;
  }
}

function flatten(join: BasicBlock, fork: Fork, arms: readonly BasicBlock[]): void {
  for (const arm of arms) hoistArm(arm, fork);
  const [whenTrue, whenFalse] = fork.successors.map((next) => (next === join ? fork.parent : next));
  for (const phi of join.phis) {
    const select = selectFor(fork, phi.valueFrom(whenTrue), phi.valueFrom(whenFalse));
    select.flags = phi.flags;
    select.takeName(phi);
    phi.replaceAndErase(select);
  }
  new Builder(fork).insert(new Branch(join));
  fork.erase();
}

export function flattenDiamond(join: BasicBlock, scope: Scope): boolean {
  const { first } = join.instructions;
  const fork =
    first?.kind === "phi" && first.operandCount === 2 ? forkAbove(join, first.incomingBlocks) : undefined;
  if (
    !fork ||
    fork.condition.kind === "int" ||
    (isInstruction(fork.condition) && fork.condition.parent === join)
  )
    return false;
  const { phis } = join;
  const arms = phis[0].incomingBlocks.filter((source) => source !== fork.parent);
  const isPredictable = fork.successors.some(
    (next, index) => (next === join || arms.length === 2) && almostAlwaysTakes(fork, index, scope),
  );
  if (isPredictable || phis.length > maxPhis) return false;

  const speculation = new Speculation(join, fork, scope);
  const isAffordable = phis.every((phi) => {
    const value = simplifyInstruction(phi);
    if (value) phi.replaceAndErase(value);
    return value ?? phi.operands.every((operand) => speculation.admit(operand));
  });
  const left = join.phis;
  const isEmptied = (arm: BasicBlock): boolean =>
    !arm.hasAddressTaken &&
    arm.instructions.size <= speculation.accepted.size + 1 &&
    bodyOf(arm).every((instruction) => speculation.accepted.has(instruction));
  if (!isAffordable || left.length === 0 || continuesLogicalChain(left[0], fork) || !arms.every(isEmptied))
    return left.length < phis.length;
  flatten(join, fork, arms);
  return true;
}
