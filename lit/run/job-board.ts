import { closeSync, openSync, readSync, unlinkSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ticketSize, writeTicket } from "../worker/protocol.ts";

/** Opens a new file that lasts only as long as its descriptors. */
export function openAnonymousFile(): number {
  const path = join(tmpdir(), `tslit-${process.pid}-${Math.random().toString(36).slice(2)}`);
  const descriptor = openSync(path, "wx+", 0o600);
  unlinkSync(path);
  return descriptor;
}

function writeAt(descriptor: number, data: Buffer, position: number): void {
  for (let done = 0; done < data.length;)
    done += writeSync(descriptor, data, done, data.length - done, position + done);
}

/** The pool's side of the two files from which workers take their jobs. See `worker/protocol.ts`. */
export class JobBoard {
  readonly tickets = openAnonymousFile();
  readonly payloads = openAnonymousFile();
  /** How many tickets have ever been posted. */
  posted = 0;
  private payloadEnd = 0;

  /** Must come before any job. */
  postSetup(setup: unknown): void {
    this.post([0], () => setup);
    readSync(this.tickets, Buffer.alloc(ticketSize));
  }

  post(jobs: readonly number[], payloadOf: (job: number) => unknown): void {
    const tickets = Buffer.alloc(jobs.length * ticketSize);
    const start = this.payloadEnd;
    const payloads = jobs.map((job, index) => {
      const payload = JSON.stringify(payloadOf(job));
      const length = Buffer.byteLength(payload);
      writeTicket(tickets, index * ticketSize, { job, offset: this.payloadEnd, length });
      this.payloadEnd += length;
      return payload;
    });
    writeAt(this.payloads, Buffer.from(payloads.join("")), start);
    writeAt(this.tickets, tickets, this.posted * ticketSize);
    this.posted += jobs.length;
  }

  close(): void {
    closeSync(this.tickets);
    closeSync(this.payloads);
  }
}
