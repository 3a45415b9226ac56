// Taking cases out of a switch, with its phis and weights kept right.
import type { BasicBlock } from "../../ir/basic-block.ts";
import type { ConstantInt } from "../../ir/constants.ts";
import type { Switch } from "../../ir/instructions/control.ts";
import { removePredecessor } from "./blocks.ts";
import { setWeights, weightsOf } from "./weights.ts";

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

export function removeCasesTo(instruction: Switch, isChosen: (target: BasicBlock) => boolean): boolean {
  const { removed } = sift(instruction.cases, ({ block }) => isChosen(block));
  return removeCases(
    instruction,
    removed.map(({ value }) => value),
  );
}
