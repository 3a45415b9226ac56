import type { ByteString } from "../../support/bytes.ts";
import type { Span } from "../../support/diagnostic.ts";
import type { Pattern } from "../syntax/pattern.ts";

/** Indexing a range costs about as much as searching it this many times. */
export const searchesPerIndex = 32;
const longestWindow = 8;
const mostHashBits = 24;
const multiplier = 0x01000193;

/** The texts that every match has, starting on its first line. */
function fixedTexts({ pieces }: Pattern, values: readonly ByteString[]): ByteString[] {
  const remainingValues = values.values();
  const texts = [""];
  for (const piece of pieces) {
    if (piece.kind === "literal" || piece.kind === "supplied") {
      const text = piece.kind === "literal" ? piece.text : (remainingValues.next().value ?? "");
      texts[texts.length - 1] += text;
      if (text.includes("\n")) break;
    } else if (piece.kind !== "backreference" && piece.regex.spansLines) break;
    else texts.push("");
  }
  return texts.filter((text) => text !== "");
}

/** Calls `visit` with a hash, blind to case, of each window of the text, from the last to the first. */
function hashWindows(text: ByteString, width: number, visit: (hash: number, offset: number) => void): void {
  let leavingWeight = 1;
  for (let count = 0; count < width; count++) leavingWeight = Math.imul(leavingWeight, multiplier);
  let hash = 0;
  for (let offset = text.length - 1; offset >= 0; offset--) {
    hash = (Math.imul(hash, multiplier) + (text.charCodeAt(offset) | 32)) | 0;
    if (offset + width < text.length) hash -= Math.imul(leavingWeight, text.charCodeAt(offset + width) | 32);
    if (offset + width <= text.length) visit(Math.imul(hash, 0x9e3779b1), offset);
  }
}

/**
 * Keeps many searches of one range from each reading all of it. Once they have read enough, it notes where
 * each short window of text first occurs. No text starts before its windows allow, so a search can skip
 * ahead; a clash of hashes only makes it skip less.
 */
export class RangeIndex {
  private readonly text: ByteString;
  private readonly start: number;
  private bytesSearched = 0;
  /** By the width of the windows: the first offset that has each hash. */
  private readonly tables: (Int32Array | undefined)[] = [];

  constructor(input: ByteString, { start, end }: Span) {
    this.text = input.slice(start, end);
    this.start = start;
  }

  noteSearch(length: number): void {
    this.bytesSearched += length;
  }

  /** The start of the range, or of a later line, before which the pattern cannot match. */
  earliestMatch(pattern: Pattern, values: readonly ByteString[]): number {
    if (this.bytesSearched <= searchesPerIndex * this.text.length) return this.start;
    const earliest = fixedTexts(pattern, values).reduce(
      (offset, text) => Math.max(offset, this.earliestText(text)),
      0,
    );
    return this.start + this.text.slice(0, earliest).lastIndexOf("\n") + 1;
  }

  private earliestText(text: ByteString): number {
    const width = Math.min(text.length, longestWindow);
    const table = (this.tables[width] ??= this.buildTable(width));
    const shift = Math.clz32(table.length - 1);
    let earliest = 0;
    hashWindows(text, width, (hash, offset) => {
      earliest = Math.max(earliest, table[hash >>> shift] - offset);
    });
    return earliest;
  }

  private buildTable(width: number): Int32Array {
    const { length } = this.text;
    const bits = Math.min(mostHashBits, 33 - Math.clz32(length));
    const table = new Int32Array(2 ** bits).fill(length);
    hashWindows(this.text, width, (hash, offset) => {
      table[hash >>> (32 - bits)] = offset;
    });
    return table;
  }
}
