import { existsSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { toolSettingsFor } from "../config/configured-tools.ts";
import { testName, type Test } from "../config/suite.ts";
import { isFailure, type ResultCode, type Verdict } from "../run/result.ts";
import { prepareTest, type Runnable } from "../script/prepare.ts";
import { renderTranscript, runScript, type ScriptOptions, type ScriptResult } from "../shell/index.ts";
import { renderLog } from "./log.ts";
import type { JobControl } from "./serve.ts";
import type { ExecutionSettings, TestJob } from "./test-job.ts";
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

function logOf(result: ScriptResult, timeout: number): string {
  return renderLog({
    exitCode: result.unparsable ? 1 : result.exitCode,
    reachedTimeout: result.timedOut ? timeout : undefined,
    ...renderTranscript(result, { hasTimeout: timeout > 0 }),
  });
}

async function scriptOptions(
  test: Test,
  script: Runnable,
  settings: ExecutionSettings,
  crashes: ToolCrashes,
): Promise<ScriptOptions> {
  const { config } = test;
  const tools = await toolSettingsFor(config);
  return {
    cwd: script.cwd,
    env: { ...config.environment, ...settings.environment, LIT_CURRENT_TESTCASE: testName(test) },
    pipefail: config.pipefail,
    tools: {
      ...tools,
      configured: tools.configured && crashes.watch(tools.configured),
      externalUtilities: settings.externalUtilities,
    },
    bash: script.external ? { scriptPath: `${script.tempBase}.script` } : undefined,
  };
}

/** Takes a test from its text to its verdict. */
export async function executeTest(
  test: Test,
  { expectedToFail, fatalCalls = [] }: TestJob,
  settings: ExecutionSettings,
  control: JobControl,
): Promise<Verdict> {
  const { noExecute, excludeExpectedFailures, timeout } = settings;
  const script = prepareTest(test, { expectedToFail, excludeExpectedFailures, noExecute });
  if (script.kind === "decided") return { code: script.code, output: script.message };
  if (noExecute) return { code: finalCode("PASS", false, script.expectedToFail), output: "" };

  const tempFolder = dirname(script.tempBase);
  if (!existsSync(tempFolder)) mkdirSync(tempFolder, { recursive: true });
  const crashes = new ToolCrashes(fatalCalls, control);
  const options = await scriptOptions(test, script, settings, crashes);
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
  return {
    code,
    output: hasFailed || settings.wantsEveryOutput ? logOf(result, timeout) : "",
    ...(wasRetried && { earlierOutputs, allowedAttempts: script.allowedRetries + 1 }),
    ...(hasFailed && result.hints.length > 0 && { hints: result.hints }),
  };
}
