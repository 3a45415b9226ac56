import type { Builder } from "../builder.ts";
import type { IrFunction } from "../function.ts";
import type { CallInstruction } from "../instructions/calls.ts";
import type { FunctionType, Type } from "../types.ts";
import type { Value } from "../value.ts";

export interface OldCall {
  readonly call: CallInstruction;
  readonly args: readonly Value[];
  /** Adds instructions before the call. */
  readonly build: Builder;
  /** What the rule's pattern matched. */
  readonly match: RegExpExecArray;
}

interface Rule {
  /** Matched against the name without its `llvm.`. */
  readonly name: RegExp;
  /** Tells the old form from today's, where they share a name. */
  readonly when?: (type: FunctionType, match: RegExpExecArray) => boolean;
}

/** The intrinsic lives on with another name or type. Each call becomes a call of that one. */
export interface Replacement extends Rule {
  /** The new name without `llvm.` and suffixes. It may refer to the pattern's groups as `$1`. */
  readonly becomes: string;
  readonly parameters?: (old: readonly Type[], type: FunctionType) => readonly Type[];
  readonly result?: (old: Type) => Type;
  /** Makes the new call, or nothing to drop the old one. Without it only the callee changes. */
  readonly rewrite?: (
    old: OldCall,
    callAnew: (args: readonly Value[]) => CallInstruction,
  ) => Value | undefined;
}

/** The intrinsic is gone. Each call becomes ordinary instructions. */
export interface Expansion extends Rule {
  /** The type that it had, as a pattern over the first letters of the kinds of its result and parameters. */
  readonly shape: RegExp;
  readonly prepare?: (declaration: IrFunction, match: RegExpExecArray) => void;
  readonly expand: (old: OldCall) => Value | undefined;
}

export type UpgradeRule = Replacement | Expansion;

export function takes(count: number): (type: FunctionType) => boolean {
  return ({ parameters }) => parameters.length === count;
}

/** An argument that must be a constant. Anything else counts as 0. */
export function numberOf(value: Value | undefined): number {
  return value?.kind === "int" ? Number(value.signedValue) : 0;
}
