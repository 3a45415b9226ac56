import type { ByteString } from "../../../support/bytes.ts";
import { DiagnosticError } from "../../../support/diagnostic.ts";
import type { Source } from "../../../support/source.ts";
import { unescaped } from "../escapes.ts";

/** The tokens that are not simply their own text, as keywords and punctuation are. */
export const Token = {
  end: "<end>",
  invalid: "<invalid>",
  integer: "<integer>",
  float: "<float>",
  string: "<string>",
  label: "<label>",
  local: "<%name>",
  global: "<@name>",
  comdat: "<$name>",
  metadataName: "<!name>",
  attributeGroup: "<#number>",
  summary: "<^number>",
} as const;

/** A name, or the number of something unnamed. */
export type Key = string | number;

const [digit, wordCharacter, nameCharacter, labelCharacter] = [1, 2, 4, 8];

const classes = new Uint8Array(256);
for (const [characters, bits] of [
  ["0123456789", digit | wordCharacter | nameCharacter | labelCharacter],
  ["abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_", wordCharacter | nameCharacter | labelCharacter],
  ["-$.", nameCharacter | labelCharacter],
  [":", labelCharacter],
] as const) {
  for (const character of characters) classes[character.charCodeAt(0)] = bits;
}
const punctuation = Array<string | undefined>(256).fill(undefined);
for (const mark of "=,*[]{}<>()|:".split("")) punctuation[mark.charCodeAt(0)] = mark;
const numberPattern = /0x[KLMHR]?[\dA-Fa-f]+|[-+]?\d+\.\d*(?:[eE][-+]?\d+)?/y;
const maxExactDigits = 15;

/** Recent keywords by hash. Each is the engine's own copy of the string, which compares in one step. */
const knownWords = Array<string>(2048).fill("");

const sourceBytes = new WeakMap<Source, Uint8Array>();

function bytesOf(source: Source): Uint8Array {
  let bytes = sourceBytes.get(source);
  if (!bytes) {
    const buffer = Buffer.alloc(source.text.length + 1);
    buffer.write(source.text, "latin1");
    sourceBytes.set(source, (bytes = buffer));
  }
  return bytes;
}

/** Holds one token at a time. */
export class Lexer {
  readonly source: Source;
  token: string = Token.end;
  /** Where the token starts. */
  start = 0;
  /** A string's bytes, or a float's text. */
  text: ByteString = "";
  /** What a name, a label or an attribute group is called. */
  key: Key = "";
  /** An integer's value, as a number where that is exact. */
  integer: number | bigint = 0;
  /** Set while `word:` is a keyword and a colon, not a label. */
  splitsLabels = false;
  private readonly input: ByteString;
  /** The same text, which is quicker to scan in this form. A zero follows it. */
  private readonly bytes: Uint8Array;
  private position = 0;

  constructor(source: Source) {
    this.source = source;
    this.input = source.text;
    this.bytes = bytesOf(source);
  }

  fail(message: string, offset = this.start): never {
    throw new DiagnosticError({ severity: "error", message, source: this.source, offset });
  }

  /** Whether the token is followed by a space and a `!`, as the comma before an attachment usually is. */
  get precedesMetadata(): boolean {
    return this.bytes[this.position] === 32 && this.bytes[this.position + 1] === 33;
  }

  /** Goes to the token at an offset. */
  seek(offset: number): void {
    this.position = offset;
    this.advance();
  }

  advance(): void {
    const { input, bytes } = this;
    let at = this.position;
    for (; at < input.length; at++) {
      const code = bytes[at];
      if (code === 32 || code === 10 || code === 9 || code === 13 || code === 0) continue;
      if (code === 59 /* ; */) at = this.lineEnd(at);
      else if (code === 47 /* / */ && input[at + 1] === "*") at = this.commentEnd(at);
      else {
        this.start = at;
        this.position = at + 1;
        this.token = punctuation[code] ?? this.scan(code, at);
        return;
      }
    }
    this.start = this.position = input.length;
    this.token = Token.end;
  }

  private lineEnd(from: number): number {
    const { bytes, input } = this;
    let at = from;
    while (bytes[at] !== 10 && bytes[at] !== 13 && at < input.length) at++;
    return at;
  }

  private commentEnd(from: number): number {
    const end = this.input.indexOf("*/", from + 2);
    return end < 0 ? this.fail("unterminated comment", from) : end + 1;
  }

  private skip(from: number, wanted: number): number {
    let at = from;
    while (classes[this.bytes[at]] & wanted) at++;
    return at;
  }

