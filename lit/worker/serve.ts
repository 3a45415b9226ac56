import { fstatSync, readSync, writeFileSync, writeSync } from "node:fs";
import { describeSystemError } from "../../support/system-error.ts";
import {
  descriptors,
  quietMilliseconds,
  readTicket,
  ticketSize,
  wakeSignal,
  type Mark,
  type Report,
  type Ticket,
} from "./protocol.ts";

/** What a job can ask of the worker that runs it. */
export interface JobControl {
  /** Starts the pool's time limit afresh. */
  restartClock(): void;
  /** Replaces this worker after the job, and ends every process that it started. */
  retire(): void;
  /** Notes how far the job has come, in case the worker dies. The job must leave it at 0. */
  mark(progress: number): void;
}

/** With no worker to replace, a job has nothing to ask for. */
export const noControl: JobControl = { restartClock() {}, retire() {}, mark() {} };

export type JobHandler<Job, Result> = (job: Job, control: JobControl) => Promise<Result>;

const ticketBuffer = Buffer.alloc(ticketSize);

/** Reads the ticket at a position or, given none, claims the next. */
function takeTicket(position: number | null = null): Ticket | undefined {
  const length = readSync(descriptors.tickets, ticketBuffer, 0, ticketSize, position);
  return length === 0 ? undefined : readTicket(ticketBuffer);
}

function readPayload({ offset, length }: Ticket): unknown {
  const payload = Buffer.allocUnsafe(length);
  readSync(descriptors.payloads, payload, 0, length, offset);
  return JSON.parse(payload.toString());
}

function append(entry: Report<unknown> | Mark): void {
  try {
    writeFileSync(descriptors.reports, `${JSON.stringify(entry)}\n`);
  } catch (error) {
    // A full disk must not pass for a crash of the test. During a tool's call, `process.exit` is the tool's.
    writeSync(descriptors.channel, describeSystemError(error));
    process.kill(process.pid, "SIGKILL");
  }
}

let quietUntil = 0;

function send(report: Report<unknown>): void {
  append(report);
  const now = process.uptime() * 1000;
  if (now < quietUntil && typeof report.next === "number") return;
  quietUntil = now + quietMilliseconds;
  writeSync(descriptors.channel, wakeSignal);
}

/** Blocks until there may be tickets. False when the pool has closed. */
function waitForTickets(): boolean {
  return readSync(descriptors.channel, Buffer.alloc(1)) > 0;
}

/** Runs jobs until none is left. False if the worker has retired. */
async function runAvailableJobs<Job, Result>(handle: JobHandler<Job, Result>): Promise<boolean> {
  let result: Result | undefined;
  let retired = false;
  for (let ticket = takeTicket(); ticket; ticket = retired ? undefined : takeTicket()) {
    const next = ticket.job;
    send({ result, next });
    result = await handle(readPayload(ticket) as Job, {
      restartClock: () => send({ next }),
      retire: () => (retired = true),
      mark: (mark) => append({ mark }),
    });
    // A rejection that the job left unhandled must surface now, not during the next job.
    await new Promise(setImmediate);
  }
  send({ result, next: retired ? "retired" : "idle" });
  return !retired;
}

/** Does what jobs are likely to need, for as long as the pool has posted nothing. */
export async function whileThereIsNoWork(...preparations: (() => unknown)[]): Promise<void> {
  for (const prepare of preparations) if (fstatSync(descriptors.tickets).size === 0) await prepare();
}

/** Makes this process a worker of a `WorkerPool`. An entry file awaits this at its top level. */
export async function serveJobs<Setup, Job, Result>(
  createHandler: (setup: Setup) => JobHandler<Job, Result>,
): Promise<never> {
  let handle: JobHandler<Job, Result> | undefined;
  while (waitForTickets()) {
    handle ??= createHandler(readPayload(takeTicket(0) as Ticket) as Setup);
    if (!(await runAvailableJobs(handle))) waitForTickets();
  }
  process.exit(0);
}
