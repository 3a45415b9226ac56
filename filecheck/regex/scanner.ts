import type { ByteString } from "../../support/bytes.ts";

/** A place in the source of a regular expression. */
export class Scanner {
  readonly source: ByteString;
  position = 0;

  constructor(source: ByteString) {
    this.source = source;
  }

  get atEnd(): boolean {
    return this.position >= this.source.length;
  }

  /** The empty string past the end. */
  peek(ahead = 0): string {
    return this.source.charAt(this.position + ahead);
  }

  next(): string {
    return this.source.charAt(this.position++);
  }

  sees(text: string): boolean {
    return this.source.startsWith(text, this.position);
  }

  accept(text: string): boolean {
    const seen = this.sees(text);
    if (seen) this.position += text.length;
    return seen;
  }

  /** Takes what a sticky expression matches. */
  takeMatch(expression: RegExp): string {
    const start = (expression.lastIndex = this.position);
    if (expression.test(this.source)) this.position = expression.lastIndex;
    return this.source.slice(start, this.position);
  }
}
