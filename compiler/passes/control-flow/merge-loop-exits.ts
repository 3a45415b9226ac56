// Where a loop has one exit block, two tests in a row that lead there become one, so that it has fewer ways out.
import { initialValues } from "../../../support/options.ts";
import { dominatorsOf, loopsOf } from "../../analysis/control-flow.ts";
import { mayReadMemory } from "../../analysis/effects.ts";
import type { Loop } from "../../analysis/loop-forest.ts";
import { isSafeToSpeculate } from "../../analysis/speculation.ts";
import type { BasicBlock } from "../../ir/basic-block.ts";
import type { IrFunction } from "../../ir/function.ts";
import type { Instruction } from "../../ir/instruction.ts";
import { isInstruction } from "../../ir/value.ts";
import { CostModel } from "../../targets/costs.ts";
import type { TargetInfo } from "../../targets/target-info.ts";
import { bodyOf, isFork } from "../simplify-cfg/block-shapes.ts";
import { mergeWithPredecessorTest } from "../simplify-cfg/common-destination.ts";
import { simplifyCfgOptions, simplifyCfgParameters } from "../simplify-cfg/passes.ts";
import { eraseDeadBlocks } from "../editing/blocks.ts";
import { dropGuardedFacts } from "../editing/merge-instructions.ts";

function hoistIfInvariant(instruction: Instruction, loop: Loop<BasicBlock>): boolean {
  const varies = instruction.operands.some(
    (operand) => isInstruction(operand) && loop.contains(operand.parent),
  );
  const isMovable = !varies && isSafeToSpeculate(instruction) && !mayReadMemory(instruction);
  const preheader = isMovable && loop.preheader();
  if (!preheader) return false;
  dropGuardedFacts(instruction.insertBefore(preheader.terminator));
  return true;
}

export function mergeLoopExits(fn: IrFunction, target: TargetInfo): void {
  const settings = initialValues({ ...simplifyCfgOptions, ...simplifyCfgParameters });
  const scope = { settings, target, costs: new CostModel(target, fn), loopHeaders: new Set<BasicBlock>() };
  const loops = loopsOf(dominatorsOf(fn));
  for (const loop of loops.innerToOuter()) {
    for (const block of loop.exitBlocks().length === 1 ? loop.exitingBlocks() : []) {
      const { terminator: fork, singlePredecessor: above } = block;
      if (!above || !isFork(fork) || !("predicate" in fork.condition) || fork.condition.parent !== block)
        continue;
      const isBare = bodyOf(block).every(
        (instruction) => instruction === fork.condition || hoistIfInvariant(instruction, loop),
      );
      if (!isBare || !mergeWithPredecessorTest(fork, scope)) continue;
      eraseDeadBlocks([block]);
      loops.noteEdgesFrom(above);
    }
  }
}
