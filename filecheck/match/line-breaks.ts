import type { ByteString } from "../../support/bytes.ts";
import { carriageReturn, lineFeed } from "../ascii.ts";

/** Where the line after the first break in the range starts, or -1. A CR and an LF together are one break. */
export function nextLineStart(text: ByteString, start: number, end: number): number {
  for (let offset = start; offset < end; offset++) {
    const code = text.charCodeAt(offset);
    if (code !== lineFeed && code !== carriageReturn) continue;
    const partner = code === lineFeed ? carriageReturn : lineFeed;
    return offset + 1 < end && text.charCodeAt(offset + 1) === partner ? offset + 2 : offset + 1;
  }
  return -1;
}
