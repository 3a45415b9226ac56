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

export type ResultCode = keyof typeof resultKinds;

export const resultCodes = Object.keys(resultKinds) as ResultCode[];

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
  readonly sourcePath: string;
}

export interface TestResult extends Verdict {
  readonly test: TestIdentity;
  /** Absent for a test that did not run. */
  readonly timing?: Timing;
}

export function isFailure({ code }: Pick<Verdict, "code">): boolean {
  return resultKinds[code].isFailure;
}
