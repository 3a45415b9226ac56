import { join } from "node:path";
import type { Suite } from "../config/suite.ts";
import type { ExecutionSettings, FatalCall, TestJob, TestJobResult, TestSetup } from "../worker/test-job.ts";
import { fatalCallOf, resultOfLostTest } from "./lost-test.ts";
import type { RunOptions } from "./options.ts";
import type { Batch } from "./pool.ts";
import type { Candidate } from "./selection.ts";

export interface TestBatchParts {
  readonly selected: readonly Candidate[];
  readonly settings: ExecutionSettings;
  readonly parallelismGroups: Readonly<Record<string, number>>;
  readonly workers: number;
  readonly signal: AbortSignal;
  onResult(this: void, candidate: Candidate, result: TestJobResult): void;
}

/** How long a worker has after a timeout to end the test itself, which gives a fuller log. */
const graceSeconds = 1;

function numbered<Item>(items: readonly Item[]): Map<Item, number> {
  return new Map([...new Set(items)].map((item, index) => [item, index]));
}

function expectationOverride(options: RunOptions): (candidate: Candidate) => boolean | undefined {
  const failing = new Set(options.xfail);
  const passing = new Set(options.xfailNot);
  return ({ identity: { name, pathInSuite } }) => {
    if (passing.has(name) || passing.has(pathInSuite)) return false;
    return failing.has(name) || failing.has(pathInSuite) ? true : undefined;
  };
}

/** Describes tests as a pool's jobs. */
export function testBatch(
  parts: TestBatchParts,
  options: RunOptions,
): Batch<TestSetup, TestJob, TestJobResult> {
  const { selected, settings, workers, signal, onResult } = parts;
  const suites = numbered(selected.map(({ test }) => test.suite));
  const configs = numbered(selected.map(({ test }) => test.config));
  const groups = new Map(Object.entries(parts.parallelismGroups).map(([name, limit]) => [name, { limit }]));
  const groupOf = ({ test }: Candidate): { limit: number } | undefined =>
    groups.get(test.python?.parallelismGroup ?? test.config.parallelismGroup ?? "");
  const expectedToFail = expectationOverride(options);
  const fatalCalls = new Map<number, FatalCall[]>();
  const withTempRoot = (suite: Suite, index: number): Suite =>
    options.tempRoot === undefined ? suite : { ...suite, tempRoot: join(options.tempRoot, `suite-${index}`) };
  return {
    setup: {
      settings,
      suites: [...suites.keys()].map(withTempRoot),
      configs: [...configs.keys()],
      testCount: selected.length,
    },
    count: selected.length,
    workers,
    signal,
    timeLimit: settings.timeout && settings.timeout + graceSeconds,
    isOnlyOurCode: [...configs.keys()].every(({ toolModule }) => !toolModule),
    lockstep: selected.some(groupOf) || options.maxFailures !== undefined,
    job(index) {
      const { suite, config, pathInSuite, python } = selected[index].test;
      return {
        suite: suites.get(suite) as number,
        config: configs.get(config) as number,
        pathInSuite,
        pythonId: python?.id,
        expectedToFail: expectedToFail(selected[index]),
        fatalCalls: fatalCalls.get(index),
      };
    },
    groupOf: (index) => groupOf(selected[index]),
    onResult: (index, result) => onResult(selected[index], result),
    shouldRetry(index, loss) {
      const call = fatalCallOf(loss);
      if (call) fatalCalls.set(index, [...(fatalCalls.get(index) ?? []), call]);
      return call !== undefined;
    },
    onLost: (index, loss) => onResult(selected[index], resultOfLostTest(loss, settings.timeout)),
  };
}
