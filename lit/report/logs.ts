import type { TestResult } from "../run/result.ts";

const longestLog = 1024 * 1024;
/** What the long logs of one report share, so that a run in which everything fails can still be reported. */
const reportBudget = 64 * 1024 * 1024;
const shortLog = 4096;

/** Keeps the start, which has the commands, and the end, which has the failure. */
export function cut(text: string, limit: number): string {
  if (text.length <= limit) return text;
  // A character that has two code units stays whole.
  const start = text.slice(0, limit / 2).replace(/[\ud800-\udbff]$/, "");
  const end = text.slice(-limit / 2).replace(/^[\udc00-\udfff]/, "");
  return `${start}\n[output truncated: ${text.length - start.length - end.length} characters cut]\n${end}`;
}

export function withLogsCut(results: readonly TestResult[]): TestResult[] {
  const logsOf = ({ output, earlierOutputs = [] }: TestResult): string[] => [...earlierOutputs, output];
  const longCount = results.flatMap(logsOf).filter((log) => log.length > shortLog).length;
  const limit = Math.max(shortLog, Math.min(longestLog, Math.floor(reportBudget / longCount)));
  return results.map((result) =>
    logsOf(result).every((log) => log.length <= limit)
      ? result
      : {
          ...result,
          output: cut(result.output, limit),
          earlierOutputs: result.earlierOutputs?.map((log) => cut(log, limit)),
        },
  );
}

/** The log of each attempt, under a heading if there was more than one. */
export function logOfEveryAttempt({ output, earlierOutputs, allowedAttempts }: TestResult): string {
  if (!earlierOutputs) return output;
  const logs = [...earlierOutputs, output];
  return logs.map((log, index) => `Attempt ${index + 1} of ${allowedAttempts}:\n${log}`).join("\n");
}

/** Why a test did not run, in a few words. */
export function skipReason({ code, output }: TestResult, hasStopped: boolean): string {
  if (output) return output.trim();
  if (code === "EXCLUDED") return "Test not selected";
  return code === "SKIPPED" && hasStopped ? "The run stopped before this test ended" : "Test is skipped";
}
