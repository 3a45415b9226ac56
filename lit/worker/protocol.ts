// How a pool and its workers talk.
//
// Jobs are not sent to a particular worker. The pool appends each to a file, and a ticket for it to a
// second file whose read position all workers share. Reading a ticket therefore claims it: no worker
// waits for the pool between jobs, and no job waits behind a slow one while another worker is free.
//
// A worker appends its reports to a file of its own. Waking the pool costs as much as a small test, so
// the worker does that only now and then, and the pool looks again shortly after each time.

/** The descriptors that a worker inherits. */
export const descriptors = {
  /** Carries `wakeSignal`. Any other text says why the worker could not write a report. */
  channel: 3,
  /** Its first ticket, which workers read in place, stands for the setup. */
  tickets: 4,
  payloads: 5,
  /** A line of JSON per `Report` or `Mark`. */
  reports: 6,
} as const;

/** Means "look for tickets" to a worker, and "look for reports" to the pool. */
export const wakeSignal = "!";

/** For this long after waking the pool, a busy worker does not do so again. */
export const quietMilliseconds = 8;

/** Says where a job's JSON lies in the payload file. */
export interface Ticket {
  readonly job: number;
  readonly offset: number;
  readonly length: number;
}

/** A power of two, so that no ticket crosses a page and is seen half written. */
export const ticketSize = 16;

export function writeTicket(target: Buffer, at: number, { job, offset, length }: Ticket): void {
  target.writeUInt32LE(job, at);
  target.writeUInt32LE(length, at + 4);
  target.writeDoubleLE(offset, at + 8);
}

export function readTicket(source: Buffer): Ticket {
  return { job: source.readUInt32LE(0), length: source.readUInt32LE(4), offset: source.readDoubleLE(8) };
}

/** Sent before a job starts, so the pool always knows which job a dead worker was running. */
export interface Report<Result> {
  /** Of the job that the worker was running. */
  readonly result?: Result;
  /** The job that it runs from now on, whose time limit starts afresh, or what it does instead. */
  readonly next: number | "idle" | "retired";
}

/** Sent during a job. */
export interface Mark {
  readonly mark: number;
}
