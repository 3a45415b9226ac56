// Removing and merging blocks, with their phis kept right.
import { uniquePredecessor, uniqueSuccessor, unreachableBlocks } from "../../analysis/control-flow.ts";
import type { BasicBlock } from "../../ir/basic-block.ts";
import { poison } from "../../ir/constants.ts";
import type { IrFunction } from "../../ir/function.ts";
import type { Instruction } from "../../ir/instruction.ts";
import { Unreachable, type Phi } from "../../ir/instructions/control.ts";
import { walkFrom } from "../../ir/linked-list.ts";
import type { Value } from "../../ir/value.ts";

/** The one value that a phi has on all its edges, apart from itself. If there is none at all, poison. */
export function commonIncomingValue(phi: Phi): Value | undefined {
  let common: Value | undefined;
  for (const { value } of phi.operandUses) {
    if (value === phi || value === common) continue;
    if (common) return undefined;
    common = value;
  }
  return common ?? poison(phi.type);
}

/** Updates a block's phis for the loss of one edge. Those left with one value are folded unless they are to be kept. */
export function removePredecessor(block: BasicBlock, predecessor: BasicBlock, keepTrivialPhis = false): void {
  for (const phi of block.phis) {
    phi.removeIncoming(predecessor);
    const value = keepTrivialPhis ? undefined : commonIncomingValue(phi);
    if (value) phi.replaceAndErase(value);
  }
}

/** Folds the phis of a block whose edges all come from one predecessor. */
export function foldSingleEntryPhis(block: BasicBlock): void {
  for (const phi of block.phis)
    phi.replaceAndErase(phi.operand(0) === phi ? poison(phi.type) : phi.operand(0));
}

/** Replaces an instruction, and all after it in its block, with `unreachable`. */
export function changeToUnreachable(first: Instruction): void {
  const block = first.parent;
  for (const successor of block.successors) removePredecessor(successor, block);
  const end = new Unreachable(first.context).insertBefore(first);
  end.debugLocation = first.debugLocation;
  for (const dead of walkFrom(first)) {
    for (const record of dead.debugRecords) record.insertBefore(end);
    if (dead.hasUses) dead.replaceAllUsesWith(poison(dead.type));
    dead.erase();
  }
}

/** Erases blocks that no other block branches to. */
export function eraseDeadBlocks(blocks: readonly BasicBlock[]): void {
  const dead = new Set(blocks);
  for (const block of dead) {
    for (const successor of block.successors) if (!dead.has(successor)) removePredecessor(successor, block);
    for (const instruction of block)
      if (instruction.hasUses) instruction.replaceAllUsesWith(poison(instruction.type));
  }
  for (const block of dead) block.erase();
}

/** Returns whether there were any. */
export function eraseUnreachableBlocks(fn: IrFunction): boolean {
  const dead = unreachableBlocks(fn);
  eraseDeadBlocks(dead);
  return dead.length > 0;
}

/** Joins a block to the end of its only predecessor, if that goes nowhere else. Returns whether it did. */
export function mergeIntoPredecessor(block: BasicBlock): boolean {
  const predecessor = uniquePredecessor(block);
  if (
    !predecessor ||
    predecessor === block ||
    block.hasAddressTaken ||
    uniqueSuccessor(predecessor) !== block
  )
    return false;
  const jump = predecessor.terminator;
  if (jump.kind !== "br" && jump.kind !== "switch" && jump.kind !== "indirectbr") return false;
  if (block.phis.some((phi) => phi.operands.includes(phi))) return false;

  foldSingleEntryPhis(block);
  jump.erase();
  block.replaceAllUsesWith(predecessor);
  predecessor.splice(block.firstNonPhi);
  if (!predecessor.name) predecessor.takeName(block);
  block.erase();
  return true;
}

/** Gives a block's phis, for a new edge from `added`, the values that they take from `model`. */
export function copyIncoming(block: BasicBlock, added: BasicBlock, model: BasicBlock): void {
  for (const phi of block.phis) phi.addIncoming(phi.valueFrom(model), added);
}

export const isPhiOf = (value: Value, block: BasicBlock): value is Phi =>
  value.kind === "phi" && value.parent === block;

/** What a value is at the end of `block` when control has come from `from`. */
export function valueThrough(value: Value, block: BasicBlock, from: BasicBlock): Value {
  return isPhiOf(value, block) ? value.valueFrom(from) : value;
}
