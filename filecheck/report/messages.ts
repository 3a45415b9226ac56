import type { ByteString } from "../../support/bytes.ts";
import type { Diagnostic, Severity, Span } from "../../support/diagnostic.ts";
import type { Source } from "../../support/source.ts";
import type { CapturedText, MatchEvent, SubstitutedValue } from "../match/event.ts";
import { nextLineStart } from "../match/line-breaks.ts";
import { directiveName } from "../syntax/directive.ts";

const namedEscapes: Readonly<Record<string, string>> = { "\\": "\\\\", "\t": "\\t", "\n": "\\n", '"': '\\"' };

function escape(text: ByteString): ByteString {
  return text.replace(
    /[^ -~]|["\\]/g,
    (character) => namedEscapes[character] ?? `\\${character.charCodeAt(0).toString(8).padStart(3, "0")}`,
  );
}

export function describeValue({ substitution, value }: SubstitutedValue): ByteString {
  // Backslashes alone are left as they are, to keep Windows paths readable.
  const shown = /[^ -~]|"/.test(value) ? `"${escape(value)}" (escaped value)` : `"${value}"`;
  return `with "${escape(substitution.text)}" equal to ${shown}`;
}

export function describeCapture({ name }: CapturedText): ByteString {
  return `captured var "${name}"`;
}

function atDirective(
  { directive: { written } }: MatchEvent,
  severity: Severity,
  message: ByteString,
): Diagnostic {
  return { severity, message, source: written.source, offset: written.offset };
}

function note(source: Source, message: ByteString, place: number | Span): Diagnostic {
  return typeof place === "number"
    ? { severity: "note", message, source, offset: place }
    : { severity: "note", message, source, offset: place.start, span: place };
}

function headline(event: MatchEvent, isFound: boolean): Diagnostic {
  const { written } = event.directive;
  const isWanted = written.kind !== "not";
  const name = directiveName(written) + (written.isLiteral ? "{LITERAL}" : "");
  const progress = written.count > 1 ? ` (${event.repetition} out of ${written.count})` : "";
  const message = `${name}: ${isWanted ? "expected" : "excluded"} string ${isFound ? "found" : "not found"} in input`;
  return atDirective(event, isFound === isWanted ? "remark" : "error", message + progress);
}

function details({ span, values, captures, guess }: MatchEvent, input: Source): Diagnostic[] {
  return [
    ...values.map((value) => note(input, describeValue(value), span.start)),
    ...captures.map((capture) => note(input, describeCapture(capture), capture)),
    ...(guess === undefined ? [] : [note(input, "possible intended match here", guess)]),
  ];
}

function found(event: MatchEvent, input: Source): Diagnostic[] {
  return [headline(event, true), note(input, "found here", event.span), ...details(event, input)];
}

function wrongLine(event: MatchEvent, input: Source, gap: Span): Diagnostic[] {
  const { written } = event.directive;
  const complain = (complaint: string): Diagnostic[] => [
    atDirective(event, "error", `${directiveName(written)}: ${complaint}`),
    note(input, "'next' match was here", gap.end),
    note(input, "previous match ended here", gap.start),
  ];
  if (written.kind === "same") return complain("is not on the same line as the previous match");
  const skippedLine = nextLineStart(input.text, gap.start, gap.end);
  if (skippedLine < 0) return complain("is on the same line as previous match");
  return [
    ...complain("is not on the line after the previous match"),
    note(input, "non-matching line after previous match is here", skippedLine),
  ];
}

/** LLVM's messages for a search. With `withRemarks`, a match on the wrong line is first told as a match. */
export function diagnosticsFor(event: MatchEvent, input: Source, withRemarks: boolean): Diagnostic[] {
  const { outcome } = event;
  switch (outcome.kind) {
    case "matched":
    case "forbidden":
      return found(event, input);
    case "discarded":
      return [
        ...found(event, input),
        note(input, "match discarded, overlaps earlier DAG match here", outcome.overlapped),
      ];
    case "wrong-line":
      return [...(withRemarks ? found(event, input) : []), ...wrongLine(event, input, outcome.gap)];
    case "absent":
    case "missing":
      return [
        headline(event, false),
        note(input, "scanning from here", event.span.start),
        ...details(event, input),
      ];
    case "invalid":
      return [...outcome.errors, ...details(event, input)];
  }
}
