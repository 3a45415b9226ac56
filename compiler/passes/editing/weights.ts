// `!prof` branch weights: one for each successor of a terminator, or for each arm of a select.
import { greater } from "../../analysis/values/integers.ts";
import { constantInt } from "../../ir/constants.ts";
import { bitLength } from "../../ir/float.ts";
import type { Instruction } from "../../ir/instruction.ts";
import { metadataNode } from "../../ir/metadata.ts";

export type Weights = readonly bigint[];

export const total = (weights: Weights): bigint => weights.reduce((sum, weight) => sum + weight, 0n);

export function weightsOf(instruction: Instruction): bigint[] | undefined {
  const profile = instruction.getMetadata("prof");
  if (profile?.stringAt(0) !== "branch_weights") return undefined;
  const weights = profile.operands.flatMap((_, index) => profile.integerAt(index) ?? []);
  return weights.length === (instruction.kind === "select" ? 2 : instruction.successors.length)
    ? weights
    : undefined;
}

/** The weights of several branches, if any has some. The others are taken to be even. */
export function weightsOfAny(...branches: Instruction[]): bigint[][] | undefined {
  const known = branches.map(weightsOf);
  return known.some(Boolean)
    ? known.map((weights, index) => weights ?? branches[index].successors.map(() => 1n))
    : undefined;
}

/** Scales them to 32 bits. With none, it removes the old ones. */
export function setWeights(instruction: Instruction, weights: Weights | undefined): void {
  const { context } = instruction;

  if (!weights) return instruction.setMetadata("prof", undefined);
  const largest = weights.reduce(greater, 0n);
  const excess = BigInt(Math.max(0, bitLength(largest) - 32));
  const scaled = weights.map((weight) => constantInt(context.i32, weight >> excess));
  instruction.setMetadata("prof", metadataNode(context, ["branch_weights", ...scaled]));
}
