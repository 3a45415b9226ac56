import { describeFailedCall, isSystemError } from "../../support/system-error.ts";
import { RunError } from "../run/run-error.ts";
import type { TestResult } from "../run/result.ts";
import type { Reporter, RunStart, RunSummary } from "./events.ts";

function describeProblem(error: unknown): string {
  if (error instanceof RunError) return error.message;
  if (isSystemError(error)) return describeFailedCall(error);
  const [message, place] = String((error instanceof Error && error.stack) || error).split(/\n(?=\s+at )/);
  return `a reporter failed: ${message}${place ? `\n${place}` : ""}`;
}

/** Many reporters as one. When one fails, the others go on, and the failure is thrown at the end. */
export class Broadcast implements Reporter {
  readonly wantsEveryOutput: boolean;
  readonly wantsExplanations: boolean;
  private readonly reporters: Set<Reporter>;
  private readonly problems: string[] = [];

  constructor(reporters: readonly Reporter[]) {
    this.reporters = new Set(reporters);
    this.wantsEveryOutput = reporters.some((reporter) => reporter.wantsEveryOutput);
    this.wantsExplanations = reporters.some((reporter) => reporter.wantsExplanations);
  }

  onRunStart(start: RunStart): void {
    for (const reporter of this.reporters) this.tell(reporter, () => reporter.onRunStart?.(start));
  }

  onTestResult(result: TestResult): void {
    for (const reporter of this.reporters) this.tell(reporter, () => reporter.onTestResult?.(result));
  }

  async onRunEnd(summary: RunSummary): Promise<void> {
    for (const reporter of this.reporters) {
      try {
        await reporter.onRunEnd?.(summary);
      } catch (error) {
        this.drop(reporter, error);
      }
    }
    if (this.problems.length > 0) throw new RunError(this.problems.join("\nerror: "));
  }

  private tell(reporter: Reporter, event: () => unknown): void {
    try {
      const returned = event();
      if (returned instanceof Promise) returned.catch((error) => this.drop(reporter, error));
    } catch (error) {
      this.drop(reporter, error);
    }
  }

  private drop(reporter: Reporter, error: unknown): void {
    this.reporters.delete(reporter);
    this.problems.push(describeProblem(error));
  }
}
