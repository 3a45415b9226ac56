import { closeSync } from "node:fs";
import type { ChildStream } from "../../process/child.ts";
import { PipeReader } from "../../process/pipe-io.ts";
import { openEnd, Pipe } from "../../process/pipe.ts";
import { ByteQueue } from "./byte-queue.ts";
import { mebibyte, type Sink, type Writer } from "./endpoint.ts";

const defaultLimit = 32 * mebibyte;

/** Collects one command's output. What comes after the limit is dropped, with a note. */
export class Capture implements Sink, Writer {
  private readonly queue = new ByteQueue();
  private readonly limit: number;
  private isCut = false;
  private finishPipe: (() => Promise<void>) | undefined;

  constructor(limit = defaultLimit) {
    this.limit = limit;
  }

  write(data: string | Uint8Array): void {
    if (this.queue.size < this.limit) this.queue.push(data);
    else this.isCut = true;
  }

  openWriter(): Writer {
    return this;
  }

  async forWritingChild(): Promise<ChildStream> {
    const pipe = await Pipe.take();
    // Until the child has opened the pipe, only this keeps the reader from seeing its end.
    const keeper = openEnd(pipe.path, "write");
    const collecting = this.collect(pipe);
    this.finishPipe = () => {
      closeSync(keeper);
      return collecting;
    };
    return { path: pipe.path, mode: "write" };
  }

  /** To be called when the command has ended. Resolves when all its output is here. */
  finish(): Promise<void> | undefined {
    return this.finishPipe?.();
  }

  take(): Buffer {
    if (this.isCut) this.queue.push(`\n[output after the first ${this.limit / mebibyte} MiB was dropped]\n`);
    return this.queue.takeAll();
  }

  private async collect(pipe: Pipe): Promise<void> {
    const reader = new PipeReader(openEnd(pipe.path, "read"));
    for (let chunk; (chunk = await reader.next());) this.write(chunk);
    reader.close();
    pipe.release({ readers: false, writers: false });
  }
}
