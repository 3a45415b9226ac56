import { isFailure } from "../../run/result.ts";
import type { RunSummary } from "../events.ts";
import { logOfEveryAttempt } from "../logs.ts";
import { renderMetrics } from "../metrics.ts";
import { renderSummary, rule } from "../summary.ts";

/** The console's output as a file: every result line, and each attempt of whatever failed or was retried. */
export function renderText(summary: RunSummary): string {
  const selected = summary.results.filter(({ code, timing }) => code !== "EXCLUDED" || timing);
  const entries = selected.map((result, index) => {
    const { code, test, earlierOutputs } = result;
    const banner = isFailure(result) ? `${rule} TEST '${test.name}' FAILED ${rule}\n` : "";
    const log = banner || earlierOutputs ? `${banner}${logOfEveryAttempt(result)}\n${rule}\n` : "";
    return `${code}: ${test.name} (${index + 1} of ${selected.length})\n${log}${renderMetrics(result)}`;
  });
  return entries.join("") + renderSummary(summary, {});
}
