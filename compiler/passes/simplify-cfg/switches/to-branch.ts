// Switches that have only two ways to go.
import type { BasicBlock } from "../../../ir/basic-block.ts";
import { constantInt } from "../../../ir/constants.ts";
import type { Switch } from "../../../ir/instructions/control.ts";
import type { IntegerPredicate } from "../../../ir/opcodes.ts";
import { scalarBits } from "../../../ir/types.ts";
import type { Value } from "../../../ir/value.ts";
import { copyMetadata } from "../../editing/access-metadata.ts";
import { Builder } from "../../../ir/builder.ts";
import { narrowTerminator, weightedBranch } from "../../editing/terminators.ts";
import { total, weightsOf } from "../../editing/weights.ts";
import { isDeadEnd } from "../block-shapes.ts";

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

interface Run {
  readonly block: BasicBlock;
  readonly least: bigint;
  readonly count: bigint;
}

/** The run that the cases for `block` make. If they wrap round, it is the run between their ends, which `other` gets. */
function runOf({ cases, condition }: Switch, block: BasicBlock, other: BasicBlock): Run | undefined {
  const values = cases
    .filter((own) => own.block === block)
    .map(({ value }) => value.value)
    .sort((a, b) => Number(a - b));
  const gaps = values.flatMap((value, index) => {
    const least = index > 0 ? values[index - 1] + 1n : value;
    return least < value ? [{ block: other, least, count: value - least }] : [];
  });
  if (gaps.length === 0) return { block, least: values[0], count: BigInt(values.length) };
  return gaps.length === 1 &&
    gaps[0].count + BigInt(values.length) === 1n << BigInt(scalarBits(condition.type))
    ? gaps[0]
    : undefined;
}

/** The cases of one of two destinations are a run of values. */
export function rangeToComparison(instruction: Switch): boolean {
  const { condition, defaultBlock } = instruction;
  const blocks = destinations(instruction);
  const otherThan = (block: BasicBlock): BasicBlock => blocks[blocks[0] === block ? 1 : 0];
  const listed = blocks.length === 2 ? blocks.filter((block) => block !== defaultBlock) : [];
  const runs = listed.flatMap((block) => runOf(instruction, block, otherThan(block)) ?? []);
  const run = runs.find(({ count }) => count === 1n) ?? runs.at(0);
  if (!run) return false;

  const builder = new Builder(instruction);
  const { block, least, count } = run;
  const branch = (test: Value): true => branchOn(instruction, test, block, otherThan(block));
  if (count === 1n) return branch(builder.compare("eq", condition, least));
  if (count >> BigInt(scalarBits(condition.type))) return branch(constantInt(condition.context.i1, true));
  const offset = least ? builder.binary("add", condition, -least, `${condition.name}.off`) : condition;
  return branch(builder.compare("ult", offset, count, "switch"));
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
