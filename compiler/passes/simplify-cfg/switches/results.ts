// Switches whose cases only choose constants for the phis of one block.
import { blockOfUse } from "../../../analysis/control-flow.ts";
import { mayHaveSideEffects } from "../../../analysis/effects.ts";
import { foldWithOperands } from "../../../analysis/folding/fold.ts";
import { asAddress } from "../../../analysis/pointers.ts";
import type { BasicBlock } from "../../../ir/basic-block.ts";
import type { Constant, ConstantInt } from "../../../ir/constants.ts";
import type { Phi, Switch } from "../../../ir/instructions/control.ts";
import { Flag } from "../../../ir/opcodes.ts";
import { isConstant, isGlobal, type Value } from "../../../ir/value.ts";
import { jumpTarget } from "../block-shapes.ts";

export interface Results {
  readonly join: BasicBlock;
  readonly phis: readonly Phi[];
  /** For each case, a constant for each phi. */
  readonly rows: readonly (readonly Constant[])[];
  /** Undefined if the default does something else. */
  readonly otherwise: readonly Constant[] | undefined;
}

/** Whether a back end can put it in a table. */
function isStorable(value: Value): value is Constant {
  if (isGlobal(value)) return !value.threadLocal && value.dllStorage !== "dllimport";
  if (value.kind !== "expression") return ["int", "float", "null", "undef", "poison"].includes(value.kind);
  const address = asAddress(value);
  return (
    address !== undefined &&
    (address.flags & Flag.inbounds) !== 0 &&
    address.indices.every(({ kind }) => kind === "int") &&
    isStorable(address.pointer)
  );
}

/** Follows an edge through a block that computes only constants, which are added to `known`. */
function passThrough(arm: BasicBlock, known: Map<Value, Value>): BasicBlock | undefined {
  for (const instruction of arm) {
    if (instruction.isTerminator) return jumpTarget(arm);
    const operands = instruction.operands.map((operand) => known.get(operand) ?? operand);
    const canFold =
      instruction.kind !== "phi" && operands.every(isConstant) && !mayHaveSideEffects(instruction);
    const folded = canFold ? foldWithOperands(instruction, operands) : undefined;
    if (!folded || instruction.uses.some((use) => blockOfUse(use) !== arm)) return undefined;
    known.set(instruction, folded);
  }
  return undefined;
}

export function resultsOf(instruction: Switch): Results | undefined {
  let join: BasicBlock | undefined;
  let inputs: Map<BasicBlock, Value>[] = [];
  const rowFor = (arm: BasicBlock, value?: ConstantInt): Constant[] | undefined => {
    const known = new Map<Value, Value>(value ? [[instruction.condition, value]] : []);
    const beyond = passThrough(arm, known);
    if (!join) {
      join = beyond ?? arm;
      inputs = join.phis.map(({ incoming }) => new Map(incoming.map((entry) => [entry.block, entry.value])));
    }
    if (join !== (beyond ?? arm) || inputs.length === 0) return undefined;
    const row = inputs
      .map((values) => values.get(beyond ? arm : instruction.parent)!)
      .map((input) => known.get(input) ?? input);
    return row.every(isStorable) ? row : undefined;
  };
  const rows: Constant[][] = [];
  for (const [index, value] of instruction.caseValues.entries()) {
    const row = rowFor(instruction.caseBlock(index), value);
    if (!row) return undefined;
    rows.push(row);
  }
  return join && { join, phis: join.phis, rows, otherwise: rowFor(instruction.defaultBlock) };
}
