import type { ByteString } from "../../support/bytes.ts";
import type { Span } from "../../support/diagnostic.ts";
import { lineFeed } from "../ascii.ts";
import { isFixed, mayHoldLineFeed } from "../regex/index.ts";
import { fixedTexts, type Pattern } from "../syntax/pattern.ts";
import { GramTable, widestGram } from "./gram-table.ts";
import type { InputText } from "./input-text.ts";

/** Indexing a range costs about as much as searching it this many times, for a literal of the usual length. */
export const searchesPerIndex = 32;
const usualLiteral = 8;

/** The texts that every match has on its first line. */
function firstLineTexts({ pieces }: Pattern, values: readonly ByteString[]): ByteString[] {
  if (values.some((value) => value.includes("\n"))) return [];
  const breaking = pieces.findIndex(mayHoldLineFeed);
  return fixedTexts(breaking < 0 ? pieces : pieces.slice(0, breaking), values);
}

/** Keeps many searches of one range from each reading all of it. Once they have read enough, they skip ahead. */
export class RangeIndex {
  private readonly input: InputText;
  private readonly range: Span;
  private bytesSearched = 0;
  /** By the width of their grams. */
  private readonly tables: (GramTable | undefined)[] = [];

  constructor(input: InputText, range: Span) {
    this.input = input;
    this.range = range;
  }

  /** A long literal lets a search leap, so that it reads only a part of the bytes that it covers. */
  noteSearch({ pieces }: Pattern, length: number): void {
    let longest = usualLiteral;
    for (const piece of pieces) if (piece.kind === "literal") longest = Math.max(longest, piece.text.length);
    this.bytesSearched += (length * usualLiteral) / longest;
  }

  /** A place before which the pattern cannot match, and from which a search finds what one of the whole range does. */
  earliestMatch(pattern: Pattern, values: readonly ByteString[]): number {
    const { start, end } = this.range;
    if (this.bytesSearched <= searchesPerIndex * (end - start)) return start;
    const bytes = this.input.bytes.subarray(start, end);
    let earliest = 0;
    for (const text of firstLineTexts(pattern, values)) {
      const width = Math.min(text.length, widestGram);
      const table = (this.tables[width] ??= new GramTable(bytes, width));
      earliest = Math.max(earliest, table.earliestStart(text));
    }
    if (isFixed(pattern.pieces)) return start + earliest;
    return start + bytes.subarray(0, earliest).lastIndexOf(lineFeed) + 1;
  }
}
