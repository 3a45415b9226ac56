import { stringify } from "yaml";
import { printable, printableLine } from "../../../support/printable.ts";
import { isFailure, isSkip, type TestResult } from "../../run/result.ts";
import { annotationsOf } from "../annotations.ts";
import type { RunSummary } from "../events.ts";
import { logOfEveryAttempt, skipReason } from "../logs.ts";

/** A `#` would start a directive, and a final `{` a subtest. */
function escaped(text: string): string {
  return printableLine(text)
    .replace(/[\\#]/g, "\\$&")
    .replace(/\{(?=\s*$)/, "｛");
}

function renderDiagnostics(result: TestResult): string {
  const { code, timing, earlierOutputs } = result;
  const showsLog = isFailure(result) || earlierOutputs !== undefined;
  const warnings = annotationsOf(result, "warning");
  if (!showsLog && warnings.length === 0) return "";
  const error = annotationsOf(result, "error").at(0);
  const fields = {
    code,
    message: error && printable(error.message),
    at: error && { file: printableLine(error.path), line: error.line, column: error.column },
    duration_ms: timing && Math.round(timing.elapsed * 1000),
    warnings:
      warnings.length > 0
        ? warnings.map(({ line, message }) => ({ line, message: printable(message) }))
        : undefined,
    hints: result.hints?.map(printable),
    output: showsLog ? printable(logOfEveryAttempt(result)) : undefined,
  };
  return `---\n${stringify(fields, { lineWidth: 0 })}...`.replace(/^/gm, "  ").concat("\n");
}

function renderPoint(result: TestResult, number: number, hasStopped: boolean): string {
  const isExpectedFailure = result.code === "XFAIL";
  const status = isFailure(result) || isExpectedFailure ? "not ok" : "ok";
  const skip = isSkip(result) ? ` # SKIP ${escaped(skipReason(result, hasStopped))}` : "";
  const directive = isExpectedFailure ? " # TODO expected to fail" : skip;
  return `${status} ${number} - ${escaped(result.test.name)}${directive}\n${renderDiagnostics(result)}`;
}

export function renderTap({ results, stopped }: RunSummary): string {
  const points = results.map((result, index) => renderPoint(result, index + 1, stopped !== undefined));
  const ending = stopped === "interrupted" ? "Bail out! The run was interrupted.\n" : "";
  // A reader that has seen the whole plan met would not heed the last line.
  return `TAP version 14\n${ending ? "" : `1..${results.length}\n`}${points.join("")}${ending}`;
}
