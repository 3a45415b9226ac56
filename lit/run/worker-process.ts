import { spawn, type ChildProcess } from "node:child_process";
import type { Duplex } from "node:stream";
import { killProcessTree } from "../process/kill.ts";
import { killIfOrphaned } from "../process/watchdog.ts";
import { descriptors, quietMilliseconds, wakeSignal, type Mark, type Report } from "../worker/protocol.ts";
import { AnonymousFile } from "./anonymous-file.ts";
import type { JobBoard } from "./job-board.ts";

export interface WorkerExit {
  readonly pid: number;
  readonly exitCode: number | null;
  readonly signal: NodeJS.Signals | null;
  /** The end of what the process wrote to its own standard streams, such as V8's last words. */
  readonly log: string;
  /** What its job last gave to `JobControl.mark`. */
  readonly mark: number;
  /** Why it could not write a report, if that is what ended it. */
  readonly writeFailure: string;
}

export interface WorkerListener<Result> {
  onReport(report: Report<Result>): void;
  /** Comes after every report. */
  onExit(exit: WorkerExit): void;
}

const logTailBytes = 16_384;
/** Timers count whole milliseconds, and may fire that much early. */
const timerSlack = 2;

/** A worker as a process: it leads a session of its own, so it has no terminal and gets no Ctrl-C. */
export class WorkerProcess<Result> {
  readonly exited: Promise<void>;
  private readonly listener: WorkerListener<Result>;
  private readonly log = new AnonymousFile();
  private readonly reports = new AnonymousFile();
  private readonly child: ChildProcess;
  private readonly channel: Duplex | undefined;
  private reportsRead = 0;
  private secondLook: NodeJS.Timeout | undefined;
  private stopGuarding: (() => void) | undefined;
  private mark = 0;
  private spawnError = "";
  private writeFailure = "";
  private isLeftToCaller = false;

  constructor(
    nodeArguments: readonly string[],
    { tickets, payloads }: JobBoard,
    listener: WorkerListener<Result>,
  ) {
    this.listener = listener;
    const log = this.log.descriptor;
    this.child = spawn(process.execPath, nodeArguments, {
      detached: true,
      stdio: ["ignore", log, log, "pipe", tickets.descriptor, payloads.descriptor, this.reports.descriptor],
      // Loading extra certificates would double Node's start-up. Tests get their own environment.
      env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined },
    });
    this.channel = this.child.stdio?.[descriptors.channel] as Duplex | undefined;
    // A broken channel means a dead worker, which its exit reports.
    this.channel?.on("error", () => {});
    this.channel?.on("data", (chunk: Buffer) => {
      this.writeFailure += chunk.toString().replaceAll(wakeSignal, "");
      this.readReports();
      clearTimeout(this.secondLook);
      this.secondLook = setTimeout(() => this.readReports(), quietMilliseconds + timerSlack);
    });
    this.child.on("error", (error) => (this.spawnError = `${error.message}\n`));
    this.child.on("exit", () => {
      if (!this.isLeftToCaller) this.kill();
      this.stopGuarding?.();
    });
    this.exited = new Promise((resolve) => {
      this.child.on("close", (exitCode, signal) => resolve(this.conclude(exitCode, signal)));
    });
  }

  wake(): void {
    // Until it has work, a worker notices our end by itself.
    if (this.child.exitCode === null && !this.child.signalCode)
      this.stopGuarding ??= killIfOrphaned(this.child.pid, "group");
    this.channel?.write(wakeSignal);
  }

  /** Lets a waiting worker exit by itself, so that it writes its coverage or profile. */
  dismiss(): void {
    this.channel?.end();
  }

  /** Looking for the processes that workers have left takes time, so it is done once for all of them. */
  static async dismissAll(workers: readonly WorkerProcess<unknown>[]): Promise<void> {
    for (const worker of workers) {
      worker.isLeftToCaller = true;
      worker.dismiss();
    }
    await Promise.all(workers.map(({ exited }) => exited));
    WorkerProcess.killAll(workers);
  }

  static killAll(workers: readonly WorkerProcess<unknown>[]): void {
    for (const worker of workers) worker.isLeftToCaller = true;
    killProcessTree(...workers.flatMap(({ child }) => child.pid ?? []));
  }

  /** Ends the worker and everything that it started. */
  kill(): void {
    if (this.child.pid !== undefined) killProcessTree(this.child.pid);
  }

  private readReports(): void {
    const unread = this.reports.readFrom(this.reportsRead);
    const end = unread.lastIndexOf("\n");
    if (end < 0) return;
    this.reportsRead += end + 1;
    for (const line of unread.toString("utf8", 0, end).split("\n")) {
      const entry = JSON.parse(line) as Report<Result> | Mark;
      if ("mark" in entry) this.mark = entry.mark;
      else this.listener.onReport(entry);
    }
  }

  private conclude(exitCode: number | null, signal: NodeJS.Signals | null): void {
    clearTimeout(this.secondLook);
    this.readReports();
    const log = this.spawnError + this.log.readFrom(-logTailBytes).toString();
    this.log.close();
    this.reports.close();
    const { mark, writeFailure } = this;
    this.listener.onExit({ pid: this.child.pid ?? 0, exitCode, signal, log, mark, writeFailure });
  }
}
