// Ends each path where it cannot go on, and erases what is then out of reach.
import { isCall, mayHaveSideEffects } from "../../analysis/effects.ts";
import { stripPointerCasts } from "../../analysis/pointers.ts";
import { isNullValid } from "../../analysis/values/null-pointers.ts";
import type { BasicBlock } from "../../ir/basic-block.ts";
import { isNullValue, isUndefOrPoison } from "../../ir/constants.ts";
import type { IrFunction } from "../../ir/function.ts";
import type { Instruction } from "../../ir/instruction.ts";
import type { CallInstruction } from "../../ir/instructions/calls.ts";
import { Branch, Unreachable } from "../../ir/instructions/control.ts";
import type { CatchSwitch } from "../../ir/instructions/exceptions.ts";
import type { Value } from "../../ir/value.ts";
import { changeToUnreachable, eraseUnreachableBlocks, removePredecessor } from "../editing/blocks.ts";
import { isSameComputation } from "../editing/merge-instructions.ts";
import { narrowTerminator } from "../editing/terminators.ts";
import { foldDecidedTerminator } from "./decided-terminators.ts";
import { removeUnwindEdge } from "./unwinding.ts";

function isUndefinedBehaviour(instruction: Instruction): boolean {
  const isInvalid = (pointer: Value): boolean =>
    isUndefOrPoison(pointer) || (pointer.kind === "null" && !isNullValid(pointer.type, instruction.function));
  if (instruction.kind === "store") return !instruction.volatile && isInvalid(instruction.pointer);
  if (!isCall(instruction)) return false;
  if (instruction.intrinsic !== "llvm.assume") return isInvalid(instruction.callee);
  return isNullValue(instruction.operand(0)) || isUndefOrPoison(instruction.operand(0));
}

function neverReturns(instruction: Instruction): boolean {
  if (instruction.kind !== "call" || instruction.tail === "musttail") return false;
  return (
    instruction.hasAttribute("noreturn") ||
    (instruction.intrinsic === "llvm.experimental.guard" && isNullValue(instruction.operand(0)))
  );
}

/** The instruction itself or the next one, if the path cannot go on from there. */
function firstDeadFrom(instruction: Instruction): Instruction | undefined {
  if (isUndefinedBehaviour(instruction)) return instruction;
  return neverReturns(instruction) ? instruction.next : undefined;
}

function cutShort(block: BasicBlock): boolean {
  for (const instruction of block) {
    const end = firstDeadFrom(instruction);
    if (end?.kind === "unreachable") return false;
    if (!end) continue;
    changeToUnreachable(end);
    return true;
  }
  return false;
}

/** Under these a fault in any instruction is an exception, even in a `nounwind` function. */
function catchesFaults(fn: IrFunction): boolean {
  const personality = fn.headerConstant("personality");
  const isStructured =
    personality !== undefined &&
    /^(_except_handler[34]|__C_specific_handler)$/.test(stripPointerCasts(personality).name);
  return isStructured || fn.parent.flag("eh-asynch") !== undefined;
}

function pruneInvoke(invoke: CallInstruction): boolean {
  const { parent: block, function: fn } = invoke;
  const [normal] = invoke.successors;
  const losesReturn = invoke.hasAttribute("noreturn") && normal.instructions.first?.kind !== "unreachable";
  if (losesReturn) {
    const end = fn.addBlock(`${normal.name}.unreachable`, normal);
    end.append(new Unreachable(fn.context)).debugLocation = invoke.debugLocation;
    removePredecessor(normal, block);
    invoke.setSuccessor(0, end);
  }
  if (!invoke.hasAttribute("nounwind") || catchesFaults(fn)) return losesReturn;
  if (invoke.hasUses || mayHaveSideEffects(invoke)) removeUnwindEdge(block);
  else narrowTerminator(invoke, new Branch(invoke.successors[0]));
  return true;
}

/** A handler that catches the same as an earlier one never runs. */
function pruneHandlers(dispatch: CatchSwitch): boolean {
  const pads = dispatch.handlers.map((handler) => handler.firstNonPhi);
  const repeated = pads.filter((pad, index) =>
    pads.slice(0, index).some((earlier) => isSameComputation(earlier, pad)),
  );
  for (const { parent: handler } of repeated) {
    removePredecessor(handler, dispatch.parent);
    dispatch.removeHandler(dispatch.handlers.lastIndexOf(handler));
  }
  return repeated.length > 0;
}

/** Returns whether anything changed. */
export function pruneDeadPaths(fn: IrFunction): boolean {
  let changed = false;
  const reached = new Set([fn.entry]);
  const pending = [fn.entry];
  for (let block = pending.pop(); block; block = pending.pop()) {
    if (cutShort(block)) changed = true;
    const { terminator } = block;
    if (terminator.kind === "invoke" && pruneInvoke(terminator)) changed = true;
    if (terminator.kind === "catchswitch" && pruneHandlers(terminator)) changed = true;
    if (foldDecidedTerminator(block)) changed = true;
    for (const next of block.successors) {
      if (!reached.has(next)) pending.push(next);
      reached.add(next);
    }
  }
  return eraseUnreachableBlocks(fn) || changed;
}
