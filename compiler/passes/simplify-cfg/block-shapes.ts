// Small questions about blocks that many rules ask.
import type { BasicBlock } from "../../ir/basic-block.ts";
import type { Instruction } from "../../ir/instruction.ts";
import type { Branch } from "../../ir/instructions/control.ts";
import type { Value } from "../../ir/value.ts";
import { total, weightsOf } from "../editing/weights.ts";
import type { Scope } from "./rule.ts";

export type Fork = Branch & { readonly condition: Value };

export const isFork = (instruction: Instruction): instruction is Fork =>
  instruction.kind === "br" && instruction.operandCount === 3;

/** Where a block goes, if it ends in an unconditional branch. */
export function jumpTarget({ terminator }: BasicBlock): BasicBlock | undefined {
  return terminator.kind === "br" && terminator.operandCount === 1
    ? (terminator.operand(0) as BasicBlock)
    : undefined;
}

export const hasPhis = (block: BasicBlock): boolean => block.instructions.first?.kind === "phi";

export const isOnlyTerminator = (block: BasicBlock): boolean => block.instructions.size === 1;

export const isDeadEnd = (block: BasicBlock): boolean => block.firstNonPhi.kind === "unreachable";

/** All but the terminator. */
export const bodyOf = (block: BasicBlock): Instruction[] => [...block].slice(0, -1);

/** Counts no further than it must. */
export function hasPredecessors(block: BasicBlock, atLeast: number): boolean {
  let count = 0;
  for (let use = block.firstUse; use && count < atLeast; use = use.next) count++;
  return count >= atLeast;
}

/** The successors of both blocks whose phis can tell the two apart. */
export function disagreeingSuccessors(a: BasicBlock, b: BasicBlock): BasicBlock[] {
  const own = new Set(a.successors);
  return [...new Set(b.successors)].filter(
    (next) => own.has(next) && next.phis.some((phi) => phi.valueFrom(a) !== phi.valueFrom(b)),
  );
}

export function endsInDeoptimization({ terminator }: BasicBlock): boolean {
  const last = terminator.previous;
  return (
    terminator.kind === "ret" && last?.kind === "call" && last.intrinsic === "llvm.experimental.deoptimize"
  );
}

/** Whether a branch goes to one successor so often that nothing is gained by removing it. */
export function almostAlwaysTakes(branch: Instruction, successor: number, { settings }: Scope): boolean {
  const weights = branch.getMetadata("unpredictable") ? undefined : weightsOf(branch);
  const threshold = BigInt(settings["predictable-branch-threshold"]);
  return (
    weights !== undefined && total(weights) > 0n && weights[successor] * 100n >= total(weights) * threshold
  );
}
