import type { Session } from "../config/session.ts";
import type { Discovery } from "../discovery/index.ts";
import { repeatCommand } from "../explain/repeat-command.ts";
import { Broadcast } from "../report/broadcast.ts";
import type { RunSummary, StopReason } from "../report/events.ts";
import type { ExecutionSettings, TestJob, TestJobResult, TestSetup } from "../worker/test-job.ts";
import { History } from "./history.ts";
import type { RunOptions } from "./options.ts";
import { expandParts } from "./parts.ts";
import type { WorkerPool } from "./pool.ts";
import { isFailure, type TestResult } from "./result.ts";
import { noTestsDiscovered, RunError } from "./run-error.ts";
import { applyFilters, candidatesOf, inOrder, takeShard, withFirst, type Candidate } from "./selection.ts";
import { TemporaryFolder } from "./temporary-folder.ts";
import { testBatch } from "./test-batch.ts";

export type TestPool = Pick<WorkerPool<TestSetup, TestJob, TestJobResult>, "warmUp" | "run" | "close">;

/** Timers cannot wait much longer. */
const longestLimit = 2_000_000;

/** One run of discovered tests, from their selection to the last event. */
export class TestRun {
  private readonly discovery: Discovery;
  private readonly options: RunOptions;
  private readonly session: Session;
  private readonly reporter: Broadcast;
  private readonly history = new History();
  private readonly candidates: readonly Candidate[];
  private readonly results = new Map<Candidate, TestResult>();
  private readonly stopper = new AbortController();
  /** The tests that pass the filters, of all shards. */
  private wanted: readonly Candidate[] = [];
  private failures = 0;

  constructor(discovery: Discovery, options: RunOptions, session: Session) {
    this.discovery = discovery;
    this.options = options;
    this.session = session;
    this.reporter = new Broadcast([...(options.reporters ?? []), ...discovery.reporters]);
    this.candidates = candidatesOf(discovery.tests, this.history);
  }

  /** Uses the pool up. */
  async run(pool: TestPool, mostWorkers: number): Promise<RunSummary> {
    const timeout = this.chooseTimeout();
    const selected = this.select();
    if (selected.length === 0) return this.conclude(selected, 0);

    const workers = Math.min(mostWorkers, selected.length);
    const tests = selected.map(({ identity }) => identity);
    const start = process.uptime();
    this.reporter.onRunStart({ tests, discovered: this.candidates.length, workers });
    await this.execute(pool, selected, workers, timeout);
    return this.conclude(selected, process.uptime() - start);
  }

  private async conclude(selected: readonly Candidate[], elapsed: number): Promise<RunSummary> {
    const summary = this.summarize(selected, elapsed);
    if (this.options.recordTimes ?? true)
      this.history.save((path) => this.session.report("warning", `Could not save test time: ${path}`));
    await this.reporter.onRunEnd(summary);
    return summary;
  }

  private chooseTimeout(): number {
    const configured = this.discovery.timeout;
    const { timeout = configured, singleProcess } = this.options;
    // A test may stand at a breakpoint for any time.
    if (singleProcess) return this.options.timeout ?? 0;
    if (timeout !== configured) {
      this.session.report(
        "note",
        `The test suite configuration requested an individual test timeout of ${configured} seconds but a ` +
          `timeout of ${timeout} seconds was requested on the command line. Forcing timeout to be ${timeout} seconds.`,
      );
    }
    return Math.min(timeout, longestLimit);
  }

  private select(): readonly Candidate[] {
    const { shard, order, maxTests, allowEmptyRuns } = this.options;
    const { stderr } = this.session.options;
    if (this.candidates.length === 0) throw noTestsDiscovered();

    let chosen = applyFilters(this.candidates, this.options);
    this.wanted = chosen;
    if (chosen.length === 0) {
      const problem = `filter did not match any tests (of ${this.candidates.length} discovered).  `;
      if (!allowEmptyRuns) throw new RunError(`${problem}Use '--allow-empty-runs' to suppress this error.`);
      stderr.write(`error: ${problem}Suppressing error because '--allow-empty-runs' was specified.\n`);
    } else if (shard) {
      const { members, description } = takeShard(chosen, shard);
      this.session.report("note", description);
      if (members.length === 0)
        stderr.write(
          "warning: shard does not contain any tests.  Consider decreasing the number of shards.\n",
        );
      chosen = members;
    }
    return withFirst(inOrder(chosen, order), this.options.first).slice(0, maxTests);
  }

