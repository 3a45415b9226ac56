// A block with nothing but phis and a jump hands its predecessors to its successor.
import { numberIn } from "../../analysis/collections.ts";
import { blockOfUse } from "../../analysis/control-flow.ts";
import type { BasicBlock } from "../../ir/basic-block.ts";
import { isUndefOrPoison, undef } from "../../ir/constants.ts";
import type { Branch, Phi } from "../../ir/instructions/control.ts";
import type { Value } from "../../ir/value.ts";
import { isPhiOf, valueThrough } from "../editing/blocks.ts";
import { hasPhis, hasPredecessors, jumpTarget } from "./block-shapes.ts";
import type { Scope } from "./rule.ts";

/** Whether a predecessor of both blocks can do with one entry in each of `next`'s phis. */
function agreeOn(shared: readonly BasicBlock[], block: BasicBlock, next: BasicBlock): boolean {
  return next.phis.every((phi) =>
    shared.every((from) => {
      const values = [valueThrough(phi.valueFrom(block), block, from), phi.valueFrom(from)];
      return values[0] === values[1] || values.some(isUndefOrPoison);
    }),
  );
}

function addedEntries(block: BasicBlock, next: BasicBlock, edges: number): number {
  return next.phis.filter((phi) => !isPhiOf(phi.valueFrom(block), block)).length * (edges - 1);
}

/** All the entries for one block must be equal, so an undefined one gives way to a defined one. */
function reconcileEntries(phi: Phi, shared: readonly BasicBlock[]): void {
  for (const from of shared) {
    const { incomingBlocks } = phi;
    const values: Value[] = [];
    for (let at = incomingBlocks.indexOf(from); at >= 0; at = incomingBlocks.indexOf(from, at + 1))
      values.push(phi.operand(at));
    const defined = values.find((value) => !isUndefOrPoison(value));
    phi.setValueFrom(from, defined ?? (values.includes(undef(phi.type)) ? undef(phi.type) : values[0]));
  }
}

/** Gives `next`'s phis entries for `block`'s predecessors. `staying` keeps going through `block`. */
function inheritEntries(
  block: BasicBlock,
  next: BasicBlock,
  shared: readonly BasicBlock[],
  staying?: BasicBlock,
): void {
  const { predecessors } = block;
  for (const phi of next.phis) {
    const value = phi.removeIncoming(block);
    const entries = isPhiOf(value, block)
      ? value.incoming
      : predecessors.map((from) => ({ value, block: from }));
    for (const entry of entries) if (entry.block !== staying) phi.addIncoming(entry.value, entry.block);
    if (staying) phi.addIncoming(valueThrough(value, block, staying), block);
    else reconcileEntries(phi, shared);
  }
}

function sharedPredecessors(block: BasicBlock, next: BasicBlock): BasicBlock[] {
  return hasPhis(next)
    ? [...new Set(block.predecessors)].filter((from) =>
        from.terminator.operandUses.some(({ value }) => value === next),
      )
    : [];
}

/** Whether its `!llvm.loop` says more than where the loop is in the source. */
function hasHints({ terminator }: BasicBlock): boolean {
  const hints = terminator.getMetadata("llvm.loop");
  return hints?.operands.some((_, index) => index > 0 && hints.nodeAt(index)?.kind !== "DILocation") === true;
}

function keepsLoopShape(block: BasicBlock, next: BasicBlock, { settings, loopHeaders }: Scope): boolean {
  if (
    settings["keep-loops"] &&
    hasPredecessors(block, 2) &&
    (loopHeaders.has(block) || loopHeaders.has(next))
  )
    return true;
  // The hints of an inner loop would be overwritten by those of the outer.

  return hasHints(block) && block.predecessors.some(hasHints);
}

function dissolve(block: BasicBlock, next: BasicBlock): void {
  const hints = block.terminator.getMetadata("llvm.loop");
  if (hasHints(block))
    for (const { terminator } of block.predecessors) terminator.setMetadata("llvm.loop", hints);
  if (next.singlePredecessor) {
    const point = next.firstNonPhi;
    for (const phi of block.phis) phi.insertBefore(point);
    for (const record of block.terminator.debugRecords.toReversed()) record.insertAt(point, 0);
  }
  for (const record of block.terminator.debugRecords) record.erase();
  block.terminator.erase();
  block.replaceAllUsesWith(next);
  if (!next.name) next.takeName(block);
  block.erase();
}

export function bypassEmptyBlock(jump: Branch, scope: Scope): boolean {
  const block = jump.parent;
  const next = jumpTarget(block)!;
  if (block.firstNonPhi !== jump || block.isEntry || next === block || keepsLoopShape(block, next, scope))
    return false;
  const isOnlyFeeding = (phi: Phi): boolean =>
    phi.uses.every((use) => use.user.kind === "phi" && blockOfUse(use) === block);
  if (!next.singlePredecessor && !block.phis.every(isOnlyFeeding)) return false;
  const { predecessors } = block;
  if (
    addedEntries(block, next, predecessors.length) >
    scope.settings["max-phi-entries-increase-after-removing-empty-block"]
  )
    return false;

  const shared = sharedPredecessors(block, next);
  if (agreeOn(shared, block, next)) {
    inheritEntries(block, next, shared);
    dissolve(block, next);
    return true;
  }
  // One predecessor needs the block to tell its two edges apart. The others do not.
  const [staying] = shared;
  const others = predecessors.filter((from) => from !== staying);
  if (
    shared.length > 1 ||
    !hasPhis(block) ||
    others.length === 0 ||
    others.some(({ terminator }) => terminator.kind === "indirectbr")
  )
    return false;
  inheritEntries(block, next, shared, staying);
  for (const phi of block.phis) phi.erase();
  for (const from of others) from.terminator.replaceUsesOf(block, next);
  return true;
}

/** Merges the phis of a block that have the same entries. */
export function mergeTwinPhis(block: BasicBlock): boolean {
  if (block.instructions.first?.next?.kind !== "phi") return false;
  const numbers = new Map<Value, number>();
  const firsts = new Map<string, Phi>();
  const { phis } = block;
  for (const phi of phis) {
    const key = `${phi.flags} ${[...phi.operands, ...phi.incomingBlocks].map((value) => numberIn(numbers, value)).join()}`;
    const twin = firsts.get(key);
    if (twin) phi.replaceAndErase(twin);
    else firsts.set(key, phi);
  }
  return firsts.size < phis.length;
}
