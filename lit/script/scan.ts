import { isUtf8 } from "node:buffer";
import { toBytes, type ByteString } from "../../support/bytes.ts";
import { ScriptError } from "./script-error.ts";

/** A line that has a keyword anywhere in it. */
export interface KeywordLine {
  readonly keyword: string;
  /** What follows the keyword. */
  readonly text: string;
  readonly line: number;
}

/** Finds the first of the keywords on each line. `keywords` has the `g` flag. Other lines may hold any bytes. */
export function* scanKeywords(source: ByteString, keywords: RegExp): Generator<KeywordLine> {
  let line = 0;
  let nextLineStart = 0;
  for (;;) {
    keywords.lastIndex = nextLineStart;
    const found = keywords.exec(source);
    if (!found) return;
    for (; nextLineStart <= found.index; line++) {
      nextLineStart = source.indexOf("\n", nextLineStart) + 1 || source.length + 1;
    }
    const [keyword] = found;
    let end = nextLineStart - 1;
    while (source[end - 1] === "\r") end--;
    yield { keyword, text: decodeLine(source.slice(found.index + keyword.length, end), keyword, line), line };
  }
}

function decodeLine(text: ByteString, keyword: string, line: number): string {
  if (!/[\0\r\x80-\xff]/.test(text)) return text;
  const refuse = (problem: string): never => {
    throw new ScriptError(`The '${keyword}' directive at line ${line} ${problem}`, line);
  };
  if (text.includes("\0")) refuse("has a NUL byte");
  // Old Macintosh line ends would join every later line to this one.
  if (line === 1 && /\r\s*\S/.test(text))
    refuse("ends in a carriage return alone: save the test with LF or CRLF");
  const bytes = toBytes(text);
  return isUtf8(bytes) ? bytes.toString() : refuse("is not valid UTF-8");
}
