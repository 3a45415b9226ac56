import { closeSync, constants, fstatSync, openSync, readSync, statSync, writeFileSync } from "node:fs";
import { describeSystemError } from "../../../support/system-error.ts";
import { OutputError } from "../../../support/tool.ts";
import type { ChildStream } from "../../process/child.ts";
import { PipeReader, type Reader } from "../../process/pipe-io.ts";
import { openEnd } from "../../process/pipe.ts";
import { noBytes } from "./byte-queue.ts";
import { pipeWriter } from "./channel.ts";
import type { Sink, Source, Writer } from "./endpoint.ts";

const beginningSize = 8192;

export function fileSource(path: string, awaitsWriter = false): Source {
  return {
    openReader: (): Reader => new PipeReader(openEnd(path, "read"), awaitsWriter),
    forReadingChild: () => ({ path, mode: "read" }),
  };
}

export function pipeSink(path: string): Sink {
  return { openWriter: () => pipeWriter(path), forWritingChild: () => ({ path, mode: "write" }) };
}

/** The target of a redirection. Making one creates or empties the file. */
export class FileSink implements Sink {
  readonly path: string;
  private readonly descriptor: number;
  private readonly childMode: ChildStream["mode"];

  /** A file that several commands share is emptied once, and then appended to. */
  constructor(path: string, { append, shared }: { append: boolean; shared: boolean }) {
    const { O_WRONLY, O_CREAT, O_APPEND, O_TRUNC } = constants;
    this.path = path;
    this.descriptor = openSync(path, O_WRONLY | O_CREAT | O_APPEND | (append ? 0 : O_TRUNC));
    this.childMode = append || shared ? "append" : "write";
  }

  openWriter(): Writer {
    if (fstatSync(this.descriptor).isFIFO()) return pipeWriter(this.path);
    return { write: (data) => this.write(data) };
  }

  private write(data: string | Uint8Array): void {
    try {
      writeFileSync(this.descriptor, data);
    } catch (error) {
      throw new OutputError(describeSystemError(error));
    }
  }

  forWritingChild(): ChildStream {
    return { path: this.path, mode: this.childMode };
  }

  /** The first few thousand bytes, if it is an ordinary file. */
  beginning(): Buffer {
    let descriptor: number | undefined;
    try {
      if (!statSync(this.path).isFile()) return noBytes;
      const buffer = Buffer.alloc(beginningSize);
      return buffer.subarray(0, readSync((descriptor = openSync(this.path, "r")), buffer));
    } catch {
      return noBytes;
    } finally {
      if (descriptor !== undefined) closeSync(descriptor);
    }
  }

  close(): void {
    closeSync(this.descriptor);
  }
}
