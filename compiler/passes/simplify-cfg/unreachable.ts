// What leads only to `unreachable` never happens.
import { alwaysContinues } from "../../analysis/effects.ts";
import type { BasicBlock } from "../../ir/basic-block.ts";
import { Builder } from "../../ir/builder.ts";
import { poison } from "../../ir/constants.ts";
import type { Instruction } from "../../ir/instruction.ts";
import { Branch, Unreachable } from "../../ir/instructions/control.ts";
import type { CatchSwitch } from "../../ir/instructions/exceptions.ts";
import { valueThrough } from "../editing/blocks.ts";
import { removeCasesTo } from "../editing/switch-cases.ts";
import { narrowTerminator, replaceTerminator } from "../editing/terminators.ts";
import { isFork, isOnlyTerminator, type Fork } from "./block-shapes.ts";
import { removeUnwindEdge } from "./unwinding.ts";

function removeHandler(dispatch: CatchSwitch, handler: BasicBlock): void {
  while (dispatch.handlers.includes(handler)) dispatch.removeHandler(dispatch.handlers.indexOf(handler));
  if (dispatch.handlers.length > 0) return;
  const { parent: block, unwindBlock } = dispatch;
  for (const from of block.predecessors) {
    if (!unwindBlock) removeUnwindEdge(from);
    else {
      for (const phi of unwindBlock.phis)
        phi.addIncoming(valueThrough(phi.valueFrom(block), block, from), from);
      from.terminator.replaceUsesOf(block, unwindBlock);
    }
  }
  for (const phi of unwindBlock?.phis ?? []) phi.removeIncoming(block);
  dispatch.replaceAllUsesWith(poison(dispatch.type));
  replaceTerminator(dispatch, new Unreachable(block.context));
}

/** Returns whether the edges from a terminator to a dead end could be changed. */
function avoid(end: BasicBlock, terminator: Instruction): boolean {
  const { successors, parent: from } = terminator;
  if (terminator.kind === "switch") return removeCasesTo(terminator, (block) => block === end);
  if (isFork(terminator) && successors.some((next) => next !== end)) assumeNotTaken(terminator, end);
  else if (terminator.kind === "br" || terminator.kind === "cleanupret")
    replaceTerminator(terminator, new Unreachable(end.context));
  else if (terminator.kind === "catchswitch" && terminator.unwindBlock !== end)
    removeHandler(terminator, end);
  else if (terminator.kind === "catchswitch" || (terminator.kind === "invoke" && successors[1] === end)) {
    const call = removeUnwindEdge(from);
    if (call.kind === "call" && !call.hasAttribute("nounwind"))
      call.attributes = call.attributes.with("nounwind");
  } else return false;
  return true;
}

export function trimUnreachable(end: Instruction): boolean {
  const block = end.parent;
  const before = block.instructions.size;
  // An exception pad may go too, since every edge to it is then removed below.
  for (let last = end.previous; last && alwaysContinues(last); last = end.previous) {
    if (last.type.kind === "void") last.erase();
    else last.replaceAndErase(poison(last.type));
  }
  for (const record of end.debugRecords) record.erase();
  const trimmed = block.instructions.size < before;
  if (!isOnlyTerminator(block)) return trimmed;
  const avoided = [...new Set(block.predecessors)].filter(({ terminator }) => avoid(block, terminator));
  if (!block.hasUses && !block.isEntry) block.erase();
  return trimmed || avoided.length > 0 || !block.owner;
}

/** Replaces a fork with a jump past a successor that cannot be reached, and keeps that knowledge as an assumption. */
export function assumeNotTaken(fork: Fork, avoided: BasicBlock): void {
  const builder = new Builder(fork);
  const [whenTrue, whenFalse] = fork.successors;
  builder.intrinsic("llvm.assume", [], [whenTrue === avoided ? builder.not(fork.condition) : fork.condition]);
  narrowTerminator(fork, new Branch(whenTrue === avoided ? whenFalse : whenTrue));
}
