import { toBytes, type ByteString } from "../../support/bytes.ts";
import type { Span } from "../../support/diagnostic.ts";
import { lineFeed } from "../ascii.ts";
import type { Pattern } from "../syntax/pattern.ts";
import { GramTable, widestGram } from "./gram-table.ts";
import type { InputText } from "./input-text.ts";

/** Indexing a range costs about as much as searching it this many times. */
export const searchesPerIndex = 32;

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

  noteSearch(length: number): void {
    this.bytesSearched += length;
  }

  /** The start of the range, or of a later line, before which the pattern cannot match. */
  earliestMatch(pattern: Pattern, values: readonly ByteString[]): number {
    const { start, end } = this.range;
    if (this.bytesSearched <= searchesPerIndex * (end - start)) return start;
    const bytes = this.input.bytes.subarray(start, end);
    let earliest = 0;
    for (const text of fixedTexts(pattern, values)) {
      const width = Math.min(text.length, widestGram);
      const table = (this.tables[width] ??= new GramTable(bytes, width));
      earliest = Math.max(earliest, table.earliestStart(toBytes(text)));
    }
    return start + bytes.subarray(0, earliest).lastIndexOf(lineFeed) + 1;
  }
}
