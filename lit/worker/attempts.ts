import { basename } from "node:path";
import { quote } from "../../support/quote.ts";
import { sourcePath, type Test } from "../config/suite.ts";
import { isFailure, type ResultCode, type Verdict } from "../run/result.ts";
import type { Runnable } from "../script/prepare.ts";
import {
  failedCommandIn,
  renderTranscript,
  runScript,
  type ScriptOptions,
  type ScriptResult,
  type ToolCall,
} from "../shell/index.ts";
import { annotated, annotateFailedLine } from "./annotations.ts";
import { renderLog } from "./log.ts";
import { scriptOptions } from "./script-options.ts";
import type { JobControl } from "./serve.ts";
import { claimTemporaryFiles } from "./temporary-files.ts";
import type { ExecutionSettings, FatalCall } from "./test-job.ts";
import { ToolCrashes } from "./tool-crashes.ts";

async function runWithin(timeout: number, script: Runnable, options: ScriptOptions): Promise<ScriptResult> {
  if (!timeout) return runScript(script.lines, options);
  const controller = new AbortController();
  const deadline = Date.now() + timeout * 1000;
  const timer = setTimeout(() => controller.abort(), timeout * 1000);
  try {
    const result = await runScript(script.lines, { ...options, signal: controller.signal });
    // A tool that computes without a pause keeps the timer from firing.
    return Date.now() > deadline ? { ...result, timedOut: true } : result;
  } finally {
    clearTimeout(timer);
  }
}

function codeOf(result: ScriptResult): ResultCode {
  if (result.unparsable) return "UNRESOLVED";
  if (result.timedOut) return "TIMEOUT";
  return result.exitCode === 0 ? "PASS" : "FAIL";
}

function finalCode(lastAttempt: ResultCode, wasRetried: boolean, expectedToFail: boolean): ResultCode {
  if (lastAttempt === "FAIL") return expectedToFail ? "XFAIL" : "FAIL";
  if (lastAttempt !== "PASS") return lastAttempt;
  return wasRetried ? "FLAKYPASS" : expectedToFail ? "XPASS" : "PASS";
}

function logOf(result: ScriptResult, timeout: number, postscript = ""): string {
  const { stdout, stderr } = renderTranscript(result, { hasTimeout: timeout > 0 });
  return renderLog({
    exitCode: result.unparsable ? 1 : result.exitCode,
    reachedTimeout: result.timedOut ? timeout : undefined,
    stdout: stdout + postscript,
    stderr,
  });
}

function unrepairedCommand(result: ScriptResult): Verdict["unrepaired"] {
  const failed = failedCommandIn(result);
  if (!failed) return undefined;
  return {
    words: failed.words,
    exitCode: failed.exitCode,
    stdout: String(failed.stdout),
    stderr: String(failed.stderr),
  };
}

/** Gives each line a coverage profile of its own. */
function withProfiles(script: Runnable, { pathInSuite }: Test): Runnable {
  const stem = basename(pathInSuite).replace(/\.[^.]*$/, "");
  const lines = script.lines.map((line, index) => {
    const setting = `export LLVM_PROFILE_FILE=${quote(`${stem}${index}.profraw`)}`;
    return { ...line, command: line.command.trim() ? `${setting}; ${line.command}` : setting };
  });
  return { ...script, lines };
}

async function updateAfterFailure(
  test: Test,
  script: Runnable,
  result: ScriptResult,
  control: JobControl,
): Promise<string> {
  control.restartClock();
  return (await import("../update-checks/failed-test.ts")).updateFailedTest(test, script, result);
}

/** Runs a test's commands, as often as it may be retried. */
export async function runPrepared(
  test: Test,
  prepared: Runnable,
  settings: ExecutionSettings,
  control: JobControl,
  fatalCalls: readonly FatalCall[] = [],
): Promise<Verdict> {
  const script = settings.perTestCoverage ? withProfiles(prepared, test) : prepared;
  const release = await claimTemporaryFiles(test, script, settings.timeout, control);
  return runAttempts(test, script, settings, control, fatalCalls).finally(release);
}

async function runAttempts(
  test: Test,
  script: Runnable,
  settings: ExecutionSettings,
  control: JobControl,
  fatalCalls: readonly FatalCall[],
): Promise<Verdict> {
  const { timeout } = settings;
  const crashes = new ToolCrashes(fatalCalls, control);
  let lastCheck: ToolCall | undefined;
  const { tools, ...shellOptions } = await scriptOptions(test, script, settings);
  const options: ScriptOptions = {
    ...shellOptions,
    tools: { ...tools, configured: tools?.configured && crashes.watch(tools.configured) },
    onToolCall: settings.wantsExplanations
      ? (call) => (lastCheck = call.name === "FileCheck" ? call : lastCheck)
      : undefined,
  };
  const earlierOutputs: string[] = [];
  let result = await runWithin(timeout, script, options);
  while (codeOf(result) === "FAIL" && earlierOutputs.length < script.allowedRetries) {
    earlierOutputs.push(logOf(result, timeout));
    control.restartClock();
    result = await runWithin(timeout, script, options);
  }
  // Whatever the test was waiting for may still be at work.
  if (result.timedOut) control.retire();
  if (!crashes.allReplayed)
    return { code: "FAIL", output: renderLog({ exitCode: 1, stderr: fatalCalls.at(-1)?.lastWords }) };

  const wasRetried = earlierOutputs.length > 0;
  const code = finalCode(codeOf(result), wasRetried, script.expectedToFail);
  const hasFailed = isFailure({ code });
  const wantsUpdate = settings.updateTests && code === "FAIL";
  const update = wantsUpdate ? await updateAfterFailure(test, script, result, control) : "";
  const verdict: Verdict = {
    code,
    output: hasFailed || wasRetried || settings.wantsEveryOutput ? logOf(result, timeout, update) : "",
    ...(wasRetried && { earlierOutputs, allowedAttempts: script.allowedRetries + 1 }),
    ...(hasFailed && result.hints.length > 0 && { hints: result.hints }),
    ...(wantsUpdate && !update && { unrepaired: unrepairedCommand(result) }),
    ...(hasFailed && annotated(annotateFailedLine(sourcePath(test), result))),
  };
  // An update may have changed the lines that an explanation would quote.
  if (!hasFailed || !settings.wantsExplanations || update) return verdict;
  control.restartClock();
  return (await import("../explain/explain-failure.ts")).withExplanation(verdict, {
    lines: script.lines,
    result,
    lastCheck,
  });
}
