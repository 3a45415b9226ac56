import type { ByteString } from "../../support/bytes.ts";

export const widestGram = 8;
const mostHashBits = 22;
/** Set in every byte, which makes the table blind to case. */
const caseBit = 32;

function maskOfBytes(count: number): number {
  return count >= 4 ? -1 : (1 << (8 * Math.max(count, 0))) - 1;
}

/** Tells where each gram, or run of a few bytes, first occurs in a text. */
export class GramTable {
  private readonly text: Uint8Array;
  private readonly width: number;
  private readonly shift: number;
  /** The first offset with each hash, and for each offset the next with its hash. The text's length ends a list. */
  private readonly firstOffsets: Int32Array;
  private readonly nextOffsets: Int32Array;
  /** The latest gram's first four bytes, and the rest. */
  private head = 0;
  private tail = 0;
  private readonly headMask: number;
  private readonly tailMask: number;

  constructor(text: Uint8Array, width: number) {
    const bits = Math.min(mostHashBits, 31 - Math.clz32(text.length + 2));
    this.text = text;
    this.width = width;
    this.shift = 32 - bits;
    this.headMask = maskOfBytes(width);
    this.tailMask = maskOfBytes(width - 4);
    this.firstOffsets = new Int32Array(2 ** bits).fill(text.length);
    this.nextOffsets = new Int32Array(text.length);
    this.linkOffsets();
  }

  /** No occurrence of the part, which is at least as long as a gram, starts before this. */
  earliestStart(part: ByteString): number {
    let earliest = 0;
    for (let start = part.length - 1; start >= 0; start--) {
      let offset = this.firstOffsets[this.hashWith(part.charCodeAt(start))];
      if (start + this.width > part.length) continue;
      while (offset < this.text.length && !this.hasGramAt(offset, part, start))
        offset = this.nextOffsets[offset];
      earliest = Math.max(earliest, offset - start);
    }
    return earliest;
  }

  private linkOffsets(): void {
    const { text, firstOffsets, nextOffsets } = this;
    for (let offset = text.length - 1; offset >= 0; offset--) {
      const hash = this.hashWith(text[offset]);
      nextOffsets[offset] = firstOffsets[hash];
      firstOffsets[hash] = offset;
    }
  }

  /** Moves the latest gram one to the left, onto this byte, and gives its hash. */
  private hashWith(byte: number): number {
    this.tail = ((this.tail << 8) | (this.head >>> 24)) & this.tailMask;
    this.head = ((this.head << 8) | byte | caseBit) & this.headMask;
    return (Math.imul(this.head, 0x9e3779b1) + Math.imul(this.tail, 0x85ebca6b)) >>> this.shift;
  }

  private hasGramAt(offset: number, part: ByteString, start: number): boolean {
    if (offset + this.width > this.text.length) return false;
    for (let index = 0; index < this.width; index++) {
      if ((this.text[offset + index] | caseBit) !== (part.charCodeAt(start + index) | caseBit)) return false;
    }
    return true;
  }
}
