import type { ByteString } from "../../support/bytes.ts";
import type { Span } from "../../support/diagnostic.ts";
import type { Source } from "../../support/source.ts";
import { Matcher, parseRegex, type Piece } from "../regex/index.ts";
import type { Settings } from "../settings.ts";
import type { Directive } from "../syntax/directive.ts";
import type { Pattern, Substitution } from "../syntax/pattern.ts";
import { capturedValue } from "../variables.ts";
import { valuesOf, type Bindings } from "./bindings.ts";
import type { Expectation } from "./expectations.ts";

interface Hit extends Span {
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

const workPerSearch = 1000;

export function overlaps(a: Span, b: Span): boolean {
  return a.start < b.end && b.start < a.end;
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

  /** The same input, searched without regard to case. */
  get caseless(): Probe {
    return new Probe(this.input, { ...this.settings, ignoreCase: true });
  }

  lineSpan(line: number): Span {
    const { lineStarts, text } = this.input;
    return { start: lineStarts[line - 1] ?? text.length, end: (lineStarts[line] ?? text.length + 1) - 1 };
  }

  lineText(line: number): ByteString {
    return this.textOf(this.lineSpan(line));
  }

  find(directive: Directive, range: Span, bindings: Bindings): Hit | undefined {
    const { pattern, written } = directive;
    const standIns = new Map<Substitution, ByteString>();
    if (written.kind === "eof") return { start: range.end, end: range.end, bindings, standIns };
    if (pattern.pieces.length === 0 || range.start > range.end) return undefined;

    const { text } = this.input;
    const values = valuesOf(pattern, bindings);
    const { pieces, ownSlots, standInSlots } = loosen(pattern, values);
    const matcher = new Matcher(pieces, this.settings.ignoreCase);
    const known = values.filter((value) => value !== undefined);
    const match = matcher.find(text, range.start, range.end, known);
    this.work += workPerSearch + (match?.end ?? range.end) - range.start;
    if (!match) return undefined;

    const spanAt = (slot: number): Span => ({
      start: match.captures[2 * slot],
      end: match.captures[2 * slot + 1],
    });
    for (const [index, slot] of standInSlots)
      standIns.set(pattern.substitutions[index], this.textOf(spanAt(slot)));
    const bound = this.withCaptures(bindings, directive, ownSlots.map(spanAt), values);
    const start = written.kind === "empty" ? match.start + 1 : match.start;
    return { start, end: match.end, bindings: bound, standIns };
  }

  /** The first match of the expectation's head, with as many of its SAME directives as follow. */
  findLine({ members }: Expectation, range: Span, bindings: Bindings): LineHit | undefined {
    const parts: Hit[] = [];
    for (const { directive } of members) {
      const last = parts.at(-1);
      const rest = last ? { start: last.end, end: this.input.lineEnd(last.end) } : range;
      const hit = this.find(directive, rest, last?.bindings ?? bindings);
      if (!hit) break;
      parts.push(hit);
    }
    if (parts.length === 0) return undefined;
    const standIns = new Map(parts.flatMap((part) => [...part.standIns]));
    const isWhole = parts.length === members.length;
    return { ...parts[parts.length - 1], start: parts[0].start, standIns, parts, isWhole };
  }

  /** The expectation's match on one line, if all of it matches there. */
  matchLine(expectation: Expectation, line: number, bindings: Bindings): LineHit | undefined {
    const { start, end } = this.lineSpan(line);
    const isEmpty = expectation.head.written.kind === "empty";
    if (isEmpty && (start === 0 || start < end)) return undefined;
    const hit = this.findLine(expectation, { start: isEmpty ? start - 1 : start, end }, bindings);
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

  private textOf({ start, end }: Span): ByteString {
    return this.input.text.slice(start, end);
  }

  /** `spans` are those of the directive's captures, and `values` those of its substitutions. */
  private withCaptures(
    bindings: Bindings,
    directive: Directive,
    spans: readonly Span[],
    values: readonly (ByteString | undefined)[],
  ): Bindings {
    if (spans.length === 0) return bindings;
    const bound = new Map(bindings);
    for (const [index, { variable, substitution }] of directive.pattern.captures.entries()) {
      const span = spans[index];
      const text = substitution === undefined ? this.textOf(span) : values[substitution];
      if (text === undefined) bound.delete(variable);
      else bound.set(variable, { value: capturedValue(variable, text), origin: { directive, span } });
    }
    return bound;
  }
}
