import { packagePath } from "../../support/package-path.ts";
import { ignoreBystanders } from "../process/process-table.ts";
import type { Report } from "../worker/protocol.ts";
import { JobBoard } from "./job-board.ts";
import { JobQueue, type JobGroup } from "./job-queue.ts";
import { RunError, temporaryFolderError } from "./run-error.ts";
import { WorkerProcess, type WorkerExit } from "./worker-process.ts";

/** A job whose worker ended under it. */
export interface LostJob extends WorkerExit {
  /** The pool killed the worker at the time limit. */
  readonly timedOut: boolean;
  /** In seconds. */
  readonly elapsed: number;
}

/** The work for a pool. Jobs go by number. The setup, the jobs and the results must survive JSON. */
export interface Batch<Setup, Job, Result> {
  /** Given once to each worker. */
  readonly setup: Setup;
  readonly count: number;
  readonly workers: number;
  /** Seconds after which a job's worker is killed. */
  readonly timeLimit?: number;
  /** No job starts before the result of its worker's last one has been heard. Slower. */
  readonly lockstep?: boolean;
  /** The jobs run no code of the user's, so their workers have nothing to do on exit. */
  readonly isOnlyOurCode?: boolean;
  /** Ends the batch at once. No result is given after it. */
  readonly signal?: AbortSignal;
  job(index: number): Job;
  groupOf?(this: void, index: number): JobGroup | undefined;
  onResult(index: number, result: Result): void;
  /** Asked first of a lost job. True runs it again. */
  shouldRetry?(index: number, loss: LostJob): boolean;
  onLost(index: number, loss: LostJob): void;
}

interface Worker<Result> {
  readonly process: WorkerProcess<Result>;
  /** "searching" lasts from being woken to the first report. */
  state: number | "new" | "searching" | "idle" | "retired";
  hasReported: boolean;
  /** How many tickets there were when it was last woken. */
  ticketsSeen: number;
  startedAt: number;
  timer?: NodeJS.Timeout;
  /** The job that it was killed for. */
  overdueJob?: number;
}

interface Running<Setup, Job, Result> {
  readonly batch: Batch<Setup, Job, Result>;
  readonly queue: JobQueue;
  readonly resolve: () => void;
  readonly reject: (error: unknown) => void;
  unfinished: number;
}

/** How many jobs are posted ahead for each worker. */
const lookahead = 256;
const longestTimerDelay = 2 ** 31 - 1;

/** Runs one batch of jobs in worker processes, each of which takes one job at a time. */
export class WorkerPool<Setup, Job, Result> {
  private readonly nodeArguments: readonly string[];
  private readonly board = new JobBoard();
  private readonly workers = new Set<Worker<Result>>();
  /** Jobs that are posted, and that no worker has announced. */
  private readonly unclaimed = new Set<number>();
  /** Jobs that are posted and have no result. */
  private outstanding = 0;
  private running: Running<Setup, Job, Result> | undefined;
  private needsOrderlyExits = true;
  private closed: Promise<void> | undefined;

  /** `entryName` names a `NAME.entry.ts` that calls `serveJobs`. */
  constructor(entryName: string, args: readonly string[] = []) {
    this.nodeArguments = [packagePath(`dist/${entryName}.js`), ...args];
    ignoreBystanders();
    process.on("exit", this.killWorkers);
  }

  /** Starts workers before there is work, so that they load while the caller prepares it. */
  warmUp(count: number): void {
    while (this.workers.size < count) this.startWorker();
  }

  async run(batch: Batch<Setup, Job, Result>): Promise<void> {
    if (batch.signal?.aborted) return;
    const { NODE_OPTIONS, NODE_V8_COVERAGE } = process.env;
    this.needsOrderlyExits = !batch.isOnlyOurCode || Boolean(NODE_OPTIONS || NODE_V8_COVERAGE);
    this.board.postSetup(batch.setup);
    const stop = (): void => this.finish();
    batch.signal?.addEventListener("abort", stop);
    await new Promise<void>((resolve, reject) => {
      const queue = new JobQueue(batch.count, batch.groupOf);
      this.running = { batch, queue, resolve, reject, unfinished: batch.count };
      this.advance(() => {});
    }).finally(() => batch.signal?.removeEventListener("abort", stop));
  }

  /** Ends every worker, and every process that a job started. */
  close(): Promise<void> {
    return (this.closed ??= this.shutDown());
  }

  private async shutDown(): Promise<void> {
    const workers = [...this.workers];
    const idle = workers.flatMap(({ process, state }) => (state === "idle" ? process : []));
    const others = workers.filter(({ state }) => state !== "idle");
    for (const { process, state } of others) if (state !== "retired") process.kill();
    // Waiting for an orderly exit is a tenth of a small run.
    if (this.needsOrderlyExits) await WorkerProcess.dismissAll(idle);
    else WorkerProcess.killAll(idle);
    await Promise.all(others.map((worker) => worker.process.exited));
    process.off("exit", this.killWorkers);
    this.board.close();
  }

