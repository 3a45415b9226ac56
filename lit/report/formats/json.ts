// The three kinds of JSON that lit writes. Keys are in its order, which is sorted.
import { isFailure, isSkip, type MicroResult, type TestResult, type Verdict } from "../../run/result.ts";
import type { RunSummary } from "../events.ts";
import { fixed } from "../decimals.ts";
import { litVersion } from "../lit-version.ts";
import { logOfEveryAttempt } from "../logs.ts";
import { sortedMetrics } from "../metrics.ts";

const resultDbStatuses: Record<string, string> = {
  PASS: "PASS",
  XPASS: "PASS",
  FLAKYPASS: "PASS",
  FAIL: "FAIL",
  XFAIL: "FAIL",
  UNSUPPORTED: "SKIP",
  SKIPPED: "SKIP",
  EXCLUDED: "SKIP",
  UNRESOLVED: "ABORT",
  TIMEOUT: "ABORT",
};

/** JSON laid out as Python writes it: indented by two, and ASCII only. */
function asciiJson(value: unknown): string {
  return JSON.stringify(value, undefined, 2).replace(
    /[\x7f-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** lit leaves out what did not run. After an interrupt, that would look like a complete, smaller run. */
function document(summary: RunSummary, entriesOf: (result: TestResult) => object[]): string {
  const { results, elapsed, stopped } = summary;
  const tests = results
    .filter(({ code }) => code !== "EXCLUDED" && (code !== "SKIPPED" || stopped === "interrupted"))
    .flatMap(entriesOf);
  return `${asciiJson({ __version__: litVersion, elapsed, tests })}\n`;
}

function jsonEntry(name: string, verdict: Verdict | MicroResult, elapsed: number | undefined): object {
  const { code, output, metrics } = verdict;
  return {
    code,
    earlier_outputs: "earlierOutputs" in verdict ? verdict.earlierOutputs : undefined,
    elapsed: elapsed ?? null,
    metrics: metrics && Object.fromEntries(sortedMetrics(metrics).map(([key, { value }]) => [key, value])),
    name,
    output,
  };
}

/** The file that `lit -o` writes. */
export function renderJson(summary: RunSummary): string {
  return document(summary, (result) => {
    const { test, timing, microResults = [] } = result;
    return [
      ...microResults.map((micro) => jsonEntry(`${test.name}:${micro.name}`, micro, micro.elapsed)),
      jsonEntry(test.name, result, timing?.elapsed),
    ];
  });
}

function resultDbEntry(testId: string, verdict: Verdict, start: number, elapsed: number): object {
  const artifact = "artifact-content-in-request";
  return {
    artifacts: { [artifact]: { contents: Buffer.from(verdict.output).toString("base64") } },
    duration: `${fixed(elapsed, 9)}s`,
    expected: !isFailure(verdict),
    start_time: new Date(start * 1000).toISOString().replace("Z", "000Z"),
    status: resultDbStatuses[verdict.code] ?? (isFailure(verdict) ? "FAIL" : "PASS"),
    summary_html: `<p><text-artifact artifact-id="${artifact}"></p>`,
    testId,
  };
}

export function renderResultDb(summary: RunSummary): string {
  return document(summary, (result) => {
    const { test, microResults = [] } = result;
    const { start = Date.now() / 1000, elapsed = 0 } = result.timing ?? {};
    return [
      resultDbEntry(test.name, { ...result, output: logOfEveryAttempt(result) }, start, elapsed),
      ...microResults.map((micro) =>
        resultDbEntry(`${test.name}:${micro.name}microres`, micro, start, micro.elapsed || elapsed),
      ),
    ];
  });
}

/** Chrome's trace format, with a row for each worker. */
export function renderTimeTrace({ results }: RunSummary): string {
  const first = results.reduce((least, { timing }) => Math.min(least, timing?.start ?? least), Infinity);
  const microseconds = (seconds: number): number => Math.floor(seconds * 1e6);
  const traceEvents = results.flatMap((result) => {
    if (!result.timing || isSkip(result)) return [];
    const { start, elapsed, pid } = result.timing;
    return [
      {
        dur: microseconds(elapsed),
        name: result.test.name,
        ph: "X",
        pid,
        tid: 1,
        ts: microseconds(start - first),
      },
    ];
  });
  return asciiJson({ traceEvents });
}
