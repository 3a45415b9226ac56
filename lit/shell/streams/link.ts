import { closeSync } from "node:fs";
import type { ChildStream } from "../../process/child.ts";
import { PipeReader, type Reader } from "../../process/pipe-io.ts";
import { openEnd, type Pipe } from "../../process/pipe.ts";
import { Channel, pipeWriter } from "./channel.ts";
import type { Sink, Source, Writer } from "./endpoint.ts";

/** What joins two stages of a pipeline. */
export interface Link extends Source, Sink {
  endWriting(): void;
  endReading(): void;
}

function noChildren(): never {
  throw new Error("a child cannot use a link in memory");
}

/** Joins two in-process commands. */
export function memoryLink(): Link {
  const channel = new Channel();
  return {
    openReader: () => ({ next: () => channel.next(), close() {} }),
    openWriter: () => channel,
    forReadingChild: noChildren,
    forWritingChild: noChildren,
    endWriting: () => channel.end(),
    endReading: () => channel.close(),
  };
}

/** Joins any two stages. It holds each end open for as long as that stage lasts. */
export class PipeLink implements Link {
  private readonly pipe: Pipe;
  private readonly keepers: { read?: number; write?: number };
  private readonly suspects = { readers: false, writers: false };

  constructor(pipe: Pipe) {
    this.pipe = pipe;
    this.keepers = { read: openEnd(pipe.path, "read"), write: openEnd(pipe.path, "write") };
  }

  openReader(): Reader {
    return new PipeReader(openEnd(this.pipe.path, "read"));
  }

  openWriter(): Writer {
    return pipeWriter(this.pipe.path);
  }

  forReadingChild(): ChildStream {
    this.suspects.readers = true;
    return { path: this.pipe.path, mode: "read" };
  }

  forWritingChild(): ChildStream {
    this.suspects.writers = true;
    return { path: this.pipe.path, mode: "write" };
  }

  endWriting(): void {
    this.end("write");
  }

  endReading(): void {
    this.end("read");
  }

  private end(side: "read" | "write"): void {
    const keeper = this.keepers[side];
    if (keeper === undefined) return;
    closeSync(keeper);
    this.keepers[side] = undefined;
    if (this.keepers.read === undefined && this.keepers.write === undefined) this.pipe.release(this.suspects);
  }
}
