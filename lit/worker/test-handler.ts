import { describeFailedCall, isSystemError } from "../../support/system-error.ts";
import type { Verdict } from "../run/result.ts";
import { ScriptError } from "../script/script-error.ts";
import { executeTest } from "./execute.ts";
import type { JobHandler } from "./serve.ts";
import type { TestJob, TestJobResult, TestSetup } from "./test-job.ts";
import { tuneEngine } from "./tune-engine.ts";

/** Tuning takes a few milliseconds, which a short run would not win back. */
const fewTests = 20;

function describe(error: unknown): string {
  if (isSystemError(error)) return describeFailedCall(error);
  if (error instanceof ScriptError) return error.message;
  return (error instanceof Error && error.stack) || String(error);
}

function unresolved(error: unknown): Verdict {
  return { code: "UNRESOLVED", output: `Exception during script execution:\n${describe(error)}\n` };
}

/** Only a configuration's own tools can leave one behind, and it could fail whichever test came next. */
function hasPendingTimer(): boolean {
  return process.getActiveResourcesInfo().includes("Timeout");
}

export function createTestHandler({
  settings,
  suites,
  configs,
  testCount,
}: TestSetup): JobHandler<TestJob, TestJobResult> {
  // It must come before the first tests, which are the slowest and start most of the compiling.
  const tuned = testCount > fewTests && !settings.isolate ? tuneEngine() : undefined;
  return async (job, control) => {
    await tuned;
    const test = { suite: suites[job.suite], config: configs[job.config], pathInSuite: job.pathInSuite };
    const start = Date.now() / 1000;
    const clock = process.uptime();
    const execute =
      job.pythonId === undefined ? executeTest : (await import("../python/job-helper.ts")).executeInPython;
    const verdict = await execute(test, job, settings, control).catch(unresolved);
    if (settings.isolate || (test.config.toolModule && hasPendingTimer())) control.retire();
    return { ...verdict, timing: { start, elapsed: process.uptime() - clock, pid: process.pid } };
  };
}
