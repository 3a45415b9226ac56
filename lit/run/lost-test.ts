import { constants } from "node:os";
import { unsettledExitCode } from "../../support/loader.ts";
import { renderLog } from "../worker/log.ts";
import type { FatalCall, TestJobResult } from "../worker/test-job.ts";
import type { LostJob } from "./pool.ts";

function causeOf({ timedOut, exitCode, signal, log }: LostJob): string {
  if (timedOut) return "an in-process tool was still running at the time limit";
  if (/heap out of memory|heap limit/.test(log)) return "an in-process tool ran out of memory";
  if (exitCode === unsettledExitCode)
    return "an in-process tool is waiting for something that can never happen";
  const ending = signal ? `was killed by ${signal}` : `exited with status ${exitCode}`;
  return `the worker process that ran this test ${ending}`;
}

/** The call of a configured tool that killed the worker, if one did. See `worker/tool-crashes.ts`. */
export function fatalCallOf(loss: LostJob): FatalCall | undefined {
  if (loss.mark === 0 || loss.timedOut || !loss.signal) return undefined;
  return { call: loss.mark, lastWords: `${loss.log}error: ${causeOf(loss)}\n` };
}

/** The result of a test that took its worker with it. No expectation turns this into a success. */
export function resultOfLostTest(loss: LostJob, timeout: number): TestJobResult {
  const { timedOut, exitCode, signal, log, elapsed, pid } = loss;
  return {
    code: timedOut ? "TIMEOUT" : "FAIL",
    output: renderLog({
      exitCode: signal ? -constants.signals[signal] : exitCode || 1,
      reachedTimeout: timedOut ? timeout : undefined,
      stdout: `# error: ${causeOf(loss)}\n`,
      stderr: log,
    }),
    timing: { start: Date.now() / 1000 - elapsed, elapsed, pid },
  };
}
