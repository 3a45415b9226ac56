import type { ByteString } from "../../../support/bytes.ts";
import { Lexer, Token, type Key } from "./lexer.ts";

/** The steps that every part of the parser takes. */
export class TokenReader extends Lexer {
  /** A method, because TypeScript would take a comparison with `token` to hold across `advance`. */
  at(token: string): boolean {
    return this.token === token;
  }

  accept(token: string): boolean {
    if (this.token !== token) return false;
    this.advance();
    return true;
  }

  acceptOneOf<Word extends string>(words: readonly Word[]): Word | undefined {
    const word = this.token as Word;
    if (!words.includes(word)) return undefined;
    this.advance();
    return word;
  }

  expect(token: string, message?: string): void {
    if (this.token !== token) this.fail(message ?? `expected '${token}'`);
    this.advance();
  }

  parenthesized<Result>(parseInside: () => Result): Result {
    this.expect("(");
    const result = parseInside();
    this.expect(")");
    return result;
  }

  /** Items between commas, and then the closing token. There may be none. */
  list<Item>(close: string, message: string, parseItem: () => Item): Item[] {
    const items: Item[] = [];
    if (this.token !== close) {
      do items.push(parseItem());
      while (this.accept(","));
    }
    this.expect(close, message);
    return items;
  }

  string(message = "expected string constant"): ByteString {
    const { text } = this;
    this.expect(Token.string, message);
    return text;
  }

  takeKey(): Key {
    const { key } = this;
    this.advance();
    return key;
  }

  signed(): bigint {
    const { integer } = this;
    this.expect(Token.integer, "expected integer");
    return BigInt(integer);
  }

  unsigned(bits: 32 | 64 = 32): number {
    const value = Number(this.integer);
    if (this.token !== Token.integer || value < 0) this.fail("expected integer");
    if (bits === 32 && value > 0xffffffff) this.fail("expected 32-bit integer (too large)");
    this.advance();
    return value;
  }

  /** Passes a `(` and all up to its `)`. */
  skipParentheses(unclosed = "expected ')'"): void {
    let depth = 0;
    do {
      if (this.at(Token.end)) this.fail(unclosed);
      depth += this.at("(") ? 1 : this.at(")") ? -1 : 0;
      this.advance();
    } while (depth > 0);
  }
}
