import type { CheckExplanation, Place } from "../../filecheck/explain/mismatch.ts";

/** A line of a test. */
export interface QuotedLine extends Place {
  readonly text: string;
}

/** A command that failed, other than a FileCheck whose failure is explained. */
export interface FailedCommand {
  readonly name: string;
  /** Such as "crashed with SIGSEGV" or "exited with 1". */
  readonly ending: string;
  /** What it printed, shortened. */
  readonly output: readonly string[];
}

/** Why a test failed. Plain data, for a terminal or a report to render. */
export interface Explanation extends CheckExplanation {
  /** The cause, in a sentence. */
  readonly message: string;
  /** The line to annotate: the directive at fault, or else the RUN line that failed. */
  readonly place: Place;
  readonly runLine: QuotedLine;
  readonly commands: readonly FailedCommand[];
  /** The words of a command that runs the test again. */
  readonly repeat?: readonly string[];
}
