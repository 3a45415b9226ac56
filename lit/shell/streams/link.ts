import { closeSync } from "node:fs";
import type { ChildStream } from "../../process/child.ts";
import { PipeReader, type Reader } from "../../process/pipe-io.ts";
import { openEnd, type Pipe } from "../../process/pipe.ts";
import { Channel, pipeWriter } from "./channel.ts";
import { pipeCapacity, type Sink, type Source, type Writer } from "./endpoint.ts";
import { afterPatience, losePatience } from "./patience.ts";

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

/** Joins any two stages. It keeps each end of a real pipe open for as long as that stage lasts. */
export class PipeLink implements Link {
  private readonly pipe: Pipe;
  private readonly reader: PipeReader;
  /** Keeps readers from seeing the end of the pipe before the writer has opened it. */
  private keeper: number | undefined;
  private isWriting = true;
  private isReading = true;
  private isWatched = false;
  private stopWaiting: (() => void) | undefined;
  private readonly suspects = { readers: false, writers: false };

  constructor(pipe: Pipe) {
    this.pipe = pipe;
    this.reader = new PipeReader(openEnd(pipe.path, "read"));
  }

  openReader(): Reader {
    return { next: () => this.next(), close() {} };
  }

  openWriter(): Writer {
    this.watch();
    return pipeWriter(this.pipe.path);
  }

  forReadingChild(): ChildStream {
    this.watch();
    this.suspects.readers = true;
    return { path: this.pipe.path, mode: "read" };
  }

  forWritingChild(): ChildStream {
    this.suspects.writers = true;
    return { path: this.pipe.path, mode: "write" };
  }

  endWriting(): void {
    this.isWriting = false;
    if (this.keeper !== undefined) closeSync(this.keeper);
    this.stopWaiting?.();
    this.releaseIfUnused();
  }

  endReading(): void {
    this.isReading = false;
    this.reader.close();
    this.releaseIfUnused();
  }

  private watch(): void {
    if (this.isWriting) this.keeper ??= openEnd(this.pipe.path, "write");
    this.isWatched = true;
    this.stopWaiting?.();
  }

  private async next(): Promise<Buffer | undefined> {
    if (this.isWriting && !this.isWatched) {
      await new Promise<void>((resolve) => {
        const cancel = afterPatience(() => this.watch());
        this.stopWaiting = () => {
          cancel();
          resolve();
        };
      });
    }
    const chunk = await this.reader.next();
    if (!chunk && this.isReading) this.suspects.writers = false;
    else if (chunk && chunk.length >= pipeCapacity / 2) losePatience();
    return chunk;
  }

  private releaseIfUnused(): void {
    if (!this.isReading && !this.isWriting) this.pipe.release(this.suspects);
  }
}
