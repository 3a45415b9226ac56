// Small improvements to IR on its way to the translator.
import { dominatorsOf, loopsOf, postOrder, blockOfUse } from "../../../analysis/control-flow.ts";
import { mayHaveSideEffects, mayReadMemory } from "../../../analysis/effects.ts";
import { isNullValue } from "../../../ir/constants.ts";
import type { IrFunction } from "../../../ir/function.ts";
import type { Instruction } from "../../../ir/instruction.ts";
import { Cast } from "../../../ir/instructions/operations.ts";

/** An address with no offset becomes a cast, which needs no instruction. */
export function dropEmptyOffsets(fn: IrFunction): void {
  for (const address of fn.instructions) {
    if (
      address.kind !== "getelementptr" ||
      address.type !== address.pointer.type ||
      !address.indices.every(isNullValue)
    )
      continue;
    const cast = new Cast("bitcast", address.pointer, address.type).insertBefore(address);
    cast.setName(address.name);
    cast.debugLocation = address.debugLocation;
    address.replaceAndErase(cast);
  }
}

function canSink(instruction: Instruction): boolean {
  if (
    instruction.isTerminator ||
    instruction.kind === "phi" ||
    instruction.kind === "alloca" ||
    mayHaveSideEffects(instruction)
  )
    return false;
  if (instruction.kind === "call" && instruction.hasAttribute("convergent")) return false;
  return !mayReadMemory(instruction) || instruction.getMetadata("invariant.load") !== undefined;
}

/** Moves each pure instruction down to the block that dominates its uses, but not into a loop. */
export function sink(fn: IrFunction): void {
  const dominators = dominatorsOf(fn);
  const loops = loopsOf(dominators);
  for (const block of postOrder(fn)
    .filter(({ successors }) => successors.length > 1)
    .reverse()) {
    for (const instruction of block.instructions.reversed()) {
      if (!instruction.hasUses || !canSink(instruction)) continue;
      let target = instruction.uses
        .map(blockOfUse)
        .reduce((common, user) => dominators.nearestCommonDominator(common, user) ?? block);
      while (target !== block && loops.loopOf(target) !== loops.loopOf(block))
        target = dominators.immediateDominator(target) ?? block;
      if (target !== block && dominators.dominates(block, target))
        instruction.insertBefore(target.firstNonPhi);
    }
  }
}
