import { isFailure } from "../../run/result.ts";
import type { RunSummary } from "../events.ts";
import { logOfEveryAttempt } from "../logs.ts";
import { renderMetrics } from "../metrics.ts";
import { framedLog, renderSummary } from "../summary.ts";

/** The console's output as a file: every result line, and each attempt of whatever failed or was retried. */
export function renderText(summary: RunSummary): string {
  const selected = summary.results.filter(({ code, timing }) => code !== "EXCLUDED" || timing);
  const entries = selected.map((result, index) => {
    const { code, test, earlierOutputs } = result;
    const log = isFailure(result) || earlierOutputs ? framedLog(result, logOfEveryAttempt(result)) : "";
    return `${code}: ${test.name} (${index + 1} of ${selected.length})\n${log}${renderMetrics(result)}`;
  });
  return entries.join("") + renderSummary(summary, {});
}
