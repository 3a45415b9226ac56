// Exception pads that do nothing.
import { blockOfUse } from "../../analysis/control-flow.ts";
import { intrinsicOf } from "../../analysis/effects.ts";
import type { BasicBlock } from "../../ir/basic-block.ts";
import { poison } from "../../ir/constants.ts";
import type { Instruction } from "../../ir/instruction.ts";
import { Branch, Unreachable } from "../../ir/instructions/control.ts";
import type { FuncletReturn } from "../../ir/instructions/exceptions.ts";
import { eraseDeadBlocks, removePredecessor, valueThrough } from "../editing/blocks.ts";
import { isSameComputation } from "../editing/merge-instructions.ts";
import { narrowTerminator, replaceTerminator } from "../editing/terminators.ts";
import { hasPhis, jumpTarget } from "./block-shapes.ts";
import { removeUnwindEdge } from "./unwinding.ts";

/** Whether nothing that matters lies between an instruction and the end of its block. */
function isIdleAfter(first: Instruction): boolean {
  let at = first.next;
  while (at && intrinsicOf(at) === "llvm.lifetime.end") at = at.next;
  return at === undefined || at.isTerminator;
}

function unwindPast(pad: BasicBlock): void {
  for (const from of pad.predecessors) removeUnwindEdge(from);
}

/** A landing pad that only resumes its exception need not be entered. */
export function removeRethrows(resume: Instruction): boolean {
  const { parent: block } = resume;
  const exception = resume.operand(0);
  if (exception.kind === "landingpad" && exception.parent === block && isIdleAfter(exception))
    unwindPast(block);
  else if (
    exception.kind === "phi" &&
    exception.parent === block &&
    isIdleAfter(block.firstNonPhi.previous!)
  ) {
    const idle = exception.incoming.filter(
      ({ value, block: from }) =>
        value.kind === "landingpad" && value.parent === from && jumpTarget(from) && isIdleAfter(value),
    );
    if (idle.length === 0) return false;
    for (const { block: pad } of idle) {
      unwindPast(pad);
      narrowTerminator(pad.terminator, new Unreachable(pad.context), true);
    }
  } else return false;
  if (!block.hasUses) eraseDeadBlocks([block]);
  return true;
}

/** A landing pad that does the same as a sibling gives its invokes to that one. */
export function mergeLandingPads({ parent: block }: Branch): boolean {
  const pad = block.firstNonPhi;
  const next = jumpTarget(block)!;
  if (pad.kind !== "landingpad" || block.instructions.size !== 2 || hasPhis(next)) return false;
  const twin = next.predecessors.find(
    (other) =>
      other !== block &&
      other.instructions.size === 2 &&
      jumpTarget(other) &&
      isSameComputation(other.instructions.first!, pad),
  );
  if (!twin) return false;
  for (const from of block.predecessors) from.terminator.replaceUsesOf(block, twin);
  for (const instruction of twin) for (const record of instruction.debugRecords) record.erase();
  replaceTerminator(block.terminator, new Unreachable(block.context));
  return true;
}

/** A cleanup that is the only way into another continues as that one. */
function joinCleanups(exit: FuncletReturn): boolean {
  const { target, pad } = exit;
  const nextPad = target?.instructions.first;
  if (nextPad?.kind !== "cleanuppad" || !target?.singlePredecessor) return false;
  nextPad.replaceAndErase(pad);
  replaceTerminator(exit, new Branch(target));
  return true;
}

/** Sends the edges into an empty cleanup on to its own unwind block, to which its phis move. */
function bypassCleanup(block: BasicBlock, target: BasicBlock): void {
  const { predecessors } = block;
  for (const phi of target.phis) {
    const value = phi.valueFrom(block);
    for (const from of predecessors) phi.addIncoming(valueThrough(value, block, from), from);
  }
  const point = target.firstNonPhi;
  for (const phi of block.phis) {
    if (phi.uses.every((use) => blockOfUse(use) === block)) continue;
    for (const from of target.predecessors) if (from !== block) phi.addIncoming(phi, from);
    phi.addIncoming(poison(phi.type), block);
    phi.insertBefore(point);
  }
  for (const from of predecessors) {
    removePredecessor(block, from);
    from.terminator.replaceUsesOf(block, target);
  }
}

export function removeEmptyCleanup(exit: FuncletReturn): boolean {
  const { pad, target, parent: block } = exit;
  if (pad.kind !== "cleanuppad") return false;
  if (joinCleanups(exit)) return true;
  if (pad.parent !== block || !pad.hasOneUse || !isIdleAfter(pad)) return false;
  if (target) bypassCleanup(block, target);
  else unwindPast(block);
  eraseDeadBlocks([block]);
  return true;
}
