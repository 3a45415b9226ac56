import { carriageReturn, isBlank, lineFeed, space } from "./ascii.ts";

/** The engine optimises a function that is called again far better than a loop that is still running. */
const bytesPerCall = 2048;
const fourSpaces = 0x20202020;

/**
 * Zero if none of the word's four bytes changes. Otherwise the lowest bit is in the first that may: a tab, a
 * carriage return, or a space before a blank. `following` holds the byte after each.
 */
function changesIn(word: number, following: number): number {
  const tabsAndReturns = (word & ~0x04040404) ^ 0x09090909;
  const doubleBlanks = (word ^ fourSpaces) | (following & ~0x29292929);
  return (firstZeroByte(tabsAndReturns) | firstZeroByte(doubleBlanks)) & 0x80808080;
}

function firstZeroByte(word: number): number {
  return (word - 0x01010101) & ~word;
}

function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** Copies from left to right, and never writes ahead of what it has read. */
class Canonicalizer {
  read = 0;
  written = 0;
  private readonly source: DataView;
  private readonly target: DataView;
  private readonly length: number;
  private readonly keepsBlanks: boolean;

  constructor(source: Uint8Array, target: Uint8Array, keepsBlanks: boolean) {
    this.source = viewOf(source);
    this.target = viewOf(target);
    this.length = source.length;
    this.keepsBlanks = keepsBlanks;
  }

  /** Most bytes pass four at a time. `| 0` spares the engine its checks for overflow, which double the time. */
  copyUpTo(stop: number): void {
    const { source, target, length, keepsBlanks } = this;
    const wordStop = Math.min(stop, length - 4) | 0;
    let read = this.read | 0;
    let written = this.written | 0;
    while (read < stop) {
      for (; read < wordStop; read = (read + 4) | 0, written = (written + 4) | 0) {
        const word = source.getInt32(read, true);
        const changes = changesIn(word, source.getInt32((read + 1) | 0, true));
        if (changes !== 0) {
          const unchanged = (31 - Math.clz32(changes & -changes)) >> 3;
          const rest = -1 << (unchanged << 3);
          target.setInt32(written, (word & ~rest) | (target.getInt32(written, true) & rest), true);
          read = (read + unchanged) | 0;
          written = (written + unchanged) | 0;
          break;
        }
        target.setInt32(written, word, true);
      }
      let code = source.getUint8(read);
      read = (read + 1) | 0;
      if (isBlank(code) && !keepsBlanks) {
        while (read < wordStop && source.getInt32(read, true) === fourSpaces) read = (read + 4) | 0;
        while (read < length && isBlank(source.getUint8(read))) read = (read + 1) | 0;
        code = space;
      } else if (code === carriageReturn && read < length && source.getUint8(read) === lineFeed) continue;
      target.setUint8(written, code);
      written = (written + 1) | 0;
    }
    this.read = read;
    this.written = written;
  }
}

/**
 * The bytes that FileCheck works on: CRLF becomes LF and, unless `keepsBlanks`, each run of blanks one space.
 * `target` has room for all of `source`, and may be the same memory.
 */
export function canonicalize(source: Uint8Array, target: Buffer, keepsBlanks: boolean): Buffer {
  const canonicalizer = new Canonicalizer(source, target, keepsBlanks);
  while (canonicalizer.read < source.length)
    canonicalizer.copyUpTo(Math.min(canonicalizer.read + bytesPerCall, source.length));
  return target.subarray(0, canonicalizer.written);
}
