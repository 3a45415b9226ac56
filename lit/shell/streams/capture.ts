import type { ChildStream } from "../../process/child.ts";
import { Pipe } from "../../process/pipe.ts";
import { ByteQueue } from "./byte-queue.ts";
import { mebibyte, type Sink, type Writer } from "./endpoint.ts";
import { PipeLink } from "./link.ts";

const limit = 32 * mebibyte;

/** Collects one command's output. What comes after the limit is dropped, with a note. */
export class Capture implements Sink, Writer {
  private readonly queue = new ByteQueue();
  private isCut = false;
  private link: PipeLink | undefined;
  private collecting: Promise<void> | undefined;

  write(data: string | Uint8Array): void {
    if (this.queue.size < limit) this.queue.push(data);
    else this.isCut = true;
  }

  openWriter(): Writer {
    return this;
  }

  async forWritingChild(): Promise<ChildStream> {
    this.link = new PipeLink(await Pipe.take());
    this.collecting = this.collect(this.link);
    return this.link.forWritingChild();
  }

  /** To be called when the command has ended. Resolves when all its output is here. */
  finish(): Promise<void> | undefined {
    this.link?.endWriting();
    return this.collecting;
  }

  take(): Buffer {
    if (this.isCut) this.queue.push(`\n[output after the first ${limit / mebibyte} MiB was dropped]\n`);
    return this.queue.takeAll();
  }

  private async collect(link: PipeLink): Promise<void> {
    const reader = link.openReader();
    for (let chunk; (chunk = await reader.next());) this.write(chunk);
    link.endReading();
  }
}
