import type { ConfigOptions } from "../config/session.ts";
import type { Reporter } from "../report/events.ts";

export type TestOrder = "smart" | "lexical" | "random";

export type NamePattern = RegExp | ((name: string) => boolean);

/** Which of the discovered tests run, and in what order. */
export interface SelectionOptions {
  /** Only tests whose name matches run. */
  readonly filter?: NamePattern;
  /** Tests whose name matches do not. */
  readonly filterOut?: NamePattern;
  /** Only tests that failed last time run. */
  readonly filterFailed?: boolean;
  readonly maxTests?: number;
  /** By default "smart": last time's failures first, then the slowest. */
  readonly order?: TestOrder;
  /** The names of tests that come before all others, whatever the order. */
  readonly first?: readonly string[];
  /** Runs one of `count` parts of the tests. `index` counts from 1. */
  readonly shard?: { readonly index: number; readonly count: number };
}

/** The command line's options, as data. */
export interface RunOptions extends SelectionOptions, Partial<ConfigOptions> {
  /** Test files, and folders to search. */
  readonly paths: readonly string[];
  /** None by default. */
  readonly reporters?: readonly Reporter[];
  /** Aborting ends the run as Ctrl-C does. */
  readonly signal?: AbortSignal;
  /** How many tests run at once. By default, as many as there are cores. */
  readonly workers?: number;
  /** Seconds for each test, in place of the configuration's limit; 0 for none. */
  readonly timeout?: number;
  /** Seconds for the whole run. */
  readonly maxTime?: number;
  readonly maxFailures?: number;
  /** Whether dead checks are looked for, and annotated as warnings. True by default. */
  readonly warnings?: boolean;
  /** Makes a test with a dead check fail. */
  readonly strict?: boolean;
  /** Runs the tests one by one in this process, where a debugger can follow them. */
  readonly singleProcess?: boolean;
  /** Gives each test a fresh worker. */
  readonly isolate?: boolean;
  /** Names, or paths in their suite, of tests that are expected to fail. */
  readonly xfail?: readonly string[];
  /** The same, of tests that are expected to pass whatever they say. */
  readonly xfailNot?: readonly string[];
  readonly excludeExpectedFailures?: boolean;
  /** Lets a run go on when the filters leave no test. */
  readonly allowEmptyRuns?: boolean;
  /** Whether to write `.lit_test_times.txt`. True by default. */
  readonly recordTimes?: boolean;
}
