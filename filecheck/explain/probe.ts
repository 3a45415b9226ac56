import type { ByteString } from "../../support/bytes.ts";
import type { Span } from "../../support/diagnostic.ts";
import type { Source } from "../../support/source.ts";
import { parseNumber } from "../numeric/format.ts";
import { Matcher, parseRegex, type Piece } from "../regex/index.ts";
import type { Settings } from "../settings.ts";
import type { Directive } from "../syntax/directive.ts";
import { substitute, type Pattern, type Substitution } from "../syntax/pattern.ts";
import type { Variable } from "../variables.ts";
import { variablesOf, type Expectation } from "./expectations.ts";

export interface Binding {
  readonly value: ByteString | bigint;
  /** Absent for a variable from the command line. */
  readonly origin?: { readonly directive: Directive; readonly span: Span };
}

/** A variable that is absent may stand for any word. */
export type Bindings = ReadonlyMap<Variable, Binding>;

export interface Hit extends Span {
  readonly bindings: Bindings;
  /** What the input has where a substitution had no value. */
  readonly standIns: ReadonlyMap<Substitution, ByteString>;
}

export interface LineHit extends Hit {
  /** The match of each member, as far as they match. */
  readonly parts: readonly Span[];
  readonly isWhole: boolean;
}

interface LoosePattern {
  readonly pieces: readonly Piece[];
  /** The numbers that the captures of the pattern now have. */
  readonly ownSlots: readonly number[];
  /** The number of the capture that stands in for a substitution, by the index of that. */
  readonly standInSlots: ReadonlyMap<number, number>;
}

const anyWord: Piece = { kind: "capture", regex: parseRegex("[^ ]*") };

export function valueOf(substitution: Substitution, bindings: Bindings): ByteString | undefined {
  for (const variable of variablesOf(substitution)) variable.value = bindings.get(variable)?.value;
  return substitute(substitution, []);
}

export function without(bindings: Bindings, variables: readonly Variable[]): Bindings {
  if (!variables.some((variable) => bindings.has(variable))) return bindings;
  const rest = new Map(bindings);
  for (const variable of variables) rest.delete(variable);
  return rest;
}

/** The pattern with a capture for each substitution that has no value. */
function loosen({ pieces }: Pattern, values: readonly (ByteString | undefined)[]): LoosePattern {
  const ownSlots: number[] = [];
  const standInSlots = new Map<number, number>();
  let substitution = 0;
  const loosened = pieces.map((piece): Piece => {
    const slot = ownSlots.length + standInSlots.size;
    if (piece.kind === "capture") ownSlots.push(slot);
    if (piece.kind === "backreference") return { ...piece, capture: ownSlots[piece.capture] };
    if (piece.kind !== "supplied" || values[substitution++] !== undefined) return piece;
    standInSlots.set(substitution - 1, slot);
    return anyWord;
  });
  return { pieces: loosened, ownSlots, standInSlots };
}

/** Tries directives on an input under any values of the variables, and counts the work. */
export class Probe {
  readonly input: Source;
  readonly settings: Settings;
  /** Roughly, in bytes searched. */
  work = 0;

  constructor(input: Source, settings: Settings) {
    this.input = input;
    this.settings = settings;
  }

  /** A final line feed ends the last line, and starts none. */
  get lineCount(): number {
    return this.input.lineStarts.length - Number(this.input.text.endsWith("\n"));
  }

  lineSpan(line: number): Span {
    const { lineStarts, text } = this.input;
    return { start: lineStarts[line - 1] ?? text.length, end: (lineStarts[line] ?? text.length + 1) - 1 };
  }

  lineText(line: number): ByteString {
    const { start, end } = this.lineSpan(line);
    return this.input.text.slice(start, end);
  }

  find(directive: Directive, range: Span, bindings: Bindings, ignoreCase = false): Hit | undefined {
    const { pattern, written } = directive;
    const standIns = new Map<Substitution, ByteString>();
    if (written.kind === "eof") return { start: range.end, end: range.end, bindings, standIns };
    if (pattern.pieces.length === 0 || range.start > range.end) return undefined;

    const { text } = this.input;
    const values = pattern.substitutions.map((substitution) => valueOf(substitution, bindings));
    const { pieces, ownSlots, standInSlots } = loosen(pattern, values);
    const matcher = new Matcher(pieces, ignoreCase || this.settings.ignoreCase);
    const known = values.filter((value) => value !== undefined);
    const match = matcher.find(text, range.start, range.end, known);
    this.work += 1000 + (match?.end ?? range.end) - range.start;
    if (!match) return undefined;

    const spanAt = (slot: number): Span => ({
      start: match.captures[2 * slot],
      end: match.captures[2 * slot + 1],
    });
    for (const [index, slot] of standInSlots)
      standIns.set(pattern.substitutions[index], text.slice(spanAt(slot).start, spanAt(slot).end));
    const bound = pattern.captures.length > 0 ? new Map(bindings) : undefined;
    for (const [index, { variable, substitution }] of pattern.captures.entries()) {
      const span = spanAt(ownSlots[index]);
      const captured = substitution === undefined ? text.slice(span.start, span.end) : values[substitution];
      if (captured === undefined) bound?.delete(variable);
      else {
        const value = variable.kind === "string" ? captured : parseNumber(captured, variable.format);
        bound?.set(variable, { value, origin: { directive, span } });
      }
    }
    const start = written.kind === "empty" ? match.start + 1 : match.start;
    return { start, end: match.end, bindings: bound ?? bindings, standIns };
  }

  /** The first match of the expectation's head, with as many of its SAME directives as follow. */
  findLine(
    { members }: Expectation,
    range: Span,
    bindings: Bindings,
    ignoreCase = false,
  ): LineHit | undefined {
    const parts: Hit[] = [];
    for (const { directive } of members) {
      const last = parts.at(-1);
      const rest = last ? { start: last.end, end: this.input.lineEnd(last.end) } : range;
      const hit = this.find(directive, rest, last?.bindings ?? bindings, ignoreCase);
      if (!hit) break;
      parts.push(hit);
    }
    if (parts.length === 0) return undefined;
    const standIns = new Map(parts.flatMap((part) => [...part.standIns]));
    const isWhole = parts.length === members.length;
    return { ...parts[parts.length - 1], start: parts[0].start, standIns, parts, isWhole };
  }

  /** The expectation's match on one line, if all of it matches there. */
  matchLine(
    expectation: Expectation,
    line: number,
    bindings: Bindings,
    ignoreCase = false,
  ): LineHit | undefined {
    const { start, end } = this.lineSpan(line);
    const isEmpty = expectation.head.written.kind === "empty";
    if (isEmpty && (start === 0 || start < end)) return undefined;
    const hit = this.findLine(expectation, { start: isEmpty ? start - 1 : start, end }, bindings, ignoreCase);
    return hit?.isWhole ? hit : undefined;
  }

  /** The matches of the expectation's head from a position on, up to a number of them. */
  *hits(expectation: Expectation, from: number, bindings: Bindings, most: number): Generator<LineHit> {
    const end = this.input.text.length;
    for (let start = from, count = 0; count < most; count++) {
      const hit = this.findLine(expectation, { start, end }, bindings);
      if (!hit) return;
      yield hit;
      start = Math.max(hit.parts[0].end, start + 1);
    }
  }
}
