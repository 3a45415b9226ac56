export const widestGram = 8;
const mostHashBits = 24;

/** Where each run of a few bytes first occurs in a text, whatever its case. A clash of hashes gives an earlier place. */
export class GramTable {
  private readonly width: number;
  private readonly shift: number;
  private readonly firstOffsets: Int32Array;
  /** The bytes of the latest gram, which `hashWith` moves one to the left. */
  private head = 0;
  private tail = 0;
  private readonly headMask: number;
  private readonly tailMask: number;

  constructor(text: Uint8Array, width: number) {
    const maskOf = (bytes: number): number => (2 ** (8 * Math.min(Math.max(bytes, 0), 4)) - 1) | 0;
    const bits = Math.min(mostHashBits, 8 * width, 32 - Math.clz32(text.length + 1));
    this.width = width;
    this.shift = 32 - bits;
    this.headMask = maskOf(width);
    this.tailMask = maskOf(width - 4);
    this.firstOffsets = new Int32Array(2 ** bits).fill(text.length);
    this.enter(text);
  }

  /** No occurrence of the text, which is at least as long as a gram, starts before this. */
  earliestStart(text: Uint8Array): number {
    let earliest = 0;
    for (let offset = text.length - 1; offset >= 0; offset--) {
      const hash = this.hashWith(text[offset]);
      if (offset + this.width <= text.length) earliest = Math.max(earliest, this.firstOffsets[hash] - offset);
    }
    return earliest;
  }

  /** The grams that hang over the text's end are false, and so only make searches skip less. */
  private enter(text: Uint8Array): void {
    for (let offset = text.length - 1; offset >= 0; offset--)
      this.firstOffsets[this.hashWith(text[offset])] = offset;
  }

  private hashWith(byte: number): number {
    this.tail = ((this.tail << 8) | (this.head >>> 24)) & this.tailMask;
    this.head = ((this.head << 8) | byte | 32) & this.headMask;
    return (Math.imul(this.head, 0x9e3779b1) + Math.imul(this.tail, 0x85ebca6b)) >>> this.shift;
  }
}
