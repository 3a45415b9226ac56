import type { TestIdentity, TestResult } from "../run/result.ts";

export interface RunStart {
  /** The tests that will run, in order. */
  readonly tests: readonly TestIdentity[];
  readonly discovered: number;
  readonly workers: number;
}

/** Why a run ended before all its tests had run. */
export type StopReason = "interrupted" | "max-failures" | "max-time";

export interface RunSummary {
  /** One for every discovered test, those that were excluded or skipped too. */
  readonly results: readonly TestResult[];
  /** In seconds. */
  readonly elapsed: number;
  readonly stopped?: StopReason;
}

/** A consumer of a run's events. */
export interface Reporter {
  /** Logs are made only for failures, unless some reporter sets this. */
  readonly wantsEveryOutput?: boolean;
  onRunStart?(start: RunStart): void;
  onTestResult?(result: TestResult): void;
  /** Called for an interrupted run too. */
  onRunEnd?(summary: RunSummary): void | Promise<void>;
}
