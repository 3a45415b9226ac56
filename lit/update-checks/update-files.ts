// Finds the files, and updates them in worker processes.
import { realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";
import type { ConfigOptions } from "../config/session.ts";
import { sourcePath, type Test } from "../config/suite.ts";
import { WorkerPool, type LostJob } from "../run/pool.ts";
import { TemporaryFolder } from "../run/temporary-folder.ts";
import type { TestJob, TestSetup } from "../worker/test-job.ts";
import type { UpdateRequest, UpdateResult } from "./request.ts";

export interface UpdateSetup extends Pick<TestSetup, "suites" | "configs"> {
  readonly request: UpdateRequest;
}

export interface UpdateJob extends Pick<TestJob, "suite" | "config" | "pathInSuite"> {
  /** False for a file that was found in a folder. */
  readonly isNamed: boolean;
}

export interface UpdateListener {
  onStart(count: number): void;
  onResult(path: string, result: UpdateResult, isNamed: boolean): void;
}

export interface UpdateOptions extends ConfigOptions {
  readonly cwd: string;
  readonly paths: readonly string[];
  readonly request: UpdateRequest;
  readonly workers: number;
  /** Seconds for each file, in place of the configuration's limit. */
  readonly timeout?: number;
  readonly signal?: AbortSignal;
}

interface FoundFile {
  readonly test: Test;
  readonly isNamed: boolean;
  readonly size: number;
}

/** Each file once. The largest come first, so that no long job is left for the end. */
function distinctFiles(tests: readonly Test[], named: ReadonlySet<string>): FoundFile[] {
  const files = new Map<string, FoundFile>();
  for (const test of tests) {
    const size = statSync(sourcePath(test), { throwIfNoEntry: false })?.size;
    const path = size === undefined ? sourcePath(test) : realpathSync.native(sourcePath(test));
    files.set(path, { test, isNamed: named.has(path), size: size ?? 0 });
  }
  return [...files.values()].sort((a, b) => b.size - a.size);
}

function lossOf({ timedOut, signal, exitCode, log }: LostJob): UpdateResult {
  const reason = timedOut
    ? "its commands reached the time limit"
    : `its worker died (${signal ?? exitCode})\n${log}`;
  return { status: "failed", reason: reason.trimEnd() };
}

/** Throws a `ConfigurationError` or a `RunError` when nothing can be done. */
export async function updateFiles(options: UpdateOptions, listener: UpdateListener): Promise<void> {
  const { request, workers, signal } = options;
  const paths = options.paths.map((path) => resolve(options.cwd, path));
  const missing = new Set(paths.filter((path) => !statSync(path, { throwIfNoEntry: false })));
  const existing = paths.filter((path) => !missing.has(path));
  const named = new Set(existing.map((path) => realpathSync.native(path)));
  const pool = new WorkerPool<UpdateSetup, UpdateJob, UpdateResult>("update-worker");
  // A worker that is killed cannot remove its drafts.
  const scratch = new TemporaryFolder(() => {});
  try {
    pool.warmUp(1);
    const { discover } = await import("../discovery/index.ts");
    const discovery = await discover(existing, { ...options, anyNamedFile: true });
    const files = distinctFiles(discovery.tests, named);
    const suites = [...new Set(files.map(({ test }) => test.suite))];
    const configs = [...new Set(files.map(({ test }) => test.config))];
    const report = (index: number, result: UpdateResult): void =>
      listener.onResult(sourcePath(files[index].test), result, files[index].isNamed);

    listener.onStart(files.length + missing.size);
    for (const path of missing)
      listener.onResult(path, { status: "failed", reason: "No such file or directory" }, true);
    await pool
      .run({
        setup: { request: { ...request, scratch: scratch.environment.TMPDIR }, suites, configs },
        count: files.length,
        workers,
        signal,
        timeLimit: options.timeout ?? discovery.timeout,
        job(index) {
          const { test, isNamed } = files[index];
          const [suite, config] = [suites.indexOf(test.suite), configs.indexOf(test.config)];
          return { suite, config, pathInSuite: test.pathInSuite, isNamed };
        },
        onResult: report,
        onLost: (index, loss) => report(index, lossOf(loss)),
      })
      .finally(() => discovery.close());
  } finally {
    await pool.close();
    scratch.remove();
  }
}
