import { BrokenPipe, InconclusiveError } from "../../../support/tool.ts";
import { pumpInto, type Reader } from "../../process/pipe-io.ts";
import { ByteQueue } from "./byte-queue.ts";
import { backlogLimit, mebibyte, pipeCapacity, type Writer } from "./endpoint.ts";

/** A function that never yields can be stopped only by counting, and tiny writes take long to add up. */
const unreadWriteLimit = 20_000_000;

/** A pipe in memory. */
export class Channel implements Reader, Writer {
  private readonly queue = new ByteQueue();
  private unreadWrites = 0;
  private hasEnded = false;
  private isClosed = false;
  private wakeReader: (() => void) | undefined;
  private wakeWriter: (() => void) | undefined;

  write(data: string | Uint8Array): void {
    // As with a real pipe, a little may be written to a reader that has gone. Unlike there, that is no race.
    if (this.isClosed && this.queue.size > pipeCapacity) throw new BrokenPipe();
    if (this.queue.size > backlogLimit || ++this.unreadWrites > unreadWriteLimit) {
      throw new InconclusiveError(
        `error: too much output is waiting to be read (over ${backlogLimit / mebibyte} MiB or ${unreadWriteLimit} writes)`,
      );
    }
    this.queue.push(data);
    this.wakeReader?.();
  }

  async drained(): Promise<void> {
    while (this.queue.size > pipeCapacity && !this.isClosed) {
      await new Promise<void>((resolve) => (this.wakeWriter = resolve));
    }
  }

  /** Says that nothing more will be written. */
  end(): void {
    this.hasEnded = true;
    this.wakeReader?.();
  }

  async next(): Promise<Buffer | undefined> {
    while (this.queue.size === 0 && !this.hasEnded) {
      await new Promise<void>((resolve) => (this.wakeReader = resolve));
      this.wakeReader = undefined;
    }
    this.unreadWrites = 0;
    this.wakeWriter?.();
    return this.queue.shift();
  }

  close(): void {
    this.isClosed = true;
    this.wakeWriter?.();
  }
}

/** Lets an in-process command write to a pipe of the system. */
export function pipeWriter(path: string): Writer {
  const channel = new Channel();
  const pumping = pumpInto(path, channel);
  return {
    write: (data) => channel.write(data),
    drained: () => channel.drained(),
    flush() {
      channel.end();
      return pumping;
    },
  };
}
