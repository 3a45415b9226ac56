// Putting new blocks on edges, with LLVM's names and places for them.
import type { BasicBlock } from "../../ir/basic-block.ts";
import { poison } from "../../ir/constants.ts";
import { Branch, Phi } from "../../ir/instructions/control.ts";

/** Whether a block can go between these two. An exception pad or a computed jump allows none. */
export function canSplitEdge(from: BasicBlock, to: BasicBlock): boolean {
  return from.terminator.kind !== "indirectbr" && !to.firstNonPhi.isExceptionPad;
}

/** Puts a new block on the edge that is successor number `index` of `from`. Check `canSplitEdge` first. */
export function splitEdge(from: BasicBlock, index: number): BasicBlock {
  const { terminator } = from;
  const to = terminator.kind === "switch" ? terminator.caseBlock(index - 1) : from.successors[index];
  const middle = from.parent.addBlock(`${from.name}.${to.name}_crit_edge`, from.next);
  const jump = middle.append(new Branch(to));
  jump.debugLocation = terminator.debugLocation;
  jump.setMetadata("llvm.loop", terminator.getMetadata("llvm.loop"));
  terminator.setSuccessor(index, middle);
  for (const phi of to.phis) phi.incomingBlocks[phi.incomingBlocks.indexOf(from)] = middle;
  return middle;
}

/** Moves a phi's entries for some blocks into `middle`, which those blocks now go through. */
function movePhiEntries(
  phi: Phi,
  moved: ReadonlySet<BasicBlock>,
  middle: BasicBlock,
  alwaysMakePhi: boolean,
): void {
  const entries = phi.incoming.filter(({ block }) => moved.has(block)).reverse();
  for (let index = phi.operandCount - 1; index >= 0; index--)
    if (moved.has(phi.incomingBlocks[index])) phi.removeIncoming(index);
  if (entries.length === 0) return phi.addIncoming(poison(phi.type), middle);
  if (!alwaysMakePhi && entries.every(({ value }) => value === entries[0].value))
    return phi.addIncoming(entries[0].value, middle);

  const merged = new Phi(phi.type).insertBefore(middle.firstNonPhi);
  merged.setName(`${phi.name}.ph`);
  for (const { value, block } of entries) merged.addIncoming(value, block);
  phi.addIncoming(merged, middle);
}

/**
 * Sends every edge from the given predecessors through one new block, just before `block` and named after it.
 * `alwaysMakePhis` gives the new block phis even for single values, as the exit of a closed loop needs.
 * An exception pad needs more than this: see `splitLandingPad`.
 */
export function splitPredecessors(
  block: BasicBlock,
  predecessors: readonly BasicBlock[],
  suffix: string,
  alwaysMakePhis = false,
): BasicBlock {
  const middle = block.parent.addBlock(block.name + suffix, block);
  middle.append(new Branch(block)).debugLocation = block.firstNonPhi.debugLocation;
  const moved = new Set(predecessors);
  for (const predecessor of moved) predecessor.terminator.replaceUsesOf(block, middle);
  for (const phi of block.phis) movePhiEntries(phi, moved, middle, alwaysMakePhis);
  return middle;
}

/**
 * `splitPredecessors` for a block that starts with a `landingpad`. The given predecessors get one copy of the
 * pad, and any others a second. Returns the new blocks in that order.
 */
export function splitLandingPad(
  block: BasicBlock,
  predecessors: readonly BasicBlock[],
  suffix: string,
): BasicBlock[] {
  const pad = block.firstNonPhi;
  const chosen = new Set(predecessors);
  const others = block.predecessors.filter((other) => !chosen.has(other));
  const split = (group: readonly BasicBlock[], ending: string): BasicBlock => {
    const middle = splitPredecessors(block, group, ending);
    pad.clone().insertBefore(middle.terminator).setName(`lpad${ending}`);
    return middle;
  };
  const middles = [
    split(predecessors, suffix),
    ...(others.length > 0 ? [split(others, `${suffix}.split-lp`)] : []),
  ];
  if (middles.length === 1 || !pad.hasUses) {
    pad.replaceAndErase(middles[0].firstNonPhi);
    return middles;
  }
  const merged = new Phi(pad.type).insertBefore(pad);
  merged.setName("lpad.phi");
  for (const middle of middles) merged.addIncoming(middle.firstNonPhi, middle);
  pad.replaceAndErase(merged);
  return middles;
}
