import type { Detail, TextOptions } from "../report/text.ts";
import { resultCodes } from "../run/result.ts";
import type { CommandLine } from "./command-line.ts";

const details: readonly Detail[] = ["off", "failed", "all"];

/** A log needs its result line, so setting either may move the other. */
class Verbosity {
  resultLines: Detail = "all";
  logs: Detail = "off";

  setResultLines(detail: Detail): void {
    this.resultLines = detail;
    if (details.indexOf(this.logs) > details.indexOf(detail)) this.logs = detail;
  }

  setLogs(detail: Detail): void {
    this.logs = detail;
    if (details.indexOf(this.resultLines) < details.indexOf(detail)) this.resultLines = detail;
  }
}

/** The display options overlap, and a later one wins. */
export function textOptionsOf({ occurrences, values, given }: CommandLine, cwd: string): TextOptions {
  const verbosity = new Verbosity();
  let progressBar = false;
  let terseSummary = false;
  for (const { name, value } of occurrences) {
    if (name === "print-result-after") verbosity.setResultLines(value);
    if (name === "quiet" || name === "succinct") verbosity.setResultLines("failed");
    if (name === "test-output") verbosity.setLogs(value);
    if (name === "quiet") verbosity.setLogs("off");
    if (name === "verbose" || name === "echo-all-commands") verbosity.setLogs("failed");
    if (name === "show-all") verbosity.setLogs("all");
    if (name === "progress-bar" || name === "succinct") progressBar = true;
    if (name === "no-progress-bar") progressBar = false;
    if (name === "terse-summary" || name === "quiet") terseSummary = true;
    if (name === "no-terse-summary") terseSummary = false;
  }
  return {
    resultLines: verbosity.resultLines,
    logs: verbosity.logs,
    progressBar,
    terseSummary,
    histogram: values["time-tests"],
    listedCodes: resultCodes.filter((code) => given.some((name) => name === `show-${code.toLowerCase()}`)),
    relativeTo: values["relative-paths"] ? cwd : undefined,
  };
}
