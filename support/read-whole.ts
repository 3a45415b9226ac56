// The descriptors are used directly: Node's stream objects cost several milliseconds to set up.
import { constants } from "node:buffer";
import { closeSync, fstatSync, openSync, readFileSync, readSync } from "node:fs";
import { isSystemError } from "./system-error.ts";

/** Tools hold a file in one string. */
export const largestFile = constants.MAX_STRING_LENGTH;
const chunkSize = 64 * 1024;

/** Waits for a descriptor that some other process has made non-blocking. */
export function whenReady(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (!isSystemError(error) || error.code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

/** The error passes for a system's, so that it is reported as any failure to read is. */
function rejectSize(size: number): void {
  if (size <= largestFile) return;
  const error = new Error(`File is larger than ${largestFile} bytes`);
  throw Object.assign(error, { code: "ERR_FS_FILE_TOO_LARGE", errno: 0 });
}

/** Reads to the end, but refuses more than `largestFile` as soon as that is known. */
export function readDescriptor(descriptor: number): Buffer {
  const status = fstatSync(descriptor);
  if (status.isFile()) {
    rejectSize(status.size);
    return readFileSync(descriptor);
  }
  const chunks: Buffer[] = [];
  const buffer = Buffer.allocUnsafe(chunkSize);
  let size = 0;
  for (let length; (length = whenReady(() => readSync(descriptor, buffer))) > 0;) {
    rejectSize((size += length));
    chunks.push(Buffer.from(buffer.subarray(0, length)));
  }
  return Buffer.concat(chunks);
}

export function readPath(path: string): Buffer {
  const descriptor = openSync(path, "r");
  try {
    return readDescriptor(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
