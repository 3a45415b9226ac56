// Finds the files, and updates them in worker processes.
import { realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { describeSystemError } from "../../support/system-error.ts";
import type { ConfigOptions } from "../config/session.ts";
import { sourcePath, type Test, type TestConfig } from "../config/suite.ts";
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

function inspectPath(path: string): { path: string; realPath: string; size: number; problem?: string } {
  try {
    return { path, realPath: realpathSync.native(path), size: statSync(path).size };
  } catch (error) {
    return { path, realPath: path, size: 0, problem: describeSystemError(error) };
  }
}

/** Each file once. The largest come first, so that no long job is left for the end. */
function distinctFiles(tests: readonly Test[], named: ReadonlySet<string>): FoundFile[] {
  const files = new Map<string, FoundFile>();
  for (const test of tests) {
    const { realPath, size } = inspectPath(sourcePath(test));
    files.set(realPath, { test, isNamed: named.has(realPath), size });
  }
  return [...files.values()].sort((a, b) => b.size - a.size);
}

function lossOf({ timedOut, signal, exitCode, log }: LostJob): UpdateResult {
  const reason = timedOut
    ? "its commands reached the time limit"
    : `its worker died (${signal ?? exitCode})\n${log}`;
  return { status: "failed", reason: reason.trimEnd() };
}

/** A program that leaves files or a daemon behind is traced by its `TMPDIR`, as in a run of the tests. */
function withTemporaryFolder(
  config: TestConfig,
  folder: TemporaryFolder,
  { env = process.env }: ConfigOptions,
): TestConfig {
  if (env.LIT_PRESERVES_TMP !== undefined) return config;
  return { ...config, environment: { ...config.environment, ...folder.environment } };
}

function numbered<Item>(items: readonly Item[]): Map<Item, number> {
  return new Map([...new Set(items)].map((item, index) => [item, index]));
}

/** Throws a `ConfigurationError` or a `RunError` when nothing can be done. */
export async function updateFiles(options: UpdateOptions, listener: UpdateListener): Promise<void> {
  const { request, workers, signal } = options;
  const inputs = options.paths.map((path) => inspectPath(resolve(options.cwd, path)));
  const unusable = inputs.filter(({ problem }) => problem);
  const usable = inputs.filter(({ problem }) => !problem);
  const pool = new WorkerPool<UpdateSetup, UpdateJob, UpdateResult>("update-worker");
  let scratch: TemporaryFolder | undefined;
  try {
    pool.warmUp(1);
    const { discover } = await import("../discovery/index.ts");
    const discovery = await discover(
      usable.map(({ path }) => path),
      { ...options, anyNamedFile: true },
    );
    const files = distinctFiles(discovery.tests, new Set(usable.map(({ realPath }) => realPath)));
    const suites = numbered(files.map(({ test }) => test.suite));
    const configs = numbered(files.map(({ test }) => test.config));
    const report = (index: number, result: UpdateResult): void =>
      listener.onResult(sourcePath(files[index].test), result, files[index].isNamed);

    listener.onStart(files.length + unusable.length);
    for (const { path, problem } of unusable)
      listener.onResult(path, { status: "failed", reason: problem }, true);
    // A worker that is killed cannot remove its drafts.
    const folder = (scratch = new TemporaryFolder(() => {}));
    await pool
      .run({
        setup: {
          request: { ...request, scratch: folder.environment.TMPDIR },
          suites: [...suites.keys()],
          configs: [...configs.keys()].map((config) => withTemporaryFolder(config, folder, options)),
        },
        count: files.length,
        workers,
        signal,
        timeLimit: options.timeout ?? discovery.timeout,
        job(index) {
          const { test, isNamed } = files[index];
          const [suite = 0, config = 0] = [suites.get(test.suite), configs.get(test.config)];
          return { suite, config, pathInSuite: test.pathInSuite, isNamed };
        },
        onResult: report,
        onLost: (index, loss) => report(index, lossOf(loss)),
      })
      .finally(() => discovery.close());
  } finally {
    await pool.close();
    scratch?.remove();
  }
}
