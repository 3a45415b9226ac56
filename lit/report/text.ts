import type { ToolContext } from "../../support/tool.ts";
import { isFailure, type TestResult } from "../run/result.ts";
import type { Reporter, RunStart, RunSummary, StopReason } from "./events.ts";
import { renderMetrics } from "./metrics.ts";
import { PlainProgress, TerminalProgress, type Progress } from "./progress.ts";
import { framedLog, renderSummary, type SummaryOptions } from "./summary.ts";

/** Which tests something is shown for. */
export type Detail = "off" | "failed" | "all";

export interface TextOptions extends SummaryOptions {
  /** The `PASS: name (1 of 9)` lines. All by default. */
  readonly resultLines?: Detail;
  /** The logs under those lines. Off by default. */
  readonly logs?: Detail;
  readonly progressBar?: boolean;
  /** Gives what to show under a result line. For a failure that it explains, it takes the place of the log. */
  readonly explain?: (result: TestResult) => string;
}

export type Console = Pick<ToolContext, "stdout" | "stderr" | "env">;

const stopMessages: Record<StopReason, string> = {
  interrupted: "  interrupted by user",
  "max-failures": "warning: reached maximum number of test failures",
  "max-time": "warning: reached timeout",
};

function covers(detail: Detail, result: TestResult): boolean {
  return detail === "all" || (detail === "failed" && isFailure(result));
}

/** lit's own output: a header, a line per test, logs, a progress bar and the summary. */
export class TextReporter implements Reporter {
  readonly wantsEveryOutput: boolean;
  readonly wantsExplanations: boolean;
  private readonly console: Console;
  private readonly options: TextOptions;
  private progress: Progress | undefined;
  private total = 0;
  private completed = 0;
  private hasFailed = false;

  constructor(console: Console, options: TextOptions = {}) {
    this.console = console;
    this.options = options;
    this.wantsEveryOutput = options.logs === "all";
    this.wantsExplanations = options.explain !== undefined;
  }

  onRunStart({ tests, discovered, workers }: RunStart): void {
    const { stdout, env } = this.console;
    const { progressBar, resultLines } = this.options;
    this.total = tests.length;
    const share = tests.length === discovered ? "" : ` of ${discovered}`;
    const header = `-- Testing: ${tests.length}${share} tests, ${workers} workers --`;

    if (progressBar) this.progress = TerminalProgress.on(stdout, env, header);
    if (!this.progress && (progressBar || resultLines !== "off")) {
      stdout.write(`${header}\n`);
      if (progressBar) this.progress = new PlainProgress(stdout);
    }
    this.progress?.update(0, "", false);
  }

  onTestResult(result: TestResult): void {
    this.completed++;
    this.hasFailed ||= isFailure(result);
    if (covers(this.options.resultLines ?? "all", result)) {
      this.progress?.clear();
      this.console.stdout.write(this.renderResult(result) + renderMetrics(result));
      if (this.wantsExplanations || covers(this.options.logs ?? "off", result)) this.showHints(result);
    }
    this.progress?.update(this.completed / this.total, result.test.name, this.hasFailed);
  }

  onRunEnd(summary: RunSummary): void {
    if (this.total === 0) return;
    const { stdout, stderr } = this.console;
    this.progress?.clear();
    if (summary.stopped) stderr.write(`${stopMessages[summary.stopped]}, skipping remaining tests\n`);
    stdout.write(renderSummary(summary, this.options));
  }

  /** Captured output stays lit's, unless the log alone would mislead: a script that ran, and not as meant. */
  private showHints({ code, hints = [] }: TestResult): void {
    const { stderr } = this.console;
    for (const hint of hints)
      if (code === "FAIL" || stderr.columns !== undefined) stderr.write(`hint: ${hint}\n`);
  }

  private renderResult(result: TestResult): string {
    const { code, test, output, earlierOutputs, allowedAttempts } = result;
    const attempts = earlierOutputs ? `, ${earlierOutputs.length + 1} of ${allowedAttempts} attempts` : "";
    const line = `${code}: ${test.name} (${this.completed} of ${this.total}${attempts})\n`;
    const { logs = "off", explain } = this.options;
    const explained = explain?.(result) ?? "";
    const replacesLog = logs !== "all" && explained !== "" && Boolean(result.explanation?.mismatches.length);
    if (replacesLog || !covers(logs, result)) return line + explained;
    return line + framedLog(result, output) + explained;
  }
}
