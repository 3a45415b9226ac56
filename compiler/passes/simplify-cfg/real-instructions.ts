import { intrinsicOf, mayHaveSideEffects } from "../../analysis/effects.ts";
import type { BasicBlock } from "../../ir/basic-block.ts";
import type { Instruction } from "../../ir/instruction.ts";
import type { Value } from "../../ir/value.ts";

/**
 * A block's instructions from the last, but for the terminator, phis, and those that only feed assumptions and so
 * cost nothing. Undefined if there are more than `limit`.
 */
export function realInstructions(block: BasicBlock, limit: number): Instruction[] | undefined {
  const assumed = new Set<Value>();
  const real: Instruction[] = [];
  for (let at = block.terminator.previous; at && at.kind !== "phi"; at = at.previous) {
    const onlyAssumed =
      intrinsicOf(at) === "llvm.assume" ||
      (!mayHaveSideEffects(at) && at.users.every((user) => assumed.has(user)));
    if (onlyAssumed) assumed.add(at);
    else if (real.push(at) > limit) return undefined;
  }
  return real;
}
