import type { ByteString } from "./bytes.ts";

/** Lines and columns count from 1, and columns count bytes. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

/** A named text in which offsets can be turned into lines and columns. */
export class Source {
  readonly name: ByteString;
  readonly text: ByteString;
  private cachedLineStarts: number[] | undefined;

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

  position(offset: number): Position {
    const starts = this.lineStarts;
    let low = 0;
    let high = starts.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (starts[middle] <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low + 1, column: offset - starts[low] + 1 };
  }
}
