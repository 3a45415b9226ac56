import type { ByteString } from "../../support/bytes.ts";
import { lineFeed } from "../ascii.ts";
import type { Match, Matcher } from "../regex/index.ts";

/** A part of the input. It ends where a line or the input does. */
interface Window {
  readonly text: ByteString;
  /** Where it starts in the input. */
  readonly offset: number;
}

/** Small enough for the engine to reuse the memory at once. */
const windowLength = 60_000;
/** After this many passes through windows, one string of the whole input is cheaper. */
const mostPasses = 4;

function shifted({ start, end, captures }: Match, offset: number): Match {
  return {
    start: start + offset,
    end: end + offset,
    captures: captures.length === 0 ? captures : captures.map((bound) => bound + offset),
  };
}

/**
 * The canonical input. Searches need a string, and fresh memory for a large one costs as much as searching it,
 * so they look through a window that moves along the bytes.
 */
export class InputText {
  readonly length: number;
  readonly bytes: Buffer;
  private window: Window;
  private bytesCopied = 0;

  constructor(bytes: Buffer) {
    this.bytes = bytes;
    this.length = bytes.length;
    this.window = this.cutWindow(0);
  }

  /** All of the input, which stays the only window from then on. */
  whole(): ByteString {
    if (!this.isWhole) this.window = { text: this.bytes.toString("latin1"), offset: 0 };
    return this.window.text;
  }

  /** The matcher's first match in the range. */
  find(matcher: Matcher, start: number, end: number, supplied: readonly ByteString[]): Match | undefined {
    if (this.isWhole || this.bytesCopied > mostPasses * this.length || matcher.spansLines(supplied))
      return matcher.find(this.whole(), start, end, supplied);
    for (let from = start; from <= end; from = this.window.offset + this.window.text.length + 1) {
      if (!this.isInWindow(from, from)) this.window = this.cutWindow(from);
      const { text, offset } = this.window;
      const match = matcher.find(text, from - offset, Math.min(end - offset, text.length), supplied);
      if (match) return shifted(match, offset);
    }
    return undefined;
  }

  slice(start: number, end: number): ByteString {
    const { text, offset } = this.window;
    return this.isInWindow(start, end)
      ? text.slice(start - offset, end - offset)
      : this.bytes.toString("latin1", start, end);
  }

  private get isWhole(): boolean {
    return this.window.text.length === this.length;
  }

  private isInWindow(start: number, end: number): boolean {
    const { text, offset } = this.window;
    return start >= offset && end <= offset + text.length;
  }

  private cutWindow(offset: number): Window {
    const lineEnd = this.bytes.indexOf(lineFeed, offset + windowLength);
    const text = this.bytes.toString("latin1", offset, lineEnd < 0 ? this.length : lineEnd);
    this.bytesCopied += text.length;
    return { text, offset };
  }
}
