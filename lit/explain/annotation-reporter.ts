import { compareText } from "../../support/order.ts";
import type { Output, ToolContext } from "../../support/tool.ts";
import { annotationsOf } from "../report/annotations.ts";
import type { Reporter } from "../report/events.ts";
import type { Annotation, TestResult } from "../run/result.ts";

/** More would push the failures and the summary off a terminal. */
const mostWarningsOnTerminal = 10;

/** A check file that many tests read is annotated by each. */
export function distinct(annotations: readonly Annotation[]): Annotation[] {
  const byText = new Map(annotations.map((annotation) => [JSON.stringify(annotation), annotation]));
  return [...byText.values()].sort((a, b) => compareText(a.path, b.path) || a.line - b.line);
}

/** A test that its configuration skips has no line to show. */
function skippedByConfiguration(result: TestResult): boolean {
  return result.code === "UNSUPPORTED" && annotationsOf(result, "note").length === 0;
}

/** Prints a run's warnings, or the notes that say why tests were skipped, when it ends. */
export function annotationReporter(
  severity: "warning" | "note",
  output: Output,
  context: Pick<ToolContext, "env" | "cwd">,
): Reporter {
  return {
    async onRunEnd({ results }) {
      const all = distinct(results.flatMap((result) => annotationsOf(result, severity)));
      const isLimited = severity === "warning" && output.columns !== undefined;
      const shown = isLimited ? all.slice(0, mostWarningsOnTerminal) : all;
      if (shown.length > 0)
        output.write(`\n${(await import("./console.ts")).renderAnnotations(shown, output, context)}`);
      if (shown.length < all.length) output.write(`--lint shows ${all.length - shown.length} more.\n`);
      if (severity !== "note") return;
      for (const { test, output: reason } of results.filter(skippedByConfiguration))
        output.write(`${test.name}: note: skipped by its configuration: ${reason.trim()}\n`);
    },
  };
}
