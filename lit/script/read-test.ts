import { closeSync, constants, fstatSync, openSync, readFileSync, readSync } from "node:fs";
import type { ByteString } from "../../support/bytes.ts";
import { describeSystemError } from "../../support/system-error.ts";
import { ScriptError } from "./script-error.ts";

// Allocating a buffer and a string as large as the test costs several times more than searching them.
const sharedBuffer = Buffer.allocUnsafeSlow(1024 * 1024);
const windowSize = 16 * 1024;
const longestKeyword = 256;
/** Just under the longest string that Node can make. */
const mostMebibytes = 500;

/** A test's text, cut somewhere after the last line that has one of the keywords. */
export function readThroughKeywords(path: string, keywords: RegExp): ByteString {
  const bytes = readBytes(path);
  let start = Math.floor(bytes.length / windowSize) * windowSize;
  while (
    start > 0 &&
    bytes.toString("latin1", start, start + windowSize + longestKeyword).search(keywords) < 0
  ) {
    start -= windowSize;
  }
  const lineEnd = bytes.indexOf(10, start + windowSize + longestKeyword);
  return bytes.toString("latin1", 0, lineEnd < 0 ? bytes.length : lineEnd);
}

/** The result is overwritten by the next call. Throws a `ScriptError`. */
export function readBytes(path: string): Buffer {
  let descriptor;
  try {
    descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const status = fstatSync(descriptor);
    if (!status.isFile()) throw new ScriptError(`Cannot read ${path}: it is not a regular file`);
    if (status.size > mostMebibytes * 2 ** 20)
      throw new ScriptError(`Cannot read ${path}: it is over ${mostMebibytes} MiB`);
    if (status.size >= sharedBuffer.length) return readFileSync(descriptor);
    let length = 0;
    for (let count = 1; count > 0 && length < status.size; length += count) {
      count = readSync(descriptor, sharedBuffer, length, status.size - length, length);
    }
    return sharedBuffer.subarray(0, length);
  } catch (error) {
    if (error instanceof ScriptError) throw error;
    throw new ScriptError(`Cannot read ${path}: ${describeSystemError(error)}`);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** Undefined for a file that cannot be read, which running the test reports. */
export function readTest(path: string): ByteString | undefined {
  try {
    return readBytes(path).toString("latin1");
  } catch (error) {
    if (error instanceof ScriptError) return undefined;
    throw error;
  }
}
