import { dominatorsOf } from "../../analysis/control-flow.ts";
import { queryAt } from "../../analysis/values/query.ts";
import type { IrFunction } from "../../ir/function.ts";
import type { Instruction } from "../../ir/instruction.ts";
import { isInstruction } from "../../ir/value.ts";
import { eraseDeadInstructions, isDeadOrNeedlessCall, isTriviallyDead } from "../editing/dead-code.ts";
import { simplifyInstruction } from "./simplify.ts";

export default function simplifyInstructions(fn: IrFunction): void {
  const dominators = dominatorsOf(fn);
  // A set visits what is added to it later, so the users of a replaced value are tried again.
  const pending = new Set<Instruction>(fn.instructions);
  let dead: Instruction[] = [];
  for (const instruction of pending) {
    pending.delete(instruction);
    const { block, isTerminator } = instruction;
    if (!block || !dominators.isReachable(block)) continue;
    const simpler = instruction.hasUses
      ? simplifyInstruction(instruction, queryAt(instruction, dominators))
      : undefined;
    if (simpler) {
      for (const user of instruction.users) if (isInstruction(user)) pending.add(user);
      instruction.replaceAllUsesWith(simpler);
    }
    if (isTriviallyDead(instruction)) dead.push(instruction);
    if (isTerminator || pending.size === 0) {
      eraseDeadInstructions(dead, isDeadOrNeedlessCall);
      dead = [];
    }
  }
  eraseDeadInstructions(dead, isDeadOrNeedlessCall);
}
