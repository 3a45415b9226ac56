// Switches that have only two ways to go.
import type { BasicBlock } from "../../../ir/basic-block.ts";
import { constantInt } from "../../../ir/constants.ts";
import type { Switch } from "../../../ir/instructions/control.ts";
import type { IntegerPredicate } from "../../../ir/opcodes.ts";
import { scalarBits } from "../../../ir/types.ts";
import type { Value } from "../../../ir/value.ts";
import { copyMetadata } from "../../utils/access-metadata.ts";
import { Builder } from "../../../ir/builder.ts";
import { isDeadEnd, narrowTerminator, weightedBranch } from "../edges.ts";
import { total, weightsOf } from "../weights.ts";

/** The blocks that a switch can really go to. */
function destinations({ successors, defaultBlock }: Switch): BasicBlock[] {
  return [...new Set(isDeadEnd(defaultBlock) ? successors.slice(1) : successors)];
}

function branchOn(instruction: Switch, test: Value, whenTrue: BasicBlock, whenFalse: BasicBlock): true {
  const { successors } = instruction;
  const weights = weightsOf(instruction);
  const sums =
    weights &&
    [true, false].map((side) => total(weights.filter((_, edge) => (successors[edge] === whenTrue) === side)));
  const branch = weightedBranch(test, whenTrue, whenFalse, sums);
  copyMetadata(instruction, branch, ["unpredictable"]);
  narrowTerminator(instruction, branch, true);
  return true;
}

/** The cases of one of two destinations are a run of values. */
export function rangeToComparison(instruction: Switch): boolean {
  const { condition, cases, defaultBlock } = instruction;
  const blocks = destinations(instruction);
  const runs = (blocks.length === 2 ? blocks.filter((block) => block !== defaultBlock) : []).flatMap(
    (block) => {
      const values = cases
        .filter((own) => own.block === block)
        .map(({ value }) => value.value)
        .sort((a, b) => Number(a - b));
      return values[values.length - 1] - values[0] === BigInt(values.length - 1)
        ? [{ block, least: values[0], count: values.length }]
        : [];
    },
  );
  const run = runs.find(({ count }) => count === 1) ?? runs.at(0);
  if (!run) return false;
  const builder = new Builder(instruction);
  const { block, least, count } = run;
  const other = blocks.find((candidate) => candidate !== block)!;
  if (count === 1) return branchOn(instruction, builder.compare("eq", condition, least), block, other);
  if (count === 2 ** scalarBits(condition.type))
    return branchOn(instruction, constantInt(condition.context.i1, true), block, other);
  const offset = least ? builder.binary("add", condition, -least, `${condition.name}.off`) : condition;
  return branchOn(instruction, builder.compare("ult", offset, count, "switch"), block, other);
}

/** A switch on a three-way comparison that treats two outcomes alike. */
export function threeWayToComparison(instruction: Switch): boolean {
  const { condition, cases, defaultBlock } = instruction;
  const sign =
    condition.kind === "call" && condition.hasOneUse
      ? /^llvm\.([su])cmp$/.exec(condition.intrinsic ?? "")?.[1]
      : undefined;
  if (
    !sign ||
    condition.kind !== "call" ||
    cases.some(({ value }) => value.signedValue < -1n || value.signedValue > 1n)
  )
    return false;
  const blocks = [-1n, 0n, 1n].map(
    (outcome) => cases.find(({ value }) => value.signedValue === outcome)?.block ?? defaultBlock,
  );
  const odd = blocks.findIndex((block) => blocks.indexOf(block) === blocks.lastIndexOf(block));
  if (new Set(blocks).size !== 2 || cases.length + Number(!isDeadEnd(defaultBlock) || cases.length < 3) !== 3)
    return false;
  const predicate = [`${sign}lt`, "eq", `${sign}gt`][odd] as IntegerPredicate;
  const test = new Builder(instruction).compare(predicate, condition.operand(0), condition.operand(1));
  return branchOn(instruction, test, blocks[odd], blocks[(odd + 1) % 3]);
}
