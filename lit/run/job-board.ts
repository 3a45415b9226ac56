import { readSync } from "node:fs";
import { ticketSize, writeTicket } from "../worker/protocol.ts";
import { AnonymousFile } from "./anonymous-file.ts";

/** The pool's side of the two files from which workers take their jobs. See `worker/protocol.ts`. */
export class JobBoard {
  readonly tickets = new AnonymousFile();
  readonly payloads = new AnonymousFile();
  /** How many tickets have ever been posted. */
  posted = 0;
  private payloadEnd = 0;

  /** Must come before any job. */
  postSetup(setup: unknown): void {
    this.post([0], () => setup);
    readSync(this.tickets.descriptor, Buffer.alloc(ticketSize));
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
    this.payloads.writeAt(start, Buffer.from(payloads.join("")));
    this.tickets.writeAt(this.posted * ticketSize, tickets);
    this.posted += jobs.length;
  }

  close(): void {
    this.tickets.close();
    this.payloads.close();
  }
}
