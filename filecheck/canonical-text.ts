import type { ByteString } from "../support/bytes.ts";

const tab = 9;
const lineFeed = 10;
const carriageReturn = 13;
const space = 32;

export function isBlank(code: number): boolean {
  return code === space || code === tab;
}

/** The text that FileCheck works on: CRLF becomes LF and, unless strict, each run of blanks one space. */
export function canonicalText(data: Uint8Array, strictWhitespace: boolean): ByteString {
  const result = Buffer.allocUnsafe(data.length);
  let length = 0;
  let previous = 0;
  for (let index = 0; index < data.length; index++) {
    let code = data[index];
    if (code <= space) {
      if (code === lineFeed && previous === carriageReturn) length--;
      else if (!strictWhitespace && isBlank(code)) {
        if (previous === space) continue;
        code = space;
      }
    }
    result[length++] = previous = code;
  }
  return result.toString("latin1", 0, length);
}
