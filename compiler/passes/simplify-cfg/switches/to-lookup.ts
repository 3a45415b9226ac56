// A switch that chooses constants becomes a range check and a look into a table.
import { uniquePredecessor } from "../../../analysis/control-flow.ts";
import { greater } from "../../../analysis/values/integers.ts";
import { queryAt } from "../../../analysis/values/query.ts";
import { rangeOf } from "../../../analysis/values/range-of.ts";
import type { BasicBlock } from "../../../ir/basic-block.ts";
import { constantInt, poison, type Constant } from "../../../ir/constants.ts";
import { foldIntegerCompare } from "../../../ir/fold/comparisons.ts";
import { Branch, type Phi, type Switch } from "../../../ir/instructions/control.ts";
import { Flag } from "../../../ir/opcodes.ts";
import { nextPowerOfTwo } from "../../../ir/sizes.ts";
import { scalarBits, type Type } from "../../../ir/types.ts";
import { isConstant, isConstantData, type Value } from "../../../ir/value.ts";
import { copyIncoming, removePredecessor } from "../../editing/blocks.ts";
import { Builder } from "../../../ir/builder.ts";
import { weightedBranch } from "../../editing/terminators.ts";
import { total, weightsOf } from "../../editing/weights.ts";
import { isDeadEnd } from "../block-shapes.ts";
import type { Scope } from "../rule.ts";
import { boundsOf, fitsRegister, isDense } from "./density.ts";
import { resultsOf, type Results } from "./results.ts";
import { packsInRegister, tableFor, type Table } from "./tables.ts";

interface Plan {
  /** The case value of the first entry. */
  readonly base: bigint;
  readonly size: number;
  readonly checksRange: boolean;
  /** Some values within the range go to a default that the table cannot stand for. */
  readonly checksHoles: boolean;
}

const leastCases = 3;

function isTableElement(type: Type, { module }: Switch, { costs }: Scope): boolean {
  const isWholeBytes = type.kind === "integer" && type.bits >= 8 && Number.isInteger(Math.log2(type.bits));
  return costs.isLegal(type) || (isWholeBytes && fitsRegister(type.bits, module.dataLayout));
}

function planLookup(instruction: Switch, { phis, otherwise }: Results, scope: Scope): Plan | undefined {
  const { condition, caseValues } = instruction;
  const layout = instruction.module.dataLayout;
  const allPack = (size: bigint): boolean => phis.every(({ type }) => packsInRegister(type, size, layout));
  const { least, greatest } = boundsOf(caseValues.map(({ signedValue }) => signedValue));
  // Starting at zero saves a subtraction.
  const base = least > 0n && otherwise && allPack(greatest + 1n) ? 0n : least;
  let size = greatest - base + 1n;
  let hasDefault = !isDeadEnd(instruction.defaultBlock);
  const checksHoles = caseValues.length < size && !otherwise && hasDefault;
  if (checksHoles && (caseValues.length <= leastCases || !fitsRegister(size, layout))) return undefined;
  if (
    !allPack(size) &&
    !(isDense(caseValues.length, size) && phis.every(({ type }) => isTableElement(type, instruction, scope)))
  )
    return undefined;

  const possible = rangeOf(condition, queryAt(instruction));
  const limit = possible.first + possible.size;
  const everything = 1n << BigInt(possible.bits);
  if (base === 0n && otherwise && limit < everything && allPack(limit))
    [size, hasDefault] = [greater(limit, size), false];
  return { base, size: Number(size), checksRange: hasDefault && size < everything, checksHoles };
}

function tablesOf(instruction: Switch, { phis, rows, otherwise }: Results, { base, size }: Plan): Table[] {
  return phis.map((phi, column) => {
    const entries = Array.from({ length: size }, (): Constant => otherwise?.[column] ?? poison(phi.type));
    instruction.caseValues.forEach(
      ({ signedValue }, row) => (entries[Number(signedValue - base)] = rows[row][column]),
    );
    return tableFor(entries, instruction.module.dataLayout);
  });
}

/** A comparison that only tells the default's result from the others repeats the range check. */
function reuseRangeCheck(phi: Phi, results: readonly Constant[], otherwise: Constant, check: Branch): void {
  for (const test of phi.users) {
    if (test.kind !== "icmp" || test.left !== phi || !isConstant(test.right)) continue;
    const { predicate, right } = test;
    const [outside, ...inside] = [otherwise, ...results].map((result) =>
      foldIntegerCompare(predicate, result, right),
    );
    if (outside?.kind !== "int" || inside.some((outcome) => outcome?.kind !== "int" || outcome === outside))
      continue;
    test.replaceAllUsesWith(
      outside.value ? new Builder(check).not(check.operand(0), "inverted.cmp") : check.operand(0),
    );
  }
}

