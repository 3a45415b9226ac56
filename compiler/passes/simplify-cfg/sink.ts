// Moves what the predecessors of a block end with down into the block. Operands that differ get phis.
import { intrinsicOf, isCall } from "../../analysis/effects.ts";
import { asAddress } from "../../analysis/pointers.ts";
import { isSafeToSpeculate } from "../../analysis/speculation.ts";
import type { BasicBlock } from "../../ir/basic-block.ts";
import type { Instruction } from "../../ir/instruction.ts";
import { Phi } from "../../ir/instructions/control.ts";
import { isConstant, type Use, type Value } from "../../ir/value.ts";
import { isSameOperand, isSameOperation, mergeInto } from "../editing/merge-instructions.ts";
import { splitPredecessors } from "../editing/split-edges.ts";
import { endsInDeoptimization, jumpTarget } from "./block-shapes.ts";
import { refusesMerging, takesPhi } from "./merge-limits.ts";

/** One instruction from each predecessor, all as far from the end. */
type Row = readonly Instruction[];

/** For a use in the first predecessor or by a phi, the value that each predecessor has there. */
type Columns = Map<Use, readonly Value[]>;

const coldPathLimit = 8;

function isMovable(instruction: Instruction): boolean {
  const { kind, type } = instruction;
  if (
    kind === "phi" ||
    kind === "alloca" ||
    instruction.isExceptionPad ||
    type.kind === "token" ||
    refusesMerging(instruction)
  )
    return false;
  return !isCall(instruction) || instruction.callee.kind !== "asm";
}

/** A division by a constant is much cheaper than by a variable, and an intrinsic may be. */
function gainsFromConstant(instruction: Instruction, index: number): boolean {
  const isDivisor = index === 1 && /^[su](div|rem)$/.test(instruction.kind);
  return isConstant(instruction.operand(index)) && (isDivisor || intrinsicOf(instruction) !== undefined);
}

/** Whether the row can become one instruction, given those below it. If so, notes the operands that differ. */
function admit(row: Row, columns: Columns): boolean {
  const [model] = row;
  const { uses } = model;
  if (
    !row.every(
      (other) => isMovable(other) && isSameOperation(model, other) && other.users.length === uses.length,
    )
  )
    return false;
  if (!uses.every((use) => columns.get(use)?.every((value, index) => value === row[index]))) return false;
  const differing = model.operandUses.filter(({ value, index }) =>
    row.some((other) => !isSameOperand(other.operand(index), value)),
  );
  if (
    !differing.every(({ index }) =>
      row.every((other) => takesPhi(other, index) && !gainsFromConstant(other, index)),
    )
  )
    return false;
  for (const use of differing)
    columns.set(
      use,
      row.map((other) => other.operand(use.index)),
    );
  return true;
}

function sinkableRows(block: BasicBlock, sources: readonly BasicBlock[], columns: Columns): Row[] {
  for (const phi of block.phis) {
    const values = new Map(phi.incoming.map(({ block: from, value }) => [from, value]));
    columns.set(
      phi.operandUses[phi.incomingBlocks.indexOf(sources[0])],
      sources.map((source) => values.get(source)!),
    );
  }
  const rows: Row[] = [];
  for (;;) {
    const row = (rows.at(-1) ?? sources.map(({ terminator }) => terminator)).map(({ previous }) => previous);
    if (!row.every((instruction) => instruction !== undefined) || !admit(row, columns)) return rows;
    rows.push(row);
  }
}

/** The longest run of rows of which none needs more than one phi, or a phi of addresses that would have been folded. */
function profitableRows(rows: readonly Row[], columns: Columns): Row[] {
  const sunk = new Set<Value>(rows.flat());
  const pays = ([model]: Row): boolean => {
    const needingPhis = model.operandUses.filter((use) =>
      columns.get(use)?.some((value) => !sunk.has(value)),
    );
    const isAddress = (use: Use): boolean =>
      (model.kind === "load" || model.kind === "store") && use.index === model.operandCount - 1;
    const hidesAddress = needingPhis.some(
      (use) => isAddress(use) && columns.get(use)!.some((value) => asAddress(value)),
    );
    return needingPhis.length <= 1 && !hidesAddress;
  };
  let count = rows.length;
  for (let index = rows.length - 1; index >= 0; index--) {
    if (pays(rows[index])) continue;
    for (const dropped of rows.slice(index, count).flat()) sunk.delete(dropped);
    count = index;
  }
  return rows.slice(0, count);
}

/** On the way to a crash or a deoptimisation, only size matters. */
function isCold(block: BasicBlock): boolean {
  let at: BasicBlock | undefined = block;
  for (let left = coldPathLimit; at && left > 0; at = jumpTarget(at), left--) {
    if (at.terminator.kind === "unreachable" || endsInDeoptimization(at)) return true;
  }
  return false;
}

function sinkRow(row: Row, block: BasicBlock): void {
  const [kept, ...others] = row;
  for (const use of kept.operandUses) {
    if (others.every((other) => isSameOperand(other.operand(use.index), use.value))) continue;
    const phi = block.prepend(new Phi(use.value.type));
    phi.setName(`${use.value.name}.sink`);
    for (const member of row) phi.addIncoming(member.operand(use.index), member.parent);
    use.set(phi);
  }
  block.insert(kept, block.firstInsertionPoint, true);
  for (const phi of new Set(kept.users)) if (phi.kind === "phi") phi.replaceAndErase(kept);
  for (const other of others) {
    mergeInto(kept, other, true);
    other.replaceAndErase(kept);
  }
}

export function sinkCommonCode(block: BasicBlock): boolean {
  const { predecessors } = block;
  const sources = predecessors.filter(jumpTarget);
  if (sources.length < 2 || sources.includes(block)) return false;
  const columns: Columns = new Map();
  const possible = sinkableRows(block, sources, columns);
  const rows = isCold(block) ? possible : profitableRows(possible, columns);
  const needsBlock = sources.length < predecessors.length;
  // Speculation would undo a new block that held only harmless instructions.
  if (
    rows.length === 0 ||
    (needsBlock && !isCold(block) && rows.every(([model]) => isSafeToSpeculate(model)))
  )
    return false;
  const home = needsBlock ? splitPredecessors(block, sources, ".sink.split") : block;
  for (const row of rows) sinkRow(row, home);
  return true;
}
