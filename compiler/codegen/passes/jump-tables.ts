// Chooses the switches that are dense enough for a table of targets. The others become trees of comparisons.
import type { BasicBlock } from "../../ir/basic-block.ts";
import { Builder } from "../../ir/builder.ts";
import { constantInt } from "../../ir/constants.ts";
import type { IrFunction } from "../../ir/function.ts";
import type { Switch } from "../../ir/instructions/control.ts";
import { scalarBits } from "../../ir/types.ts";
import { lowerSwitchesExcept } from "../../passes/control-flow/lower-switch.ts";
import { branchOn } from "./control-flow.ts";

const minRuns = 4;
/** The least share of a table's entries that are cases, in per cent. */
const minDensity = { forSpeed: 10n, forSize: 40n };

/** The least and greatest case, if the switch is worth a table. */
function tableBounds({ cases, function: fn, condition }: Switch): [low: bigint, high: bigint] | undefined {
  const sorted = cases.toSorted((a, b) => (a.value.signedValue < b.value.signedValue ? -1 : 1));
  const runs = sorted.filter(
    ({ value, block }, index) =>
      block !== sorted[index - 1]?.block || value.signedValue !== sorted[index - 1].value.signedValue + 1n,
  );
  if (runs.length < minRuns || scalarBits(condition.type) > 64) return undefined;
  const [low, high] = [sorted[0].value.signedValue, sorted[sorted.length - 1].value.signedValue];
  const density = fn.attributes.has("optsize") ? minDensity.forSize : minDensity.forSpeed;
  return 100n * BigInt(cases.length) >= density * (high - low + 1n) ? [low, high] : undefined;
}

/** Leaves a switch on an i32 that is sure to be no more than its greatest case, with 0 as its least. */
function makeDense(table: Switch, low: bigint, high: bigint): void {
  const { parent: head, context, condition, defaultBlock } = table;
  const index = low === 0n ? condition : new Builder(table).binary("add", condition, -low);
  const isOutside = new Builder(table).compare("ugt", index, high - low);
  table.setOperand(0, new Builder(table).resize(index, context.i32));
  table.caseValues = table.caseValues.map(({ signedValue }) => constantInt(context.i32, signedValue - low));
  if (defaultBlock.firstNonPhi.kind === "unreachable") return;
  const inside = head.splitAt(table);
  branchOn(head, isOutside, defaultBlock, inside);
  for (const phi of defaultBlock.phis) phi.addIncoming(phi.valueFrom(inside), head);
}

export function lowerSwitchesToTables(fn: IrFunction, hasTables: boolean): void {
  const tables = new Set<Switch>();
  const isAllowed = hasTables && fn.attributes.getString("no-jump-tables") !== "true";
  for (const { terminator } of isAllowed ? [...fn.blocks] : []) {
    const bounds = terminator.kind === "switch" && tableBounds(terminator);
    if (!bounds) continue;
    makeDense(terminator, ...bounds);
    tables.add(terminator);
  }
  lowerSwitchesExcept(fn, tables);
}

/** Where a dense switch goes for each index. */
export function tableTargets({ cases, defaultBlock }: Switch): BasicBlock[] {
  const targets: BasicBlock[] = [];
  for (const { value, block } of cases) targets[Number(value.value)] = block;
  return Array.from(targets, (block) => block ?? defaultBlock);
}
