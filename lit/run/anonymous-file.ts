import { closeSync, fstatSync, openSync, readSync, unlinkSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describeSystemError } from "../../support/system-error.ts";
import { temporaryFolderError } from "./run-error.ts";

function explainingFailure<Result>(write: () => Result): Result {
  try {
    return write();
  } catch (error) {
    throw temporaryFolderError(describeSystemError(error));
  }
}

/** A file with no name, to share with a child process. Our own reads and writes leave its position alone. */
export class AnonymousFile {
  readonly descriptor: number;

  constructor() {
    const path = join(tmpdir(), `tslit-${process.pid}-${Math.random().toString(36).slice(2)}`);
    this.descriptor = explainingFailure(() => openSync(path, "wx+", 0o600));
    unlinkSync(path);
  }

  /** Reads to the end. A negative `start` counts from there. */
  readFrom(start: number): Buffer {
    const { size } = fstatSync(this.descriptor);
    const position = start < 0 ? Math.max(size + start, 0) : start;
    const data = Buffer.allocUnsafe(size - position);
    return data.subarray(0, readSync(this.descriptor, data, 0, data.length, position));
  }

  writeAt(position: number, data: Buffer): void {
    for (let done = 0; done < data.length;)
      done += explainingFailure(() =>
        writeSync(this.descriptor, data, done, data.length - done, position + done),
      );
  }

  close(): void {
    closeSync(this.descriptor);
  }
}
