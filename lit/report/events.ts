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
  readonly shard?: { readonly index: number; readonly count: number };
  /** The names of the tests that all shards together are to run, and of those that this run finished. */
  readonly tally: { readonly wanted: readonly string[]; readonly finished: readonly string[] };
}

/** A consumer of a run's events. */
export interface Reporter {
  /** Logs are made only for failures, unless some reporter sets this. */
  readonly wantsEveryOutput?: boolean;
  /** Failures are explained only if some reporter sets this. */
  readonly wantsExplanations?: boolean;
  onRunStart?(start: RunStart): void;
  onTestResult?(result: TestResult): void;
  /** Called for an interrupted run too, and alone for a run whose filter or shard leaves no test. */
  onRunEnd?(summary: RunSummary): void | Promise<void>;
}