/** A block that jumps to the join, and a builder for its code. */
function addStage(instruction: Switch, join: BasicBlock, name: string): Builder {
  const jump = join.parent.addBlock(name, join).append(new Branch(join));
  jump.debugLocation = instruction.debugLocation;
  return new Builder(jump);
}

function checkHoles(
  instruction: Switch,
  { base, size }: Plan,
  index: Value,
  builder: Builder,
  lookup: BasicBlock,
): void {
  const { context, caseValues, defaultBlock } = instruction;
  const type = context.integer(nextPowerOfTwo(Math.max(8, size)));
  const mask = constantInt(
    type,
    caseValues.reduce((bits, { signedValue }) => bits | (1n << (signedValue - base)), 0n),
  );
  const shifted = builder.binary(
    "lshr",
    mask,
    builder.resize(index, type, "switch.maskindex"),
    "switch.shifted",
  );
  const { parent: block } = builder.insert(
    new Branch(builder.cast("trunc", shifted, context.i1, "switch.lobit"), lookup, defaultBlock),
  );
  builder.point.erase();
  copyIncoming(defaultBlock, block, instruction.parent);
}

function indexOf(instruction: Switch, { base, size }: Plan): Value {
  const { condition, defaultBlock } = instruction;
  const cannotWrap = isDeadEnd(defaultBlock) && size <= 2 ** (scalarBits(condition.type) - 1);
  return base === 0n
    ? condition
    : new Builder(instruction).binary("sub", condition, base, "switch.tableidx", cannotWrap ? Flag.nsw : 0);
}

function replaceWithLookup(
  instruction: Switch,
  results: Results,
  plan: Plan,
  tables: readonly Table[],
): void {
  const { parent: block, defaultBlock, successors } = instruction;
  const { join, phis, rows, otherwise } = results;
  const index = indexOf(instruction, plan);
  const holes = plan.checksHoles ? addStage(instruction, join, "switch.hole_check") : undefined;
  const lookup = addStage(instruction, join, "switch.lookup");
  const first = (holes ?? lookup).point.parent;
  const builder = new Builder(instruction);
  const weights = weightsOf(instruction);
  const inRange = plan.checksRange ? builder.compare("ult", index, plan.size) : undefined;
  const check = builder.insert(
    inRange
      ? weightedBranch(inRange, first, defaultBlock, weights && [total(weights.slice(1)), weights[0]])
      : new Branch(first),
  );
  if (holes) checkHoles(instruction, plan, index, holes, lookup.point.parent);

  const mayReuse =
    inRange &&
    rows.length === plan.size &&
    join.predecessors.every((from) => from === block || uniquePredecessor(from) === block);
  phis.forEach((phi, column) => {
    phi.addIncoming(tables[column].read(lookup, index), lookup.point.parent);
    if (mayReuse && otherwise)
      reuseRangeCheck(
        phi,
        rows.map((row) => row[column]),
        otherwise[column],
        check,
      );
  });
  if (!inRange) removePredecessor(defaultBlock, block, true);
  for (const next of successors.slice(1)) removePredecessor(next, block);
  instruction.erase();
}

export function switchToLookup(instruction: Switch, scope: Scope): boolean {
  const { settings, target } = scope;
  const isWanted =
    (settings["switch-to-lookup"] || settings["switch-to-arithmetic"]) &&
    instruction.caseValues.length >= leastCases;
  const results = isWanted ? resultsOf(instruction) : undefined;
  const plan = results && planLookup(instruction, results, scope);
  if (!plan) return false;
  const tables = tablesOf(instruction, results, plan);
  const needsRelocation = results.rows.flat().some((result) => !isConstantData(result));
  const allowsArrays =
    (!needsRelocation || target.allowsAddressesInTables) &&
    instruction.function.attributes.getString("no-jump-tables") !== "true";
  if (!allowsArrays && tables.some(({ kind }) => kind === "array")) return false;
  if (!settings["switch-to-lookup"] && (plan.checksHoles || tables.some(({ kind }) => kind !== "arithmetic")))
    return false;
  replaceWithLookup(instruction, results, plan, tables);
  return true;
}
