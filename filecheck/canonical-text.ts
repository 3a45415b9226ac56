import type { ByteString } from "../support/bytes.ts";

const tab = 9;
const lineFeed = 10;
const carriageReturn = 13;
const space = 32;

export function isBlank(code: number): boolean {
  return code === space || code === tab;
}

/** 1 in each of the word's four bytes that equals `byte`, and 0 in the others. */
function placesOf(byte: number, word: number): number {
  const others = word ^ Math.imul(byte, 0x01010101);
  return (~(((others & 0x7f7f7f7f) + 0x7f7f7f7f) | others) >>> 7) & 0x01010101;
}

/** Writes the result from left to right. Most of an input passes four bytes at a time. */
class Canonicalizer {
  readonly result: Buffer;
  length = 0;
  private previous = 0;
  private readonly words: DataView;
  private readonly resultWords: DataView;
  private readonly strictWhitespace: boolean;

  constructor(data: Uint8Array, strictWhitespace: boolean) {
    this.result = Buffer.allocUnsafe(data.length);
    this.words = new DataView(data.buffer, data.byteOffset, data.length);
    this.resultWords = new DataView(this.result.buffer, this.result.byteOffset, data.length);
    this.strictWhitespace = strictWhitespace;
  }

  add(start: number, end: number): void {
    const { words, resultWords, result, strictWhitespace } = this;
    let { length, previous } = this;
    for (let index = start; index < end;) {
      for (; index + 4 <= end; index += 4, length += 4) {
        let word = words.getInt32(index, true);
        if (!strictWhitespace) word ^= Math.imul(placesOf(tab, word), tab ^ space);
        const before = (word << 8) | previous;
        const doubleSpaces = placesOf(0, (word ^ 0x20202020) | (before ^ 0x20202020));
        if ((doubleSpaces | placesOf(carriageReturn, before)) !== 0) break;
        resultWords.setInt32(length, word, true);
        previous = word >>> 24;
      }
      for (const stop = Math.min(index + 4, end); index < stop; index++) {
        let code = words.getUint8(index);
        if (code === lineFeed && previous === carriageReturn) length--;
        else if (isBlank(code) && !strictWhitespace) {
          if (previous === space) continue;
          code = space;
        }
        result[length++] = previous = code;
      }
    }
    this.length = length;
    this.previous = previous;
  }
}

/** The engine optimises a function that is called again far better than a loop that is still running. */
const bytesPerCall = 4096;

/** The text that FileCheck works on: CRLF becomes LF and, unless strict, each run of blanks one space. */
export function canonicalText(data: Uint8Array, strictWhitespace: boolean): ByteString {
  const canonicalizer = new Canonicalizer(data, strictWhitespace);
  for (let start = 0; start < data.length; start += bytesPerCall)
    canonicalizer.add(start, Math.min(start + bytesPerCall, data.length));
  return canonicalizer.result.toString("latin1", 0, canonicalizer.length);
}

/** Whether the text starts with UTF-16's byte-order mark and an ASCII character. */
export function isUtf16(text: ByteString): boolean {
  return (text.startsWith("\xff\xfe") && text[3] === "\0") || text.startsWith("\xfe\xff\0");
}

export function describeUtf16(name: ByteString): ByteString {
  return `'${name}' is UTF-16, and FileCheck matches bytes; save it as UTF-8`;
}
