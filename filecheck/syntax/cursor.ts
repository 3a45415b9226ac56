import type { ByteString } from "../../support/bytes.ts";
import type { Source } from "../../support/source.ts";
import { isBlank, isDigit, isNameCharacter } from "../ascii.ts";
import { SetupError, type Problem } from "../setup-error.ts";

/** Reads through a part of a source. */
export class Cursor {
  readonly source: Source;
  position: number;
  end: number;

  constructor(source: Source, start: number, end: number) {
    this.source = source;
    this.position = start;
    this.end = end;
  }

  get atEnd(): boolean {
    return this.position >= this.end;
  }

  /** The next character, or an empty text at the end. */
  get next(): ByteString {
    return this.atEnd ? "" : this.source.text[this.position];
  }

  get rest(): ByteString {
    return this.source.text.slice(this.position, this.end);
  }

  textFrom(start: number): ByteString {
    return this.source.text.slice(start, this.position);
  }

  take(text: ByteString): boolean {
    const { source, position } = this;
    if (position + text.length > this.end) return false;
    // Most calls fail at the first byte, which is sooner than `startsWith` can be called.
    for (let index = 0; index < text.length; index++)
      if (source.text.charCodeAt(position + index) !== text.charCodeAt(index)) return false;
    this.position += text.length;
    return true;
  }

  /** Takes what a regular expression that starts with `^` matches. */
  takeMatch(expression: RegExp): ByteString {
    const text = expression.exec(this.rest)?.[0] ?? "";
    this.position += text.length;
    return text;
  }

  /** Splits off what precedes the separator and moves past both. */
  takeUntil(separator: ByteString): Cursor | undefined {
    const length = this.rest.indexOf(separator);
    if (length < 0) return undefined;
    const before = new Cursor(this.source, this.position, this.position + length);
    this.position += length + separator.length;
    return before;
  }

  skipBlanks(): this {
    while (!this.atEnd && isBlank(this.source.text.charCodeAt(this.position))) this.position++;
    return this;
  }

  dropTrailingBlanks(): this {
    while (!this.atEnd && isBlank(this.source.text.charCodeAt(this.end - 1))) this.end--;
    return this;
  }

  /** Takes a variable's name, with its `$` or `@`, if one is next. */
  takeName(): ByteString | undefined {
    const { text } = this.source;
    const start = this.position;
    const first = text[start] === "$" || text[start] === "@" ? start + 1 : start;
    let end = first;
    while (end < this.end && isNameCharacter(text.charCodeAt(end))) end++;
    if (end === first || isDigit(text.charCodeAt(first))) return undefined;
    this.position = end;
    return text.slice(start, end);
  }

  expectName(): ByteString {
    const name = this.takeName();
    if (name !== undefined) return name;
    if (this.atEnd) throw this.error("empty variable name");
    if (this.rest === "$") throw this.error("empty global variable name", this.end);
    if (this.rest === "@") throw this.error("empty pseudo variable name", this.end);
    throw this.error("invalid variable name");
  }

  problem(message: ByteString, offset = this.position): Problem {
    return { message, location: { source: this.source, offset }, spaced: true };
  }

  error(message: ByteString, offset = this.position): SetupError {
    return new SetupError([this.problem(message, offset)]);
  }
}