  private scan(code: number, start: number): string {
    switch (code) {
      case 37 /* % */:
        return this.scanName(Token.local);
      case 64 /* @ */:
        return this.scanName(Token.global);
      case 33 /* ! */:
        return this.scanMetadataName();
      case 34 /* " */:
        return this.scanString();
      case 35 /* # */:
        return this.scanKeyNumber() ? Token.attributeGroup : "#";
      case 94 /* ^ */:
        return this.scanKeyNumber() ? Token.summary : Token.invalid;
    }
    const isNumber = classes[code] & digit || code === 45 /* - */ || code === 43; /* + */
    let token: string | undefined;
    if (isNumber) token = this.scanNumber(code, start);
    else if (classes[code] & wordCharacter) token = this.scanWord(start);
    if (token && !(classes[this.bytes[this.position]] & labelCharacter)) return token;
    if (this.scanLabel(start, isNumber || token === Token.integer ? undefined : token)) return Token.label;
    if (token) return token;
    if (code === 36 /* $ */) return this.scanName(Token.comdat);
    if (!this.input.startsWith("...", start)) return Token.invalid;
    this.position = start + 3;
    return "...";
  }

  /** `word` is what has been read of it. A known word is quicker to look up than a new string. */
  private scanLabel(start: number, word: string | undefined): boolean {
    const end = this.skip(start, nameCharacter);
    if (this.bytes[end] !== 58 /* : */ || end === start || this.splitsLabels) return false;
    const name = word?.length === end - start ? word : this.input.slice(start, end);
    this.key = this.skip(start, digit) === end ? Number(name) : name;
    this.position = end + 1;
    return true;
  }

  private scanWord(start: number): string {
    const { input, bytes } = this;
    let end = start;
    let hash = 0;
    for (let code = bytes[end]; classes[code] & wordCharacter; code = bytes[++end])
      hash = (hash * 31 + code) & 0xffffff;
    this.position = end;
    const slot = hash % knownWords.length;
    const known = knownWords[slot];
    let same = 0;
    if (known.length === end - start)
      while (same < known.length && known.charCodeAt(same) === bytes[start + same]) same++;
    if (same === end - start) return known;

    const word = input.slice(start, end);
    if (/^[us]0x[\dA-Fa-f]+$/.test(word)) {
      const magnitude = BigInt(word.slice(1));
      this.integer =
        word[0] === "s" && magnitude > 0n
          ? BigInt.asIntN(magnitude.toString(2).length, magnitude)
          : magnitude;
      return Token.integer;
    }
    // Labels such as `bb12` come once each.
    if (bytes[end] === 58 /* : */ && classes[bytes[end - 1]] & digit) return word;
    // Using a string as a key is the way to get the engine's own copy.
    return (knownWords[slot] = Object.keys({ [word]: true })[0]);
  }

  private scanNumber(code: number, start: number): string {
    const first = classes[code] & digit ? start : start + 1;
    let end = first;
    let value = 0;
    for (let next = this.bytes[end]; classes[next] & digit; next = this.bytes[++end])
      value = value * 10 + next - 48;
    if (this.bytes[end] === 46 /* . */ || this.bytes[end] === 120 /* x */) {
      numberPattern.lastIndex = start;
      if (numberPattern.test(this.input)) {
        this.text = this.input.slice(start, (this.position = numberPattern.lastIndex));
        return Token.float;
      }
    }
    if (end === first || code === 43) return Token.invalid;
    this.position = end;
    this.integer =
      end - first > maxExactDigits ? BigInt(this.input.slice(start, end)) : code === 45 ? 0 - value : value;
    return Token.integer;
  }

  private scanKeyNumber(): boolean {
    const from = this.position;
    let value = 0;
    for (let code = this.bytes[from]; classes[code] & digit; code = this.bytes[++this.position])
      value = value * 10 + code - 48;
    if (value > 0xffffffff) this.fail("invalid value number (too large)");
    this.key = value;
    return this.position > from;
  }

  private scanQuoted(what: string): ByteString {
    const from = this.position;
    const end = this.input.indexOf('"', from);
    if (end < 0) this.fail(`end of file in ${what}`);
    this.position = end + 1;
    return unescaped(this.input.slice(from, end));
  }

  private setQuotedKey(name: ByteString): void {
    if (name.includes("\0")) this.fail("NUL character is not allowed in names");
    this.key = name;
  }

  private scanString(): string {
    this.text = this.scanQuoted("string constant");
    if (this.bytes[this.position] !== 58 /* : */) return Token.string;
    this.position++;
    this.setQuotedKey(this.text);
    return Token.label;
  }

  private scanName(token: string): string {
    const from = this.position;
    if (this.bytes[from] === 34 /* " */) {
      this.position++;
      this.setQuotedKey(this.scanQuoted("global variable name"));
    } else if (!this.scanKeyNumber()) {
      this.key = this.input.slice(from, (this.position = this.skip(from, nameCharacter)));
      if (this.position === from) return Token.invalid;
    }
    return token;
  }

  private scanMetadataName(): string {
    const from = this.position;
    if (classes[this.bytes[from]] & digit) return "!";
    let end = this.skip(from, nameCharacter);
    while (this.bytes[end] === 92 /* \ */) end = this.skip(end + 1, nameCharacter);
    if (end === from) return "!";
    this.text = unescaped(this.input.slice(from, (this.position = end)));
    return Token.metadataName;
  }
}
