import type { ByteString } from "../../support/bytes.ts";
import type { Source } from "../../support/source.ts";
import { isBlank } from "../ascii.ts";
import { parseLineBlock, parseNumericBlock } from "../numeric/block-parser.ts";
import type { Expression } from "../numeric/expression.ts";
import { unsignedFormat, wildcardFor, type NumberFormat } from "../numeric/format.ts";
import { parseRegex, RegexSyntaxError, type Regex } from "../regex/index.ts";
import { keepsPatternBlanks, type Settings } from "../settings.ts";
import { setupErrorAt, type SetupError } from "../setup-error.ts";
import type { Variable, Variables } from "../variables.ts";
import { Cursor } from "./cursor.ts";
import type { WrittenDirective } from "./directive.ts";
import type { Capture, Pattern, PatternPiece, Substitution } from "./pattern.ts";

const openBrace = 123;
const openBracket = 91;
const closeBracket = 93;
const backslash = 92;

/** A few bytes of nested counts can fill the memory, so a file may not have many such. */
const growthLimits = { noticed: 1000, total: 1_000_000 };

const suppliedPiece: PatternPiece = { kind: "supplied" };

/** Of three or more square brackets, the last two open the block. */
const blockOpening = /\{\{|\[\[(?!\[)/g;

/** Never added to. */
const none: never[] = [];

/** Most of a pattern's lists have one item or none, and pushing to an empty array makes room for seventeen. */
function appended<Item>(list: Item[], item: Item): Item[] {
  if (list === none) return [item];
  list.push(item);
  return list;
}

/** Parses the patterns of one source, one at a time and in order. */
export class PatternParser {
  private readonly source: Source;
  private readonly settings: Settings;
  private readonly variables: Variables;
  private readonly isCheckFile: boolean;
  private pieces: PatternPiece[] = none;
  private substitutions: Substitution[] = none;
  private captures: Capture[] = none;
  /** Where the latest search found a block, which may be many lines ahead. */
  private nextBlock = -1;
  private regexGrowth = 0;

  constructor(source: Source, settings: Settings, variables: Variables, isCheckFile: boolean) {
    this.source = source;
    this.settings = settings;
    this.variables = variables;
    this.isCheckFile = isCheckFile;
  }

  /** The latest pattern, as far as it could be parsed. */
  get pattern(): Pattern {
    return {
      pieces: this.pieces,
      substitutions: this.substitutions,
      captures: this.captures,
    };
  }

  parse({ kind, prefix, isLiteral, offset, end }: WrittenDirective): Pattern {
    this.pieces = this.substitutions = this.captures = none;
    const cursor = new Cursor(this.source, offset, end);
    if (!keepsPatternBlanks(this.settings)) cursor.dropTrailingBlanks();

    if (cursor.atEnd !== (kind === "empty")) {
      const found = cursor.atEnd ? "empty check string" : "non-empty check string for empty check";
      throw this.error(offset, `found ${found} with prefix '${prefix}:'`);
    }
    if (kind === "empty") this.addPiece({ kind: "regex", regex: parseRegex("\n$"), isGroup: true });
    else if (isLiteral) this.addPiece({ kind: "literal", text: cursor.rest });
    else if (this.settings.matchFullLines && kind !== "not") this.parseFullLine(cursor);
    else this.parsePieces(cursor);
    return this.pattern;
  }

  private parseFullLine(cursor: Cursor): void {
    const padding = this.settings.strictWhitespace ? "" : " *";
    this.addPiece({ kind: "regex", regex: parseRegex(`^${padding}`) });
    this.parsePieces(cursor);
    this.addPiece({ kind: "regex", regex: parseRegex(`${padding}$`) });
  }

  private parsePieces(cursor: Cursor): void {
    const { text } = this.source;
    const { end } = cursor;
    while (!cursor.atEnd) {
      const opening = Math.min(this.blockFrom(cursor.position), end);
      if (opening > cursor.position)
        this.addPiece({ kind: "literal", text: text.slice(cursor.position, opening) });
      if (opening === end) return;
      cursor.position = opening + 2;
      if (text.charCodeAt(opening) === openBrace) this.parseRegexBlock(cursor);
      else this.parseVariableBlock(cursor);
    }
  }

  private blockFrom(position: number): number {
    if (this.nextBlock < position) {
      const { text } = this.source;
      blockOpening.lastIndex = position;
      this.nextBlock = blockOpening.test(text) ? blockOpening.lastIndex - 2 : text.length;
    }
    return this.nextBlock;
  }

  private parseRegexBlock(cursor: Cursor): void {
    const start = cursor.position;
    const isGroup = cursor.rest.includes("|");
    const block = cursor.takeUntil("}}");
    if (!block) throw this.error(start - 2, "found start of regex string with no end '}}'");
    const regex = this.regex(block.rest, start);
    this.addPiece({ kind: "regex", regex, isGroup });
  }

  private parseVariableBlock(cursor: Cursor): void {
    const block = new Cursor(this.source, cursor.position, this.closingBrackets(cursor));
    cursor.position = block.end + 2;
    if (block.take("#")) this.parseNumeric(block);
    else this.parseString(block);
  }

  private closingBrackets({ position, end }: Cursor): number {
    const { text } = this.source;
    let depth = 0;
    for (let offset = position; offset < end; offset++) {
      const code = text.charCodeAt(offset);
      if (code === backslash) offset++;
      else if (code === openBracket) depth++;
      else if (code === closeBracket && depth-- === 0) {
        if (offset + 1 < end && text.charCodeAt(offset + 1) === closeBracket) return offset;
        throw setupErrorAt(this.source, offset, 'missing closing "]" for regex variable', 1);
      }
    }
    throw this.error(position - 2, "Invalid substitution block, no ]] found");
  }

  private parseString(block: Cursor): void {
    const start = block.position;
    const name = block.takeName();
    if (name !== undefined && name[0] !== "@") {
      if (block.atEnd) return this.useString(name, start);
      if (block.take(":")) return this.defineString(name, start, block);
    }
    block.position = start;
    this.rejectUnlessLineOffset(block);
    const text = block.rest;
    const expression = parseLineBlock(block, this.variables, this.lineOf(start));
    this.addNumber(text, start, expression, unsignedFormat);
  }

  private rejectUnlessLineOffset(block: Cursor): void {
    const { position, rest } = block;
    const nameEnd = rest.search(/[ \t:]/);
    if (isBlank(rest.charCodeAt(nameEnd))) throw this.error(position + nameEnd, "unexpected whitespace");
    const name = new Cursor(this.source, position, block.end).expectName();
    if (nameEnd >= 0) throw this.error(position, "invalid name in string variable definition");
    if (name[0] !== "@") throw this.error(position, "invalid name in string variable use");
  }

  private useString(name: ByteString, offset: number): void {
    const variable = this.variables.string(name);
    let capture = this.captures.length - 1;
    while (capture >= 0 && this.captures[capture].variable !== variable) capture--;
    if (capture >= 0) {
      this.addPiece({ kind: "backreference", capture });
    } else {
      this.substitutions = appended(this.substitutions, {
        kind: "string",
        text: variable.name,
        offset,
        variable,
      });
      this.addPiece(suppliedPiece);
    }
  }

  private defineString(name: ByteString, offset: number, regex: Cursor): void {
    if (this.variables.numbers.has(name)) {
      throw this.error(offset, `numeric variable with name '${name}' already exists`);
    }
    const variable = this.variables.string(name);
    variable.isDefined = true;
    this.addCapture(variable, regex.atEnd ? undefined : this.regex(regex.rest, regex.position));
  }

  private parseNumeric(block: Cursor): void {
    const { position, rest } = block;
    const { format, variable, expression } = parseNumericBlock(block, this.variables, this.lineOf(position));
    if (expression) {
      if (variable) this.addCapture(variable, undefined, this.substitutions.length);
      this.addNumber(rest, position, expression, format);
      return;
    }
    const regex = this.regex(wildcardFor(format), position);
    if (variable) this.addCapture(variable, regex);
    else this.addPiece({ kind: "regex", regex });
  }

  private addPiece(piece: PatternPiece): void {
    this.pieces = appended(this.pieces, piece);
  }

  private addNumber(text: ByteString, offset: number, expression: Expression, format: NumberFormat): void {
    this.substitutions = appended(this.substitutions, { kind: "numeric", text, offset, expression, format });
    this.addPiece(suppliedPiece);
  }

  /** With no expression, the capture is empty. */
  private addCapture(variable: Variable, regex: Regex | undefined, substitution?: number): void {
    this.captures = appended(this.captures, { variable, substitution });
    this.addPiece(
      regex ? { kind: "capture", regex } : { kind: "capture", regex: parseRegex("()"), spelling: "()" },
    );
  }

  private regex(text: ByteString, offset: number): Regex {
    try {
      const regex = parseRegex(text);
      if (regex.growth > growthLimits.noticed) this.regexGrowth += regex.growth;
      if (this.regexGrowth <= growthLimits.total) return regex;
      throw this.error(offset, `repetitions add more than ${growthLimits.total} parts to the file's regexes`);
    } catch (error) {
      throw error instanceof RegexSyntaxError ? this.error(offset, `invalid regex: ${error.message}`) : error;
    }
  }

  private lineOf(offset: number): number | undefined {
    return this.isCheckFile ? this.source.lineAt(offset) : undefined;
  }

  private error(offset: number, message: ByteString): SetupError {
    return setupErrorAt(this.source, offset, message);
  }
}
