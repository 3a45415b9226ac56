import type { ByteString } from "../../support/bytes.ts";
import { renderDiagnostic, type Diagnostic } from "../../support/diagnostic.ts";
import type { Comparison, FileCheckRun } from "../run.ts";
import { isFailure } from "../match/event.ts";
import type { Problem } from "../setup-error.ts";
import { annotate } from "./annotations.ts";
import { dumpInput, type DumpFilter } from "./input-dump.ts";
import { diagnosticsFor } from "./messages.ts";

export interface ReportStyle {
  readonly dump: "always" | "fail" | "never";
  /** By default every line if the dump is always printed, and otherwise the errors. */
  readonly filter?: DumpFilter;
  readonly context?: number;
  readonly colored: boolean;
}

const defaultContext = 5;

function renderProblem({ message, location, spaced }: Problem, colored: boolean): ByteString {
  if (!location) return `${message}\n`;
  return renderDiagnostic({ severity: "error", message, ...location }, colored) + (spaced ? "\n" : "");
}

/** The messages for the searches. Those that went well are left to the dump, unless there is to be none. */
export function searchDiagnostics(
  { events, input, settings }: Comparison,
  dump: ReportStyle["dump"],
): Diagnostic[] {
  const withRemarks = dump === "never" && settings.trace !== "failures";
  return events
    .filter((event) => withRemarks || isFailure(event))
    .flatMap((event) => diagnosticsFor(event, input(), withRemarks));
}

function renderDump(comparison: Comparison, style: ReportStyle): ByteString[] {
  const { events, checks, settings } = comparison;
  const input = comparison.input();
  const { filter = style.dump === "always" ? "all" : "error", context = defaultContext, colored } = style;
  const shadesUnmatched = settings.trace !== "failures";
  return [
    `\nInput file: ${input.name}\nCheck file: ${checks.source.name}\n\n`,
    "-dump-input=help explains the following input dump.\n\n",
    ...dumpInput(input, annotate(events, checks, input), { filter, context, colored, shadesUnmatched }),
  ];
}

/** What LLVM's FileCheck writes to stderr for the run, in parts: the whole may be too long for a string. */
export function renderReport({ problems, comparison }: FileCheckRun, style: ReportStyle): ByteString[] {
  const messages = problems.map((problem) => renderProblem(problem, style.colored));
  if (!comparison) return messages;
  const showsDump = style.dump === "always" || (style.dump === "fail" && !comparison.passed);
  return [
    ...messages,
    ...searchDiagnostics(comparison, style.dump).map((diagnostic) =>
      renderDiagnostic(diagnostic, style.colored),
    ),
    ...(showsDump ? renderDump(comparison, style) : []),
  ];
}
