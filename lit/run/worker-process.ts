import { spawn, type ChildProcess } from "node:child_process";
import { closeSync, fstatSync, readSync } from "node:fs";
import type { Duplex } from "node:stream";
import { killProcessTree } from "../process/kill.ts";
import { descriptors, type Report } from "../worker/protocol.ts";
import { openAnonymousFile, type JobBoard } from "./job-board.ts";

export interface WorkerExit {
  readonly pid: number;
  readonly exitCode: number | null;
  readonly signal: NodeJS.Signals | null;
  /** The end of what the process wrote to its own standard streams, such as V8's last words. */
  readonly log: string;
}

export interface WorkerListener<Result> {
  onReport(report: Report<Result>): void;
  /** Comes after every report. */
  onExit(exit: WorkerExit): void;
}

const logTailBytes = 16_384;

function readTail(descriptor: number): string {
  const { size } = fstatSync(descriptor);
  const tail = Buffer.alloc(Math.min(size, logTailBytes));
  readSync(descriptor, tail, 0, tail.length, size - tail.length);
  return tail.toString();
}

/** A worker as a process: it leads a session of its own, so it has no terminal and gets no Ctrl-C. */
export class WorkerProcess<Result> {
  readonly exited: Promise<void>;
  private readonly child: ChildProcess;
  private readonly channel: Duplex | undefined;
  private mayLeaveProcesses = false;

  constructor(entry: string, board: JobBoard, listener: WorkerListener<Result>) {
    const log = openAnonymousFile();
    this.child = spawn(process.execPath, [entry], {
      detached: true,
      stdio: ["ignore", log, log, "pipe", board.tickets, board.payloads],
      // Loading extra certificates would double Node's start-up. Tests get their own environment.
      env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined },
    });
    this.channel = this.child.stdio?.[descriptors.channel] as Duplex | undefined;
    this.readReports(listener);

    let spawnError = "";
    this.child.on("error", (error) => (spawnError = `${error.message}\n`));
    this.child.on("exit", () => this.mayLeaveProcesses || this.kill());
    this.exited = new Promise((resolve) => {
      this.child.on("close", (exitCode, signal) => {
        const text = spawnError + readTail(log);
        closeSync(log);
        listener.onExit({ pid: this.child.pid ?? 0, exitCode, signal, log: text });
        resolve();
      });
    });
  }

  wake(): void {
    this.channel?.write("!");
  }

  /** Lets a waiting worker exit by itself, so that it writes its coverage or profile. */
  dismiss({ mayLeaveProcesses = false } = {}): void {
    this.mayLeaveProcesses = mayLeaveProcesses;
    this.channel?.end();
  }

  /** Ends the worker and everything that it started. */
  kill(): void {
    if (this.child.pid !== undefined) killProcessTree(this.child.pid);
  }

  private readReports(listener: WorkerListener<Result>): void {
    let partial = "";
    // A broken channel means a dead worker, which its exit reports.
    this.channel?.on("error", () => {});
    this.channel?.setEncoding("utf8").on("data", (chunk: string) => {
      const lines = chunk.split("\n");
      lines[0] = partial + lines[0];
      partial = lines.pop() ?? "";
      for (const line of lines) listener.onReport(JSON.parse(line) as Report<Result>);
    });
  }
}
