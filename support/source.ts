import { firstIndexWhere } from "./binary-search.ts";
import type { ByteString } from "./bytes.ts";

/** Lines and columns count from 1, and columns count bytes. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

const lineBreak = /[\n\r]/g;

/** A named text in which offsets can be turned into lines and columns. */
export class Source {
  readonly name: ByteString;
  readonly text: ByteString;
  private cachedLineStarts: number[] | undefined = undefined;
  private cachedHasCarriageReturn: boolean | undefined = undefined;

  constructor(name: ByteString, text: ByteString) {
    this.name = name;
    this.text = text;
  }

  get lineStarts(): readonly number[] {
    if (!this.cachedLineStarts) {
      this.cachedLineStarts = [0];
      for (let end = this.text.indexOf("\n"); end >= 0; end = this.text.indexOf("\n", end + 1)) {
        this.cachedLineStarts.push(end + 1);
      }
    }
    return this.cachedLineStarts;
  }

  private get hasCarriageReturn(): boolean {
    return (this.cachedHasCarriageReturn ??= this.text.includes("\r"));
  }

  /** The number of the line that holds the offset. */
  lineAt(offset: number): number {
    return firstIndexWhere(this.lineStarts, (start) => start > offset);
  }

  /** As in LLVM, a lone carriage return starts the columns again, but not a new line. */
  position(offset: number): Position {
    const line = this.lineAt(offset);
    const before = this.text.slice(this.lineStarts[line - 1], offset);
    return { line, column: before.length - (this.hasCarriageReturn ? before.lastIndexOf("\r") : -1) };
  }

  /** The offset of the next line feed or carriage return, or else the end of the text. */
  lineEnd(offset: number): number {
    if (!this.hasCarriageReturn) {
      const lineFeed = this.text.indexOf("\n", offset);
      return lineFeed < 0 ? this.text.length : lineFeed;
    }
    lineBreak.lastIndex = offset;
    return lineBreak.test(this.text) ? lineBreak.lastIndex - 1 : this.text.length;
  }
}
