import { decodeText, isUtf16 } from "../../support/bytes.ts";
import type { Span } from "../../support/diagnostic.ts";
import type { Source } from "../../support/source.ts";
import { isFailure, type MatchEvent } from "../match/event.ts";
import { diagnosticsFor } from "../report/messages.ts";
import type { Comparison, FileCheckRun } from "../run.ts";
import { bareMessage, describeUtf16, type Problem } from "../setup-error.ts";
import { CheckFile } from "../syntax/check-file.ts";
import { choosePrefixes } from "../syntax/prefixes.ts";
import { align } from "./align.ts";
import type { Bindings } from "./bindings.ts";
import { Diagnoser } from "./differences.ts";
import { expectationsOf, type Expectation } from "./expectations.ts";
import { expectedRow, fragmentsOf, mismatchesOf, placeOf } from "./hunks.ts";
import type { CheckExplanation, DiffRow, Mismatch } from "./mismatch.ts";
import { Probe } from "./probe.ts";

const mostMismatches = 3;
const mostFailuresDoubted = 5;

function lineAround(source: Source, offset: number): Span {
  return { start: source.lineStarts[source.lineAt(offset) - 1], end: source.lineEnd(offset) };
}

function fromProblem({ message, location }: Problem): Mismatch {
  const text = decodeText(bareMessage(message).split("\n")[0]);
  const bare = { notes: [], rows: [], variables: [] };
  if (!location && text.endsWith("' is empty."))
    return { ...bare, cause: "empty-input", message: "the input was empty" };
  if (!location) return { ...bare, cause: "bad-check", message: text };

  const { source, offset } = location;
  const place = placeOf(source, offset);
  const line = lineAround(source, offset);
  const word = /^\w+|^./.exec(source.text.slice(offset, line.end))?.[0] ?? "";
  const fragments = fragmentsOf(source.text, line, [{ start: offset, end: offset + word.length }]);
  const rows = [{ kind: "expected", checkLine: place.line, fragments } as const];
  return { ...bare, cause: "bad-check", message: text, place, rows };
}

/** FileCheck's own account of a failed search, for when the alignment has none. */
function fromEvent(event: MatchEvent, input: Source): Mismatch {
  const [{ message, source, offset }] = diagnosticsFor(event, input, false);
  const { rows, ...mismatch } = fromProblem({ message, location: { source, offset } });
  if (event.outcome.kind === "invalid") return { ...mismatch, rows };
  const place = event.guess ?? event.span.start;
  const fragments = fragmentsOf(input.text, lineAround(input, place));
  const nearby: DiffRow = { kind: "context", inputLine: input.lineAt(place), fragments };
  return { ...mismatch, cause: "changed", rows: [expectedRow(event.directive), nearby] };
}

function definedOnCommandLine({ variables }: CheckFile): Bindings {
  const all = [...variables.strings.values(), ...variables.numbers.values()];
  return new Map(
    all.flatMap((variable) => (variable.value === undefined ? [] : [[variable, { value: variable.value }]])),
  );
}

function indexOfFailure(
  { directive: { written } }: MatchEvent,
  expectations: readonly Expectation[],
): number {
  return expectations.findLastIndex(({ head }) => head.written.offset <= written.offset);
}

/** What is wrong with the way that an input was saved, which makes any diff of it misleading. */
function describeSaving({ name, text }: Source): string | undefined {
  if (isUtf16(text)) return describeUtf16(name);
  const hasOnlyReturns = text.endsWith("\r") && !text.includes("\n");
  return hasOnlyReturns ? `'${name}' ends its lines with CR alone; save it with LF or CRLF` : undefined;
}

function explainComparison(comparison: Comparison): CheckExplanation {
  const { settings } = comparison;
  const input = comparison.input();
  const message = describeSaving(input);
  if (message) return { mismatches: [fromProblem({ message })], isPartial: false };
  const failures = comparison.events.filter(isFailure);
  // The run's own check file is used up, and its variables hold their last values.
  const checks = new CheckFile(comparison.checks.source, choosePrefixes(settings), settings, []);
  const bindings = definedOnCommandLine(checks);
  const expectations = expectationsOf(checks);
  const indexes = failures.slice(0, mostFailuresDoubted).map((event) => indexOfFailure(event, expectations));
  const probe = new Probe(input, settings);
  const { steps, isComplete } = align(probe, expectations, indexes, bindings);

  const diagnoser = new Diagnoser(probe, steps);
  const mismatches = failures[0].outcome.kind === "invalid" ? [fromEvent(failures[0], input)] : [];
  for (const mismatch of mismatchesOf(probe, diagnoser.differences(), diagnoser.claims)) {
    if (mismatches.length === mostMismatches) return { mismatches, isPartial: true };
    mismatches.push(mismatch);
  }
  if (mismatches.length === 0)
    return { mismatches: [fromEvent(failures[0], input)], isPartial: failures.length > 1 };
  return { mismatches, isPartial: !isComplete };
}

/** Says why a run failed. There are no mismatches if it passed. */
export function explainRun({ problems, comparison }: FileCheckRun): CheckExplanation {
  const explained = comparison?.passed === false ? explainComparison(comparison) : undefined;
  return {
    mismatches: [...problems.map(fromProblem), ...(explained?.mismatches ?? [])],
    isPartial: explained?.isPartial ?? false,
  };
}