  private readonly killWorkers = (): void => {
    for (const worker of this.workers) worker.process.kill();
  };

  private finish(): void {
    this.running?.resolve();
    this.running = undefined;
  }

  /** Takes in an event, then does whatever that has made possible. */
  private advance(takeIn: (running: Running<Setup, Job, Result>) => void): void {
    const { running } = this;
    if (!running) return;
    try {
      takeIn(running);
      if (running.unfinished === 0) this.finish();
      if (this.running) this.dispatch(running);
    } catch (error) {
      running.reject(error);
      this.running = undefined;
    }
  }

  private dispatch({ batch, queue }: Running<Setup, Job, Result>): void {
    this.recoverLostTickets(queue);
    const window = batch.workers * (batch.lockstep ? 1 : lookahead);
    const jobs =
      batch.lockstep || this.outstanding <= window / 2 ? queue.take(window - this.outstanding) : [];
    if (jobs.length > 0) this.board.post(jobs, (job) => batch.job(job));
    for (const job of jobs) this.unclaimed.add(job);
    this.outstanding += jobs.length;

    if (this.unclaimed.size === 0) return;
    this.warmUp(Math.min(batch.workers, this.outstanding));
    for (const worker of this.workers) {
      const isWaiting = worker.state === "new" || worker.state === "idle";
      if (!isWaiting || worker.ticketsSeen === this.board.posted) continue;
      worker.state = "searching";
      worker.ticketsSeen = this.board.posted;
      worker.process.wake();
    }
  }

  /** A worker can be killed between taking a ticket and saying so. The others then find nothing to do. */
  private recoverLostTickets(queue: JobQueue): void {
    if (this.workers.size === 0) return;
    for (const { state, ticketsSeen } of this.workers) {
      if (state !== "idle" || ticketsSeen < this.board.posted) return;
    }
    for (const job of this.unclaimed) this.requeue(queue, job);
    this.unclaimed.clear();
  }

  private requeue(queue: JobQueue, job: number): void {
    this.outstanding--;
    queue.putBack(job);
  }

  private settle(running: Running<Setup, Job, Result>, job: number): void {
    this.outstanding--;
    running.unfinished--;
    running.queue.finish(job);
  }

  private startWorker(): void {
    const worker: Worker<Result> = {
      process: new WorkerProcess(this.nodeArguments, this.board, {
        onReport: (report) => this.advance((running) => this.hear(running, worker, report)),
        onExit: (exit) => {
          clearTimeout(worker.timer);
          this.workers.delete(worker);
          this.advance((running) => this.mourn(running, worker, exit));
        },
      }),
      state: "new",
      hasReported: false,
      ticketsSeen: 0,
      startedAt: 0,
    };
    this.workers.add(worker);
  }

  private hear(running: Running<Setup, Job, Result>, worker: Worker<Result>, report: Report<Result>): void {
    const previous = worker.state;
    worker.state = report.next;
    worker.hasReported = true;
    clearTimeout(worker.timer);
    if (report.next === "retired") worker.process.dismiss();
    if (typeof report.next === "number") this.watch(worker, report.next, running.batch.timeLimit);
    if (typeof previous === "number" && previous !== report.next) {
      this.settle(running, previous);
      running.batch.onResult(previous, report.result as Result);
    }
  }

  private watch(worker: Worker<Result>, job: number, timeLimit: number | undefined): void {
    this.unclaimed.delete(job);
    worker.startedAt = Date.now();
    if (!timeLimit) return;
    const expire = (): void => {
      worker.overdueJob = job;
      worker.process.kill();
    };
    worker.timer = setTimeout(expire, Math.min(timeLimit * 1000, longestTimerDelay));
  }

  private mourn(running: Running<Setup, Job, Result>, worker: Worker<Result>, exit: WorkerExit): void {
    if (exit.writeFailure) throw temporaryFolderError(exit.writeFailure);
    if (!worker.hasReported) {
      const cause = exit.signal ?? `exit code ${exit.exitCode}`;
      throw new RunError(`a worker process could not start (${cause})\n${exit.log}`.trimEnd());
    }
    const job = worker.state;
    if (typeof job !== "number") return;
    const timedOut = worker.overdueJob === job;
    // The overdue job ended just in time, and the kill hit the next.
    if (worker.overdueJob !== undefined && !timedOut) return this.requeue(running.queue, job);
    const loss = { ...exit, timedOut, elapsed: (Date.now() - worker.startedAt) / 1000 };
    if (running.batch.shouldRetry?.(job, loss)) return this.requeue(running.queue, job);
    this.settle(running, job);
    running.batch.onLost(job, loss);
  }
}
