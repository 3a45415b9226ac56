// Lays differences out as short diffs: the input's lines in order, with the expected ones among them.
import { decodeText, type ByteString } from "../../support/bytes.ts";
import type { Span } from "../../support/diagnostic.ts";
import type { Source } from "../../support/source.ts";
import { implicitPrefix, type Directive } from "../syntax/directive.ts";
import type { Difference } from "./differences.ts";
import { directivesOf, isAnchored, variablesReadBy } from "./expectations.ts";
import type { DiffRow, Fragment, Mismatch, Place, VariableValue } from "./mismatch.ts";
import type { Step } from "./path.ts";
import type { Probe } from "./probe.ts";
import { markWords } from "./word-marks.ts";

const contextLines = 2;
/** Shown of a range in which a line could have been anywhere. */
const searchedLines = 5;
/** Shown of a run of inserted lines, or of one line's directives. */
const mostLinesAlike = 6;
const mostDifferencesInHunk = 6;

export function placeOf(source: Source, offset: number): Place {
  return { file: decodeText(source.name), line: source.lineAt(offset) };
}

/** The span's text, cut where the marks start and end. */
export function fragmentsOf(text: ByteString, { start, end }: Span, marks: readonly Span[] = []): Fragment[] {
  const fragments: Fragment[] = [];
  let done = start;
  for (const mark of marks.toSorted((a, b) => a.start - b.start)) {
    const [from, to] = [Math.max(mark.start, done), Math.min(mark.end, end)];
    if (from >= to) continue;
    if (from > done) fragments.push({ text: decodeText(text.slice(done, from)) });
    fragments.push({ text: decodeText(text.slice(from, to)), isMarked: true });
    done = to;
  }
  return done < end ? [...fragments, { text: decodeText(text.slice(done, end)) }] : fragments;
}

function checkLineOf({ written: { source, offset, prefix } }: Directive): number | undefined {
  return prefix === implicitPrefix ? undefined : source.lineAt(offset);
}

export function expectedRow(directive: Directive, marks?: readonly Span[]): DiffRow {
  const { written } = directive;
  const fragments = fragmentsOf(written.source.text, written, marks);
  return { kind: "expected", checkLine: checkLineOf(directive), fragments };
}

class Hunk {
  private readonly probe: Probe;
  private readonly claims: ReadonlyMap<number, Step>;
  private readonly shown = new Set<number>();
  /** By the line of the input that they go before. */
  private readonly expected = new Map<number, DiffRow[]>();
  /** The lines at fault, with their marks. */
  private readonly actual = new Map<number, readonly Span[]>();

  constructor(probe: Probe, claims: ReadonlyMap<number, Step>) {
    this.probe = probe;
    this.claims = claims;
  }

  add({ step, departure, line, cause }: Difference): void {
    if (departure.kind === "inserted") {
      const lastShown = Math.min(departure.lastLine, departure.line + mostLinesAlike - 1);
      for (let inserted = departure.line; inserted <= lastShown; inserted++) this.blame(inserted);
      this.show(departure.lastLine + 1, departure.lastLine + 1);
    } else if (departure.kind === "forbidden") {
      this.expect(departure.line, [expectedRow(departure.directive)]);
      this.blame(departure.line, departure.span);
    } else if (departure.kind === "shadowed") {
      const meant = this.probe.input.lineAt(step.span?.start ?? 0);
      this.expect(departure.line, [expectedRow(step.expectation.head)]);
      this.blame(departure.line);
      this.show(meant, meant + 1);
    } else if (departure.kind === "missing" || cause === "earlier") {
      const directives = directivesOf(step.expectation).slice(0, mostLinesAlike);
      this.expect(
        departure.line,
        directives.map((directive) => expectedRow(directive)),
      );
      const after = isAnchored(step.expectation) || line !== undefined ? contextLines : searchedLines;
      this.show(departure.line - contextLines, departure.line + after - 1);
      if (line !== undefined && cause !== "removed") this.blame(line);
    } else {
      this.compare(step, departure.line);
      const origin = departure.kind === "rebound" ? step.bindings.get(departure.variable)?.origin : undefined;
      if (origin && line !== undefined) this.blame(line, origin.span);
    }
  }