  private async execute(
    pool: TestPool,
    selected: readonly Candidate[],
    workers: number,
    timeout: number,
  ): Promise<void> {
    const { options, session } = this;
    const temporary =
      session.options.env.LIT_PRESERVES_TMP === undefined
        ? new TemporaryFolder((path) =>
            session.report("warning", `Failed to delete temp directory '${path}'`),
          )
        : undefined;
    const environment = temporary?.environment ?? {};
    const needsPython = selected.some(({ test }) => test.python?.id !== undefined);
    const settings: ExecutionSettings = {
      timeout,
      isolate: options.isolate ?? false,
      externalUtilities: options.externalUtilities ?? false,
      noExecute: options.noExecute ?? false,
      excludeExpectedFailures: options.excludeExpectedFailures ?? false,
      wantsEveryOutput: this.reporter.wantsEveryOutput,
      wantsExplanations: this.reporter.wantsExplanations,
      lint: options.strict ? "error" : options.warnings === false ? "off" : "warning",
      updateTests: options.updateTests ?? false,
      perTestCoverage: this.discovery.perTestCoverage,
      valgrind: options.valgrind,
      pythonSocket: needsPython ? await this.discovery.startPythonJobs({ timeout, environment }) : undefined,
      environment,
    };
    const { parallelismGroups } = this.discovery;
    const { signal } = this.stopper;
    const stopWatching = this.watchForStops();
    try {
      await pool.run(
        testBatch({ selected, settings, parallelismGroups, workers, signal, onResult: this.record }, options),
      );
    } finally {
      stopWatching();
      // Python takes as long to end as the workers do, and holds our output open until then.
      const closed = pool.close();
      this.discovery.close();
      await closed;
      temporary?.remove();
    }
  }

  private stop(reason: StopReason): void {
    this.stopper.abort(reason);
  }

  /** Returns the function that ends the watch. */
  private watchForStops(): () => void {
    const { signal, maxTime } = this.options;
    const interrupt = (): void => this.stop("interrupted");
    if (signal?.aborted) interrupt();
    signal?.addEventListener("abort", interrupt);
    const timer = maxTime && setTimeout(() => this.stop("max-time"), Math.min(maxTime, longestLimit) * 1000);
    return () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", interrupt);
    };
  }

  private readonly record = (candidate: Candidate, outcome: TestJobResult): void => {
    const explanation = outcome.explanation && {
      ...outcome.explanation,
      repeat: repeatCommand(candidate.test, this.options),
    };
    const result: TestResult = { test: candidate.identity, ...outcome, ...(explanation && { explanation }) };
    this.results.set(candidate, result);
    this.history.record(candidate.test, result);
    this.reporter.onTestResult(result);
    if (isFailure(result) && ++this.failures === this.options.maxFailures) this.stop("max-failures");
  };

  private summarize(selected: readonly Candidate[], elapsed: number): RunSummary {
    const chosen = new Set(selected);
    const results = inOrder(this.candidates, this.options.order).flatMap((candidate): TestResult[] => {
      const result = this.results.get(candidate);
      if (result) return expandParts(result);
      const code = chosen.has(candidate) ? "SKIPPED" : "EXCLUDED";
      const isUncounted = code === "EXCLUDED" && candidate.test.python?.hasParts;
      return isUncounted ? [] : [{ test: candidate.identity, code, output: "" }];
    });
    const namesOf = (candidates: Iterable<Candidate>): string[] =>
      Array.from(candidates, ({ identity }) => identity.name);
    return {
      results,
      elapsed,
      stopped: this.stopper.signal.reason as StopReason | undefined,
      shard: this.options.shard,
      tally: { wanted: namesOf(this.wanted), finished: namesOf(this.results.keys()) },
    };
  }
}
