import { sourcePath, type Test } from "../config/suite.ts";
import { lintTest } from "../lint/lint-test.ts";
import { withFindings } from "../lint/verdict.ts";
import type { Verdict } from "../run/result.ts";
import { prepareTest, type Decided, type Runnable } from "../script/prepare.ts";
import { readTest } from "../script/read-test.ts";
import { annotateCauses, annotated } from "./annotations.ts";
import { runPrepared } from "./attempts.ts";
import type { JobControl } from "./serve.ts";
import type { ExecutionSettings, TestJob } from "./test-job.ts";

function verdictOfUnrun(test: Test, script: Decided | Runnable): Verdict {
  if (script.kind === "runnable") return { code: script.expectedToFail ? "XPASS" : "PASS", output: "" };
  return {
    code: script.code,
    output: script.message,
    ...annotated(annotateCauses(sourcePath(test), script)),
  };
}

/** Takes a test from its text to its verdict. */
export async function executeTest(
  test: Test,
  { expectedToFail, fatalCalls }: TestJob,
  settings: ExecutionSettings,
  control: JobControl,
): Promise<Verdict> {
  const { noExecute, excludeExpectedFailures, lint } = settings;
  const source = lint === "off" || test.config.unsupported ? undefined : readTest(sourcePath(test));
  const script = prepareTest(test, { expectedToFail, excludeExpectedFailures, noExecute, source });
  const isRun = script.kind === "runnable" && !noExecute;
  const verdict = isRun
    ? await runPrepared(test, script, settings, control, fatalCalls)
    : verdictOfUnrun(test, script);
  if (lint === "off" || source === undefined) return verdict;
  return withFindings(verdict, lintTest(test, isRun ? script.lines : undefined, source), lint);
}
