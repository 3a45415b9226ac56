import type { ByteString } from "../../support/bytes.ts";
import type { Diagnostic, Span } from "../../support/diagnostic.ts";
import { compareText } from "../../support/order.ts";
import { describeFailure, type EvaluationFailure } from "../numeric/expression.ts";
import { Matcher, type Match } from "../regex/index.ts";
import type { Settings } from "../settings.ts";
import type { Directive } from "../syntax/directive.ts";
import { substitute, type Pattern } from "../syntax/pattern.ts";
import { capturedValue, type Variables } from "../variables.ts";
import type { CapturedText, MatchEvent, Outcome, SubstitutedValue } from "./event.ts";
import type { InputText } from "./input-text.ts";
import { guessIntendedMatch } from "./intended-match.ts";
import { RangeIndex, searchesPerIndex } from "./range-index.ts";

const none: readonly never[] = [];

/** The texts of the pattern's substitutions, or undefined if one has none. */
export function currentValues({ substitutions }: Pattern): readonly ByteString[] | undefined {
  if (substitutions.length === 0) return none;
  const values: ByteString[] = [];
  for (const substitution of substitutions) {
    const value = substitute(substitution, []);
    if (value === undefined) return undefined;
    values.push(value);
  }
  return values;
}

function knownValues({ substitutions }: Pattern): readonly SubstitutedValue[] {
  if (substitutions.length === 0) return none;
  const known: SubstitutedValue[] = [];
  for (const substitution of substitutions) {
    const value = substitute(substitution, []);
    if (value !== undefined) known.push({ substitution, value });
  }
  return known;
}

function substitutionErrors({ written: { source }, pattern }: Directive): Diagnostic[] {
  return pattern.substitutions.flatMap((substitution) => {
    const failures: EvaluationFailure[] = [];
    substitute(substitution, failures);
    return failures.map((failure): Diagnostic => {
      const message = describeFailure(failure);
      if (failure.kind === "undefined") return { severity: "error", message, source, offset: failure.offset };
      const explained = `unable to substitute variable or numeric expression: ${message}`;
      return { severity: "error", message: explained, source, offset: substitution.offset };
    });
  });
}

/** Searches the input for one directive at a time, binds what it captures, and keeps the trace. */
export class Searcher {
  readonly input: InputText;
  readonly settings: Settings;
  readonly events: MatchEvent[] = [];
  private readonly variables: Variables;
  /** What the latest search substituted, or undefined if it could not. */
  private values: readonly ByteString[] | undefined;
  /** Kept for a directive that searches many times in a row. */
  private matcher: Matcher | undefined;

  constructor(input: InputText, variables: Variables, settings: Settings) {
    this.input = input;
    this.variables = variables;
    this.settings = settings;
  }

  /** The first match in the range, whose captures become the values of their variables. */
  find(directive: Directive, start: number, end: number, index?: RangeIndex): Match | undefined {
    const { pattern } = directive;
    const { kind } = directive.written;
    this.values = currentValues(pattern);
    if (kind === "eof") return { start: end, end, captures: [] };
    if (!this.values || pattern.pieces.length === 0) return undefined;

    const from = index ? Math.max(start, index.earliestMatch(pattern, this.values)) : start;
    if (this.matcher?.pieces !== pattern.pieces)
      this.matcher = new Matcher(pattern.pieces, this.settings.ignoreCase);
    const match = this.input.find(this.matcher, from, end, this.values);
    index?.noteSearch(pattern, (match?.end ?? end) - from);
    if (!match) return undefined;
    // The line feed that an EMPTY's pattern starts with belongs to the line before.
    if (kind === "empty") return { start: match.start + 1, end: match.end, captures: none };
    this.bindCaptures(pattern, match);
    return match;
  }

  /** Records the match that `find` has just given. */
  recordMatch(directive: Directive, outcome: Outcome, match: Match, repetition = 1): void {
    const values = knownValues(directive.pattern);
    const captures = this.capturedTexts(directive.pattern, match);
    this.events.push({ directive, outcome, span: match, repetition, values, captures, guess: undefined });
  }

  /** Records that `find` has just given nothing, and tells whether that is as the directive wants. */
  recordNoMatch(directive: Directive, start: number, end: number, repetition = 1): boolean {
    const isWanted = directive.written.kind !== "not";
    const isSatisfied = !isWanted && this.values !== undefined;
    if (isSatisfied && this.settings.trace !== "searches") return true;

    const span = { start, end };
    const outcome: Outcome = this.values
      ? { kind: isWanted ? "missing" : "absent" }
      : { kind: "invalid", errors: substitutionErrors(directive) };
    const guess = isWanted ? guessIntendedMatch(directive.pattern, this.input, span) : undefined;
    const values = knownValues(directive.pattern);
    this.events.push({ directive, outcome, span, repetition, values, captures: [], guess });
    return isSatisfied;
  }

  /** Finds a match that the directive needs, and records the result as far as the trace asks. */
  require(directive: Directive, start: number, end: number, repetition = 1): Match | undefined {
    const match = this.find(directive, start, end);
    const { trace } = this.settings;
    if (!match) this.recordNoMatch(directive, start, end, repetition);
    else if (trace === "searches" || (trace === "matches" && directive.written.kind !== "eof")) {
      this.recordMatch(directive, { kind: "matched" }, match, repetition);
    }
    return match;
  }

  /** Tells whether none of the NOT directives matches in the range. All are tried, so all are reported. */
  forbid(directives: readonly Directive[], start: number, end: number): boolean {
    const index =
      directives.length > searchesPerIndex ? new RangeIndex(this.input, { start, end }) : undefined;
    let holds = true;
    for (const directive of directives) {
      const match = this.find(directive, start, end, index);
      if (match) this.recordMatch(directive, { kind: "forbidden" }, match);
      if (match || !this.recordNoMatch(directive, start, end)) holds = false;
    }
    return holds;
  }

  /** Turns the match that `require` has just given into a failure. */
  rejectLine(directive: Directive, match: Span, gap: Span): void {
    const traced = this.settings.trace === "failures" ? undefined : this.events.pop();
    const untraced = { directive, span: match, repetition: 1, values: [], captures: [], guess: undefined };
    this.events.push({ ...(traced ?? untraced), outcome: { kind: "wrong-line", gap } });
  }

  private bindCaptures(pattern: Pattern, match: Match): void {
    for (let index = 0; index < pattern.captures.length; index++) {
      const { variable } = pattern.captures[index];
      const text = this.input.slice(match.captures[2 * index], this.captureEnd(pattern, match, index));
      this.variables.assign(variable, capturedValue(variable, text));
    }
  }

  private captureEnd(pattern: Pattern, match: Match, index: number): number {
    const { substitution } = pattern.captures[index];
    const substituted = substitution === undefined ? 0 : (this.values?.[substitution].length ?? 0);
    return match.captures[2 * index + 1] + substituted;
  }

  /** In the order of the input. Of two captures into one variable, the later counts. */
  private capturedTexts(pattern: Pattern, match: Match): readonly CapturedText[] {
    if (pattern.captures.length === 0) return none;
    const byName = new Map<ByteString, CapturedText>();
    for (const [index, { variable }] of pattern.captures.entries()) {
      const { name } = variable;
      byName.set(name, {
        name,
        start: match.captures[2 * index],
        end: this.captureEnd(pattern, match, index),
      });
    }
    return [...byName.values()].sort((a, b) => a.start - b.start || compareText(a.name, b.name));
  }
}
