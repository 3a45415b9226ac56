import type { Limits } from "../process/child.ts";

export type Environment = Readonly<Record<string, string>>;

/** What built-in commands change. Shared values are replaced, never modified, so a shallow copy is a subshell's. */
export interface ShellState {
  cwd: string;
  env: Environment;
  folderStack: readonly string[];
  umask?: number;
  limits?: Limits;
}

const ownEnvironments = new WeakMap<ShellState, Record<string, string>>();

/** An environment that this shell may modify. A copy for each `export` would make many of them quadratic. */
export function ownEnvironment(state: ShellState): Record<string, string> {
  const known = ownEnvironments.get(state);
  const own = known === state.env ? known : { ...state.env };
  ownEnvironments.set(state, own);
  return (state.env = own);
}

/** A command that the shell cannot run. It ends the whole script, whatever `not` or `||` says. */
export class ShellError extends Error {}

export const shellErrorExitCode = 127;

export interface Outcome {
  /** Negative for a signal. */
  readonly exitCode: number;
  /** The command gave no answer, so no negation turns this into a success. */
  readonly isInconclusive?: boolean;
  /** The signal behind a failure of `not`, which its exit code hides. */
  readonly hiddenSignal?: number;
  /** Nothing more of the script runs. */
  readonly isFatal?: boolean;
}

export const fatal: Outcome = { exitCode: shellErrorExitCode, isInconclusive: true, isFatal: true };

export const inconclusive: Outcome = { exitCode: 1, isInconclusive: true };
