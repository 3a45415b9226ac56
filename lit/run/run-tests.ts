import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import { isFile } from "../../support/file-kinds.ts";
import { Session } from "../config/session.ts";
import { discover } from "../discovery/index.ts";
import type { RunSummary } from "../report/events.ts";
import { expectsBundledTools } from "../worker/test-job.ts";
import type { RunOptions } from "./options.ts";
import { WorkerPool } from "./pool.ts";
import { isFailure } from "./result.ts";
import { TestRun, type TestPool } from "./test-run.ts";

export interface RunOutcome extends RunSummary {
  /** No test failed, and the run was not interrupted. */
  readonly passed: boolean;
  /** How many warnings were printed. */
  readonly warningCount: number;
}

/** More could be wasted on a folder with few tests, and would take cores from discovery. */
const mostEarlyWorkers = 4;

function earlyWorkers(paths: readonly string[], cwd: string): number {
  const areFewFiles = paths.length < mostEarlyWorkers && paths.every((path) => isFile(resolve(cwd, path)));
  return areFewFiles ? paths.length : mostEarlyWorkers;
}

/**
 * Finds tests and runs them. A failing test is a result, not an error.
 * Rejects with a `ConfigurationError` or a `RunError` when the run cannot take place.
 */
export async function runTests(options: RunOptions): Promise<RunOutcome> {
  const {
    paths,
    workers = availableParallelism(),
    stdout = process.stdout,
    stderr = process.stderr,
  } = options;
  if (!Number.isInteger(workers) || workers < 1) throw new RangeError("workers must be a positive integer");
  const session = new Session({ ...options, stdout, stderr });
  const pool: TestPool = options.singleProcess
    ? (await import("./single-process.ts")).singleProcessPool
    : new WorkerPool("test-worker", options.bundledTools ? [expectsBundledTools] : []);
  try {
    const early = Math.min(workers, earlyWorkers(paths, session.options.cwd));
    const discovery = await discover(paths, { ...session.options, meanwhile: () => pool.warmUp(early) });
    const summary = await new TestRun(discovery, options, session)
      .run(pool, options.singleProcess ? 1 : workers)
      .finally(() => discovery.close());
    return {
      ...summary,
      passed: summary.stopped !== "interrupted" && !summary.results.some(isFailure),
      warningCount: discovery.warningCount + session.warningCount,
    };
  } finally {
    await pool.close();
  }
}