  rows(): DiffRow[] {
    const lines = [...new Set([...this.shown, ...this.expected.keys()])].sort((a, b) => a - b);
    return lines.flatMap((line, index): DiffRow[] => [
      ...(index > 0 && lines[index - 1] < line - 1 ? [{ kind: "elision", fragments: [] } as const] : []),
      ...(this.expected.get(line) ?? []),
      ...(this.shown.has(line) ? [this.inputRow(line)] : []),
    ]);
  }

  private compare({ expectation, bindings }: Step, line: number): void {
    const directives = directivesOf(expectation);
    const marks = markWords(directives, this.probe.lineText(line), bindings);
    const rows = directives.map((directive) => expectedRow(directive, marks.expected));
    const marked = rows.filter(({ fragments }) => fragments.some(({ isMarked }) => isMarked));
    this.expect(line, marked.length > 0 ? marked : rows.slice(0, mostLinesAlike));
    this.blame(line);
    this.actual.set(line, marks.actual);
  }

  private expect(line: number, rows: readonly DiffRow[]): void {
    this.expected.set(line, [...(this.expected.get(line) ?? []), ...rows]);
  }

  private blame(line: number, inInput?: Span): void {
    const { start } = this.probe.lineSpan(line);
    const marks = inInput ? [{ start: inInput.start - start, end: inInput.end - start }] : [];
    this.actual.set(line, [...(this.actual.get(line) ?? []), ...marks]);
    this.show(line - contextLines, line + contextLines);
  }

  private show(first: number, last: number): void {
    for (let line = Math.max(first, 1); line <= Math.min(last, this.probe.lineCount); line++)
      this.shown.add(line);
  }

  private inputRow(inputLine: number): DiffRow {
    const text = this.probe.lineText(inputLine);
    const marks = this.actual.get(inputLine);
    const fragments = fragmentsOf(text, { start: 0, end: text.length }, marks);
    if (marks) return { kind: "actual", inputLine, fragments };
    const claim = this.claims.get(inputLine);
    return { kind: "context", inputLine, checkLine: claim && checkLineOf(claim.expectation.head), fragments };
  }
}

function variablesInUse(probe: Probe, differences: readonly Difference[]): VariableValue[] {
  const values = differences.flatMap(({ step, departure }) => {
    const directives =
      departure.kind === "forbidden" ? [departure.directive] : directivesOf(step.expectation);
    return variablesReadBy(directives).flatMap((variable): VariableValue[] => {
      const { value, origin } = step.bindings.get(variable) ?? {};
      if (value === undefined) return [];
      const bound = origin && {
        checkLine: checkLineOf(origin.directive) ?? 0,
        inputLine: probe.input.lineAt(origin.span.start),
      };
      return [{ name: decodeText(variable.name), value: decodeText(String(value)), bound }];
    });
  });
  return [...new Map(values.map((value) => [JSON.stringify(value), value])).values()];
}

function inHunks(differences: readonly Difference[]): Difference[][] {
  const hunks: Difference[][] = [];
  for (const difference of differences) {
    const hunk = hunks.at(-1) ?? [];
    const distance = Math.abs(difference.departure.line - (hunk.at(-1)?.departure.line ?? Infinity));
    if (distance <= 2 * contextLines && hunk.length < mostDifferencesInHunk) hunk.push(difference);
    else hunks.push([difference]);
  }
  return hunks;
}

/** One mismatch for each run of differences that are close together. They are laid out only when taken. */
export function* mismatchesOf(
  probe: Probe,
  differences: readonly Difference[],
  claims: ReadonlyMap<number, Step>,
): Generator<Mismatch> {
  for (const together of inHunks(differences)) {
    const hunk = new Hunk(probe, claims);
    for (const difference of together) hunk.add(difference);
    const [{ cause, message, directive, step, line }, ...others] = together;
    const { written } = checkLineOf(directive) === undefined ? step.expectation.head : directive;
    const notes = others
      .filter((other) => other.cause !== "changed")
      .map((other) => decodeText(other.message));
    yield {
      cause,
      message: decodeText(message),
      place: placeOf(written.source, written.offset),
      inputLine: line,
      notes: [...new Set(notes)],
      rows: hunk.rows(),
      variables: variablesInUse(probe, together),
    };
  }
}
