import type { Explanation } from "../explain/explanation.ts";

/** What a result code is called in the summary, and whether it fails the run. */
export interface ResultKind {
  readonly label: string;
  readonly isFailure: boolean;
}

/** lit's result codes, in the order of its summary. */
export const resultKinds = {
  EXCLUDED: { label: "Excluded", isFailure: false },
  SKIPPED: { label: "Skipped", isFailure: false },
  UNSUPPORTED: { label: "Unsupported", isFailure: false },
  PASS: { label: "Passed", isFailure: false },
  FLAKYPASS: { label: "Passed With Retry", isFailure: false },
  XFAIL: { label: "Expectedly Failed", isFailure: false },
  UNRESOLVED: { label: "Unresolved", isFailure: true },
  TIMEOUT: { label: "Timed Out", isFailure: true },
  FAIL: { label: "Failed", isFailure: true },
  XPASS: { label: "Unexpectedly Passed", isFailure: true },
} as const satisfies Record<string, ResultKind>;

export type StandardCode = keyof typeof resultKinds;

/** A test format written in Python may add codes of its own. */
export type ResultCode = StandardCode | (string & {});

export const resultCodes = Object.keys(resultKinds) as StandardCode[];

/** A line of a file, and what is to be said about it. */
export interface Annotation {
  /** An error is the line that failed, a warning is a likely mistake, and a note is the cause of a skip. */
  readonly severity: "error" | "warning" | "note";
  /** Absolute. */
  readonly path: string;
  readonly line: number;
  readonly column?: number;
  readonly message: string;
  /** The text of the line. */
  readonly excerpt?: string;
}

/** Something that a test measured. */
export interface Metric {
  readonly value: unknown;
  /** The value as the console shows it. */
  readonly text: string;
}

/** A result that a test reports beside its own, such as one benchmark of several. */
export interface MicroResult extends Pick<Verdict, "code" | "customKind" | "output" | "metrics"> {
  readonly name: string;
  readonly elapsed?: number;
}

/** One case of a test that is only a way to run many, as a shard of a GoogleTest program is. */
export interface Part extends Pick<Verdict, "code" | "output" | "annotations"> {
  readonly pathInSuite: string;
  readonly caseName: string;
  readonly elapsed: number;
}

/** How a test came out. Plain data, so that it can cross from a worker. */
export interface Verdict {
  readonly code: ResultCode;
  /** The log as lit prints it. Empty for a test that did not fail, unless a reporter wants every log. */
  readonly output: string;
  /** The logs of the failed attempts before the last, for a test that was retried. */
  readonly earlierOutputs?: readonly string[];
  readonly allowedAttempts?: number;
  /** Advice about a failure, which is no part of lit's log. */
  readonly hints?: readonly string[];
  /** The first error among these is where the test failed. */
  readonly annotations?: readonly Annotation[];
  /** Why the test failed, if a reporter wants to know. */
  readonly explanation?: Explanation;
  /** For a code that is not standard. The summary lists such codes last, by rank. */
  readonly customKind?: ResultKind & { readonly rank: number };
  /** The requirements that a format written in Python found unmet. */
  readonly missingFeatures?: readonly string[];
  /** With `updateTests`, the command that failed, if none of our updaters has dealt with it. */
  readonly unrepaired?: { words: readonly string[]; exitCode: number; stdout: string; stderr: string };
  readonly metrics?: Readonly<Record<string, Metric>>;
  readonly microResults?: readonly MicroResult[];
  /** These stand for the test in the run's summary and reports. */
  readonly parts?: readonly Part[];
}

export interface Timing {
  /** Seconds since the epoch. */
  readonly start: number;
  readonly elapsed: number;
  /** The worker's process. */
  readonly pid: number;
}

/** A test as reporters see it. */
export interface TestIdentity {
  /** `suite :: path/in/suite` */
  readonly name: string;
  readonly suiteName: string;
  readonly pathInSuite: string;
  /** For a part, the end of `pathInSuite` that is its own name, which may have slashes. */
  readonly caseName?: string;
  readonly sourcePath: string;
}

export interface TestResult extends Verdict {
  readonly test: TestIdentity;
  /** Absent for a test that did not run. */
  readonly timing?: Timing;
}

export function kindOf({ code, customKind }: Pick<Verdict, "code" | "customKind">): ResultKind {
  return customKind ?? resultKinds[code as StandardCode];
}

export function isFailure(result: Pick<Verdict, "code" | "customKind">): boolean {
  return kindOf(result).isFailure;
}

/** Whether the test's commands were never run. */
export function isSkip({ code }: Pick<Verdict, "code">): boolean {
  return code === "EXCLUDED" || code === "SKIPPED" || code === "UNSUPPORTED";
}
