import type { CallInstruction } from "../../ir/instructions/calls.ts";
import type { Verifier } from "../verifier.ts";
import { check } from "../violation.ts";

export type IntrinsicRule = (call: CallInstruction, verifier: Verifier) => void;

/** Each key is a pattern for whole names, without their `llvm.` and suffixes. Alternatives stand in parentheses. */
export type IntrinsicRules = Readonly<Record<string, IntrinsicRule>>;

/** An argument as an unsigned number, or NaN if it is no constant. */
export function immediate(call: CallInstruction, index: number): number {
  const argument = call.operand(index);
  return argument.kind === "int" ? Number(argument.value) : Number.NaN;
}

export function signedImmediate(call: CallInstruction, index: number): number {
  const argument = call.operand(index);
  return argument.kind === "int" ? Number(argument.signedValue) : Number.NaN;
}

/** An argument such as `metadata !"round.dynamic"`. Negative indices count from the last argument. */
export function stringArgument(call: CallInstruction, index: number): string | undefined {
  const argument = call.args.at(index);
  return argument?.kind === "metadata" && typeof argument.metadata === "string"
    ? argument.metadata
    : undefined;
}

/** A rule that some immediate arguments are small: for each its index, its greatest value and a message. */
export function limits(...rows: readonly (readonly [number, number, string])[]): IntrinsicRule {
  return (call) => {
    for (const [index, max, message] of rows) check(immediate(call, index) <= max, message, call);
  };
}
