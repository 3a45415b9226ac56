// The intrinsics that every selector treats alike.
import type { Instruction } from "../ir/instruction.ts";
import type { CallInstruction } from "../ir/instructions/calls.ts";
import { words } from "../ir/table-file.ts";

const named = (names: string): ReadonlySet<string> => new Set(words(names).map((name) => `llvm.${name}`));

/** They only tell the optimiser something, and have no result. */
export const withoutCode: ReadonlySet<string> = named(
  "assume sideeffect donothing var.annotation invariant.end experimental.noalias.scope.decl pseudoprobe",
);

/** Their result is their first argument. */
export const identities: ReadonlySet<string> = named(
  "expect expect.with.probability annotation ptr.annotation launder.invariant.group strip.invariant.group ssa.copy",
);

const transfers = named("memcpy memcpy.inline memmove memset memset.inline");

/** Whether it copies or fills a block of memory. */
export function isTransfer(instruction: Instruction): instruction is CallInstruction & { intrinsic: string } {
  return instruction.kind === "call" && transfers.has(instruction.intrinsic ?? "");
}

export const isFill = ({ intrinsic = "" }: CallInstruction): boolean => intrinsic.startsWith("llvm.memset");

const reductionPrefix = "llvm.vector.reduce.";
const floatExtremes: Readonly<Record<string, string | undefined>> = {
  fmax: "maxnum",
  fmin: "minnum",
  fmaximum: "maximum",
  fminimum: "minimum",
};

/** For a reduction of a vector, the operation that joins two lanes. */
export function joinerOf({ intrinsic }: CallInstruction): string | undefined {
  const name = intrinsic?.startsWith(reductionPrefix) ? intrinsic.slice(reductionPrefix.length) : undefined;
  return name && (floatExtremes[name] ?? name);
}
