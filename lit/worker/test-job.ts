import type { Suite, TestConfig } from "../config/suite.ts";
import type { Timing, Verdict } from "../run/result.ts";

/** A worker's argument: its tests are likelier to call the bundled compiler than to start processes. */
export const expectsBundledTools = "bundled-tools";

/** What a run asks of every test. */
export interface ExecutionSettings {
  /** Seconds for each attempt; 0 for no limit. */
  readonly timeout: number;
  readonly isolate: boolean;
  readonly externalUtilities: boolean;
  readonly noExecute: boolean;
  readonly excludeExpectedFailures: boolean;
  readonly wantsEveryOutput: boolean;
  readonly wantsExplanations: boolean;
  /** What a dead check comes to. */
  readonly lint: "off" | "warning" | "error";
  readonly updateTests: boolean;
  readonly perTestCoverage: boolean;
  /** The command under which bash runs. */
  readonly valgrind?: readonly string[];
  /** Where to ask for a Python helper, if some test's format is written in Python. */
  readonly pythonSocket?: string;
  /** Added to each configuration's environment. */
  readonly environment: Readonly<Record<string, string>>;
}

export interface TestSetup {
  readonly settings: ExecutionSettings;
  readonly suites: readonly Suite[];
  readonly configs: readonly TestConfig[];
  /** How many tests the run has, for all its workers. */
  readonly testCount: number;
}

/** A call of a configured tool that killed an earlier worker. */
export interface FatalCall {
  /** Counts from 1 in each test. */
  readonly call: number;
  readonly lastWords: string;
}

export interface TestJob {
  /** Indexes into the setup's lists. */
  readonly suite: number;
  readonly config: number;
  readonly pathInSuite: string;
  /** See `PythonTest`. */
  readonly pythonId?: number;
  /** Overrides the test's XFAIL lines. */
  readonly expectedToFail?: boolean;
  readonly fatalCalls?: readonly FatalCall[];
}

export interface TestJobResult extends Verdict {
  readonly timing: Timing;
}
