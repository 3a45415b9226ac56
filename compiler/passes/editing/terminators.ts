// Putting one terminator in the place of another.
import { countsOf } from "../../analysis/collections.ts";
import type { BasicBlock } from "../../ir/basic-block.ts";
import { Builder } from "../../ir/builder.ts";
import type { Context } from "../../ir/context.ts";
import type { Instruction } from "../../ir/instruction.ts";
import { Branch, Unreachable } from "../../ir/instructions/control.ts";
import type { Value } from "../../ir/value.ts";
import { removePredecessor } from "./blocks.ts";
import { eraseDeadInstructions } from "./dead-code.ts";
import { setWeights, type Weights } from "./weights.ts";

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

function removeLostEdges(old: Instruction, replacement: Instruction, keepTrivialPhis: boolean): void {
  const kept = countsOf(replacement.successors);
  for (const successor of old.successors) {
    const left = kept.get(successor) ?? 0;
    if (left > 0) kept.set(successor, left - 1);
    else removePredecessor(successor, old.parent, keepTrivialPhis);
  }
}

/** Replaces a terminator with one that has some of its edges, and tells the phis of those that are lost. */
export function narrowTerminator<Replacement extends Instruction>(
  old: Instruction,
  replacement: Replacement,
  keepTrivialPhis = false,
): Replacement {
  removeLostEdges(old, replacement, keepTrivialPhis);
  return replaceTerminator(old, replacement);
}

/** Leaves a terminator one of its edges, or none. Its condition stays, even if that is then unused. */
export function reduceToJump(old: Instruction, target: BasicBlock | undefined): void {
  const replacement = jumpOrEnd(target, old.context);
  removeLostEdges(old, replacement, false);
  new Builder(old).insert(replacement);
  old.erase();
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

export function jumpOrEnd(target: BasicBlock | undefined, context: Context): Branch | Unreachable {
  return target ? new Branch(target) : new Unreachable(context);
}
