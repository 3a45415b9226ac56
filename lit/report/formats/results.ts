// Our own file of results, from which `--merge` can make any other report.
import { resultKinds, type TestResult } from "../../run/result.ts";
import type { RunSummary } from "../events.ts";

const format = "tslit-results";
const version = 1;

export function renderResults(summary: RunSummary): string {
  return `${JSON.stringify({ format, version, ...summary })}\n`;
}

function isNames(value: unknown): boolean {
  return Array.isArray(value) && value.every((name) => typeof name === "string");
}

function isResult(result: Partial<TestResult> | null): boolean {
  const { test, code = "", customKind, output } = result ?? {};
  const hasKind = customKind ? typeof customKind.isFailure === "boolean" : Object.hasOwn(resultKinds, code);
  return hasKind && isNames([output, test?.name, test?.suiteName, test?.pathInSuite, test?.sourcePath]);
}

/** Throws a `SyntaxError` that says what is wrong with the text. */
export function parseResults(text: string): RunSummary {
  const file = JSON.parse(text) as (Partial<RunSummary> & { format?: string; version?: number }) | null;
  if (file?.format !== format) throw new SyntaxError("it was not written by --reporter=results");
  if (file.version !== version)
    throw new SyntaxError(`its version is ${JSON.stringify(file.version)}, and this tslit reads ${version}`);
  const { results, elapsed, tally } = file;
  const isWhole =
    Array.isArray(results) &&
    results.every(isResult) &&
    typeof elapsed === "number" &&
    isNames(tally?.wanted) &&
    isNames(tally?.finished);
  if (!isWhole) throw new SyntaxError("it is damaged");
  return file as RunSummary;
}
