import { describeSignal } from "../process/signals.ts";
import type { Outcome } from "./state.ts";

export type Negation = "not" | "not --crash" | "!";

/** What a shell's child exits with when the program is missing or cannot be executed. */
const startFailures = new Map([
  [126, "Program could not be executed"],
  [127, "No such file or directory"],
]);

/** lit's shell judges the negations together. Only a lone `not` tells a crash from a failure. */
export function negateAsLit(outcome: Outcome, negations: readonly Negation[]): Outcome {
  if (negations.length === 0 || outcome.isInconclusive) return outcome;
  const isLoneNot = negations.length === 1 && negations[0] === "not";
  if (isLoneNot && outcome.exitCode < 0) return { exitCode: 1, hiddenSignal: -outcome.exitCode };
  const failed = outcome.exitCode !== 0;
  return { exitCode: failed === (negations.length % 2 === 1) ? 0 : 1 };
}

/** Each negation acts as LLVM's `not` program does, from the innermost out. */
export function negateAsProgram(
  outcome: Outcome,
  negations: readonly Negation[],
  report: (message: string) => void,
): Outcome {
  if (outcome.isInconclusive) return outcome;
  let { exitCode } = outcome;
  for (const negation of negations.toReversed()) {
    const trouble = exitCode < 0 ? describeSignal(-exitCode) : startFailures.get(exitCode);
    if (trouble) report(`error: ${trouble}\n`);
    const isExpected = negation === "not --crash" ? exitCode < 0 : exitCode !== 0 && !trouble;
    exitCode = isExpected ? 0 : 1;
  }
  return { exitCode };
}
