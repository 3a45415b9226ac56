import type { ByteString } from "../../../../support/bytes.ts";
import { DiagnosticError } from "../../../../support/diagnostic.ts";
import type { Source } from "../../../../support/source.ts";
import { unescaped } from "../../../ir/escapes.ts";

const blanks = /(?:[ \t\r]+|;[^\n]*|\/\*[^]*?\*\/)*/y;
const word = /[A-Za-z_][-\w.$]*/y;
const integer = /-?\d+(?![\d.x])/y;
const name = /"([^"\n]*)"|([-\w.$]+)/y;

/** A position in a stretch of MIR text, always at the start of a token. Line breaks are tokens. */
export class Cursor {
  readonly source: Source;
  position = 0;
  private readonly text: ByteString;

  constructor(source: Source, start: number, end: number) {
    this.source = source;
    this.text = source.text.slice(0, end);
    this.seek(start);
  }

  seek(offset: number): void {
    blanks.lastIndex = offset;
    this.position = blanks.test(this.text) ? blanks.lastIndex : offset;
  }

  fail(message: string, offset = this.position): never {
    throw new DiagnosticError({ severity: "error", message, source: this.source, offset });
  }

  get atEnd(): boolean {
    return this.position >= this.text.length;
  }

  get atLineEnd(): boolean {
    return this.atEnd || this.at("\n");
  }

  get atNumber(): boolean {
    return /^-?\d/.test(this.text.slice(this.position, this.position + 2));
  }

  /** The identifier or keyword that is next, or else the empty string. */
  get word(): string {
    word.lastIndex = this.position;
    return word.test(this.text) ? this.text.slice(this.position, word.lastIndex) : "";
  }

  at(text: string): boolean {
    return this.text.startsWith(text, this.position);
  }

  accept(text: string): boolean {
    if (!this.at(text)) return false;
    this.seek(this.position + text.length);
    return true;
  }

  acceptWord(keyword: string): boolean {
    return this.word === keyword && this.accept(keyword);
  }

  takeWord(): string {
    const taken = this.word;
    this.accept(taken);
    return taken;
  }

  expect(text: string, message = `expected '${text}'`): void {
    if (!this.accept(text)) this.fail(message);
  }

  /** Passes what a sticky pattern matches here. */
  match(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.position;
    const found = pattern.exec(this.text);
    if (found) this.seek(pattern.lastIndex);
    return found ?? undefined;
  }

  integer(message = "expected an integer literal"): bigint {
    return BigInt((this.match(integer) ?? this.fail(message))[0]);
  }

  /** A decimal or hexadecimal number with no sign. */
  unsigned(message?: string): bigint {
    if (this.at("-")) this.fail(message ?? "expected an integer literal");
    const hexadecimal = this.match(/0[xX][\dA-Fa-f]+/y);
    return hexadecimal ? BigInt(hexadecimal[0]) : this.integer(message);
  }

  /** A name, which may be in quotes. */
  name(): ByteString {
    if (this.at('"'))
      return unescaped(
        (this.match(name) ?? this.fail("end of machine instruction reached before the closing '\"'"))[1],
      );
    return this.match(name)?.[2] ?? "";
  }

  /** Items between commas. There is at least one. */
  list<Item>(parseItem: () => Item): Item[] {
    const items = [parseItem()];
    while (this.accept(",")) items.push(parseItem());
    return items;
  }

  /** `+ N` or `- N`, or else 0. */
  offset(): bigint {
    const sign = this.match(/[-+](?!\d)|\+/y)?.[0];
    if (!sign) return 0n;
    const magnitude = this.integer(`expected an integer literal after '${sign}'`);
    return sign === "-" ? -magnitude : magnitude;
  }

  skipBlankLines(): void {
    while (this.accept("\n"));
  }
}
