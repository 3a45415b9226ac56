import type { Style } from "../../support/ansi.ts";
import type { ByteString } from "../../support/bytes.ts";
import type { Span } from "../../support/diagnostic.ts";
import type { Position, Source } from "../../support/source.ts";
import type { MatchEvent, Outcome } from "../match/event.ts";
import type { CheckFile } from "../syntax/check-file.ts";
import type { Directive } from "../syntax/directive.ts";
import { describeCapture, describeValue } from "./messages.ts";

interface Marker {
  /** The character under the first byte. The others get a tilde. */
  readonly lead: string;
  readonly style: Style;
  readonly note: ByteString;
  readonly isError: boolean;
}

/** A marked range of the input, as the dump shows it. */
export interface Annotation {
  readonly label: string;
  readonly marker: Marker;
  readonly isMatch: boolean;
  readonly start: Position;
  /** Exclusive. An empty range is widened to one column. */
  readonly end: Position;
}

const markers: Record<Outcome["kind"] | "guess", Marker> = {
  matched: { lead: "^", style: "green", note: "", isError: false },
  forbidden: { lead: "!", style: "red", note: "error: no match expected", isError: true },
  "wrong-line": { lead: "!", style: "red", note: "error: match on wrong line", isError: true },
  discarded: { lead: "!", style: "cyan", note: "discard: overlaps earlier match", isError: false },
  absent: { lead: "X", style: "green", note: "", isError: false },
  missing: { lead: "X", style: "red", note: "error: no match found", isError: true },
  invalid: { lead: "X", style: "red", note: "error: match failed for invalid pattern", isError: true },
  guess: { lead: "?", style: "magenta", note: "possible intended match", isError: true },
};

interface Mark {
  readonly event: MatchEvent;
  readonly marker: Marker;
  readonly span: Span;
}

function marksFor(event: MatchEvent): Mark[] {
  const { outcome, span, values, captures, guess } = event;
  const marker = markers[outcome.kind];
  const noted = (note: ByteString, place: Span = { start: span.start, end: span.start }): Mark => ({
    event,
    marker: { ...marker, note, lead: place.start === place.end ? " " : marker.lead },
    span: place,
  });
  return [
    { event, marker, span },
    ...(outcome.kind === "invalid" ? outcome.errors.map(({ message }) => noted(message)) : []),
    ...values.map((value) => noted(describeValue(value))),
    ...captures.map((capture) => noted(describeCapture(capture), capture)),
    ...(guess === undefined ? [] : [{ event, marker: markers.guess, span: { start: guess, end: guess } }]),
  ];
}

function labelFor(directive: Directive, checks: CheckFile): string {
  const { kind, count, source, offset } = directive.written;
  const place =
    source === checks.source ? source.lineAt(offset) : `imp${checks.implicitNots.indexOf(directive) + 1}`;
  return `${count > 1 ? "count" : kind}:${place}`;
}

function positionsOf(span: Span, input: Source): Pick<Annotation, "start" | "end"> {
  const start = input.position(span.start);
  const end = input.position(span.end);
  if (start.line === end.line)
    return { start, end: { line: end.line, column: Math.max(end.column, start.column + 1) } };
  // A range that ends with a line feed does not reach into the next line.
  return { start, end: end.column === 1 ? { line: end.line - 1, column: Infinity } : end };
}

/** The annotations in the order of their events. Those of one directive are numbered, if it has several. */
export function annotate(events: readonly MatchEvent[], checks: CheckFile, input: Source): Annotation[] {
  const totals = new Map<Directive, number>();
  const numbered = events.flatMap(marksFor).map((mark) => {
    const number = totals.get(mark.event.directive) ?? 0;
    totals.set(mark.event.directive, number + 1);
    return { mark, number };
  });
  return numbered.map(({ mark: { event, marker, span }, number }) => ({
    label: labelFor(event.directive, checks) + (totals.get(event.directive) === 1 ? "" : `'${number}`),
    marker,
    isMatch: event.outcome.kind === "matched",
    ...positionsOf(span, input),
  }));
}
