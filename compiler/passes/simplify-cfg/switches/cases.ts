// Cases that cannot occur, or that do the same.
import { appendTo, numberIn } from "../../../analysis/collections.ts";
import { uniquePredecessor } from "../../../analysis/control-flow.ts";
import { knownBitsOf } from "../../../analysis/values/bits-of.ts";
import { countOnes } from "../../../analysis/values/integers.ts";
import { queryAt } from "../../../analysis/values/query.ts";
import { signBitsOf } from "../../../analysis/values/sign-bits.ts";
import { choicesOf } from "../../../analysis/values/sources.ts";
import type { BasicBlock } from "../../../ir/basic-block.ts";
import { constantInt, isUndefOrPoison, type ConstantInt } from "../../../ir/constants.ts";
import { Unreachable, type Phi, type Switch } from "../../../ir/instructions/control.ts";
import type { IntegerType } from "../../../ir/types.ts";
import type { Value } from "../../../ir/value.ts";
import { removePredecessor } from "../../editing/blocks.ts";
import { removeCases } from "../../editing/switch-cases.ts";
import { setWeights, weightsOf } from "../../editing/weights.ts";
import { isDeadEnd, isOnlyTerminator, jumpTarget } from "../block-shapes.ts";

/** The old default's phis are not updated. */
function makeDefaultUnreachable(instruction: Switch): void {
  const { parent: block, defaultBlock } = instruction;
  const end = block.parent.addBlock(`${block.name}.unreachabledefault`, defaultBlock);
  end.append(new Unreachable(block.context));
  instruction.setSuccessor(0, end);
}

const choiceLimit = 16;

/** The constants that a few selects and phis choose among. An undefined input counts as any of the others. */
function listedValues(condition: Value): Set<bigint> | undefined {
  const choices = new Set([condition]);
  for (const choice of choices) {
    const inputs = choicesOf(choice);
    if (choices.size > choiceLimit || !(inputs || choice.kind === "int" || isUndefOrPoison(choice)))
      return undefined;
    for (const input of inputs ?? []) choices.add(input);
  }
  return new Set([...choices].flatMap((choice) => (choice.kind === "int" ? [choice.value] : [])));
}

export function removeImpossibleCases(instruction: Switch): boolean {
  const { condition, caseValues, defaultBlock } = instruction;
  const query = queryAt(instruction);
  const { zero, one, bits } = knownBitsOf(condition, query);
  const significant = bits - signBitsOf(condition, query) + 1;
  const listed = listedValues(condition);
  const isImpossible = ({ value, signedValue }: ConstantInt): boolean =>
    listed?.has(value) === false ||
    (value & zero) !== 0n ||
    (value & one) !== one ||
    BigInt.asIntN(significant, signedValue) !== signedValue;
  if (removeCases(instruction, caseValues.filter(isImpossible))) return true;

  const unknown = bits - countOnes(zero | one);
  const missing = listed?.size === caseValues.length ? 0 : 2 ** unknown - caseValues.length;
  if (isDeadEnd(defaultBlock) || missing > 1 || (missing === 1 && unknown < 2)) return false;
  if (missing === 0) removePredecessor(defaultBlock, instruction.parent);
  else {
    // Each bit is set in an even number of all the possible values, so they cancel out but for the missing one.
    const weights = weightsOf(instruction);
    instruction.addCase(
      constantInt(
        condition.type as IntegerType,
        caseValues.reduce((odd, { value }) => odd ^ value, 0n),
      ),
      defaultBlock,
    );
    if (weights) setWeights(instruction, [0n, ...weights.slice(1), weights[0]]);
  }
  makeDefaultUnreachable(instruction);
  return true;
}

/** The values that a block's phis take from each predecessor. */
function inputsBySource(block: BasicBlock): Map<BasicBlock, Value[]> {
  const inputs = new Map<BasicBlock, Value[]>();
  for (const { value, block: from } of block.phis.flatMap(({ incoming }) => incoming))
    appendTo(inputs, from, value);
  return inputs;
}

/** Empty arms that bring the same values to the same block become one. */
export function mergeEqualArms(instruction: Switch): boolean {
  const inputs = new Map<BasicBlock, Map<BasicBlock, Value[]>>();
  const numbers = new Map<Value, number>();
  const firsts = new Map<string, BasicBlock>();
  const twins = new Map<Value, BasicBlock>();
  for (const arm of new Set(instruction.successors)) {
    const join = isOnlyTerminator(arm) ? jumpTarget(arm) : undefined;
    if (!join || uniquePredecessor(arm) !== instruction.parent) continue;
    if (!inputs.has(join)) inputs.set(join, inputsBySource(join));
    const key = [join, ...(inputs.get(join)!.get(arm) ?? [])].map((value) => numberIn(numbers, value)).join();
    if (firsts.has(key)) twins.set(arm, firsts.get(key)!);
    else firsts.set(key, arm);
  }
  for (const use of instruction.operandUses) if (twins.has(use.value)) use.set(twins.get(use.value)!);
  return twins.size > 0;
}

/** Where a phi's input is the very value of the case that leads to it, the condition itself can be the input. */
export function forwardCondition(instruction: Switch): boolean {
  const { condition, parent: block, cases } = instruction;
  const throughArms = new Map<Phi, BasicBlock[]>();
  let changed = false;
  for (const { value, block: arm } of cases) {
    for (const phi of arm.phis) {
      if (phi.valueFrom(block) !== value || phi.incomingBlocks.filter((from) => from === block).length > 1)
        continue;
      phi.setValueFrom(block, condition);
      changed = true;
    }
    const join = arm.singlePredecessor && isOnlyTerminator(arm) ? jumpTarget(arm) : undefined;
    const phi = join?.phis.find((candidate) => candidate.valueFrom(arm) === value);
    if (phi) appendTo(throughArms, phi, arm);
  }
  for (const [phi, arms] of throughArms) {
    // It pays only if arms become equal.
    if (arms.length < 2 && !phi.operands.includes(condition)) continue;
    for (const arm of arms) phi.setValueFrom(arm, condition);
    changed = true;
  }
  return changed;
}
