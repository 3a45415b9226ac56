/** A position in a text that is being parsed. */
export class Cursor {
  readonly text: string;
  offset = 0;

  constructor(text: string) {
    this.text = text;
  }

  get atEnd(): boolean {
    return this.offset >= this.text.length;
  }

  get rest(): string {
    return this.text.slice(this.offset);
  }

  /** The empty string past the end. */
  peek(ahead = 0): string {
    return this.text.charAt(this.offset + ahead);
  }

  take(): string {
    return this.text.charAt(this.offset++);
  }

  sees(expected: string): boolean {
    return this.text.startsWith(expected, this.offset);
  }

  /** Whether a sticky expression matches here. */
  seesMatch(expression: RegExp): boolean {
    expression.lastIndex = this.offset;
    return expression.test(this.text);
  }

  /** Moves past `expected` if it comes next. */
  accept(expected: string): boolean {
    const found = this.sees(expected);
    if (found) this.offset += expected.length;
    return found;
  }

  /** Moves past a match of a sticky expression. */
  match(expression: RegExp): RegExpExecArray | null {
    expression.lastIndex = this.offset;
    const found = expression.exec(this.text);
    if (found) this.offset += found[0].length;
    return found;
  }

  /** The same, but gives only the text, which is empty if there is no match. */
  takeMatch(expression: RegExp): string {
    const start = this.offset;
    if (this.seesMatch(expression)) this.offset = expression.lastIndex;
    return this.text.slice(start, this.offset);
  }
}
