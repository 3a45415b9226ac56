// Changes a function to say what the solver has found.
import { isCall } from "../../analysis/effects.ts";
import { checkedArithmetic } from "../../analysis/values/bits-of.ts";
import type { BasicBlock } from "../../ir/basic-block.ts";
import type { IrFunction } from "../../ir/function.ts";
import { Unreachable, type Switch } from "../../ir/instructions/control.ts";
import type { Value } from "../../ir/value.ts";
import { changeToUnreachable, removePredecessor } from "../editing/blocks.ts";
import { isRemovableIfUnused } from "../editing/dead-code.ts";
import { removeCasesTo } from "../editing/switch-cases.ts";
import { reduceToJump } from "../editing/terminators.ts";
import { replacementFor } from "./facts.ts";
import type { Solver } from "./solver.ts";
import { strengthen } from "./strengthen.ts";

/** The result of such a call is used in a way that no operand shows. */
export function mustKeepResult(value: Value): boolean {
  return (
    isCall(value) &&
    ((value.tail === "musttail" && !isRemovableIfUnused(value)) ||
      value.bundle("clang.arc.attachedcall") !== undefined)
  );
}

export function replaceWithConstant(value: Value, solver: Solver): boolean {
  // As in LLVM, the results of checked arithmetic are replaced where they are extracted.
  const isKept =
    mustKeepResult(value) || value.type.kind === "token" || checkedArithmetic(value) !== undefined;
  const constant = isKept ? undefined : replacementFor(solver.factOf(value), value.type);
  if (constant) value.replaceAllUsesWith(constant);
  return constant !== undefined;
}

function rewriteValues(block: BasicBlock, solver: Solver): void {
  for (const instruction of block) {
    if (instruction.type.kind === "void") continue;
    if (!replaceWithConstant(instruction, solver)) strengthen(instruction, solver);
    else if (isRemovableIfUnused(instruction) || instruction.kind === "load") instruction.erase();
  }
}

function pruneCases(
  choice: Switch,
  live: ReadonlySet<BasicBlock>,
  deadEnd: (next: BasicBlock) => BasicBlock,
): void {
  const { parent, defaultBlock } = choice;
  if (!live.has(defaultBlock)) {
    removePredecessor(defaultBlock, parent);
    choice.setSuccessor(0, deadEnd(defaultBlock));
  }
  removeCasesTo(choice, (block) => !live.has(block));
}

/** Replaces constants, strengthens instructions, and removes the edges and blocks that are never taken. */
export function rewriteFunction(fn: IrFunction, solver: Solver): void {
  const blocks = [...fn.blocks];
  const dead = blocks.filter((block) => !solver.liveBlocks.has(block));
  for (const block of blocks) if (solver.liveBlocks.has(block)) rewriteValues(block, solver);
  for (const block of dead) changeToUnreachable(block.firstNonPhi);

  let deadEnd: BasicBlock | undefined;
  const sharedDeadEnd = (next: BasicBlock): BasicBlock =>
    (deadEnd ??= fn.addBlock("default.unreachable", next).append(new Unreachable(fn.context)).parent);
  for (const block of blocks) {
    const { terminator } = block;
    const live = solver.liveSuccessors(block);
    if (terminator.successors.every((successor) => live.has(successor))) continue;
    if (terminator.kind === "switch" && live.size > 1) pruneCases(terminator, live, sharedDeadEnd);
    else reduceToJump(terminator, [...live][0]);
  }
  for (const block of dead) if (!block.isEntry && !block.address?.hasUses) block.erase();
}
