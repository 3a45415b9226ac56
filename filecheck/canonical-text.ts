import type { ByteString } from "../support/bytes.ts";

const tab = 9;
const lineFeed = 10;
const carriageReturn = 13;
const space = 32;

export function isBlank(code: number): boolean {
  return code === space || code === tab;
}

/** The top bit of each of the word's four bytes that is a space or a control character. */
function gapsIn(word: number): number {
  return ~(((word & 0x7f7f7f7f) + 0x5f5f5f5f) | word) & 0x80808080;
}

function hasTab(word: number): boolean {
  const others = word ^ 0x09090909;
  return ((others - 0x01010101) & ~others & 0x80808080) !== 0;
}

/** Only a tab changes, or a gap that follows another. Most of a large input passes four bytes at a time. */
function staysAsItIs(word: number, previous: number): boolean {
  return (gapsIn(word) & gapsIn((word << 8) | previous)) === 0 && !hasTab(word);
}

/** The text that FileCheck works on: CRLF becomes LF and, unless strict, each run of blanks one space. */
export function canonicalText(data: Uint8Array, strictWhitespace: boolean): ByteString {
  const size = data.length;
  const result = Buffer.allocUnsafe(size);
  const words = new DataView(data.buffer, data.byteOffset, size);
  const resultWords = new DataView(result.buffer, result.byteOffset, size);
  let length = 0;
  let previous = 0;
  for (let index = 0; index < size;) {
    const word = index + 4 <= size ? words.getInt32(index, true) : 0;
    if (staysAsItIs(word, previous)) {
      resultWords.setInt32(length, word, true);
      previous = word >>> 24;
      length += 4;
      index += 4;
      continue;
    }
    for (const end = Math.min(index + 4, size); index < end; index++) {
      let code = data[index];
      if (code === lineFeed && previous === carriageReturn) length--;
      else if (isBlank(code) && !strictWhitespace) {
        if (previous === space) continue;
        code = space;
      }
      result[length++] = previous = code;
    }
  }
  return result.toString("latin1", 0, length);
}

/** Whether the text starts with UTF-16's byte-order mark and an ASCII character. */
export function isUtf16(text: ByteString): boolean {
  return (text.startsWith("\xff\xfe") && text[3] === "\0") || text.startsWith("\xfe\xff\0");
}

export function describeUtf16(name: ByteString): ByteString {
  return `'${name}' is UTF-16, and FileCheck matches bytes; save it as UTF-8`;
}
