// What `lit.TestRunner` and `lit.util` ask of the shell.
import { basename, dirname } from "node:path";
import { makeFolder } from "../../support/make-folder.ts";
import type { Test, TestConfig } from "../config/suite.ts";
import { killProcessTree } from "../process/kill.ts";
import type { Verdict } from "../run/result.ts";
import { pathsOf } from "../script/path-substitutions.ts";
import { ScriptError } from "../script/script-error.ts";
import { renderTranscript, runScript as runInShell, type ScriptResult } from "../shell/index.ts";
import { runPrepared } from "../worker/attempts.ts";
import { scriptOptions } from "../worker/script-options.ts";
import type { JobControl } from "../worker/serve.ts";
import type { ExecutionSettings } from "../worker/test-job.ts";
import { splitLabel } from "./labels.ts";

export interface ServiceContext {
  /** Has what Python's own configuration does not say. */
  readonly config: TestConfig;
  /** Absent while configurations are being loaded. */
  readonly job?: { readonly settings: ExecutionSettings; readonly control: JobControl };
}

interface ScriptRequest {
  readonly test: Test;
  readonly commands: readonly string[];
  readonly external: boolean;
  readonly cwd: string;
  readonly tempBase: string;
}

function completed(test: Test, { config }: ServiceContext): Test {
  return { ...test, config: { ...config, ...test.config } };
}

/** A format may have given the test another place to run in than its path in the suite says. */
export function tempBase({ test, execPath }: { test: Test; execPath: string }): string {
  const moved = {
    ...test,
    suite: { ...test.suite, execRoot: dirname(execPath) },
    pathInSuite: basename(execPath),
  };
  return pathsOf(test.suite.tempRoot === undefined ? moved : test).tempBase;
}

export function kill({ pid }: { pid: number }): void {
  killProcessTree(pid);
}

function printedBy({ lines }: ScriptResult): { stdout: string; stderr: string } {
  const commands = lines.flatMap((line) => line.commands);
  const joined = (stream: "stdout" | "stderr"): string =>
    Buffer.concat(commands.map((command) => command[stream])).toString();
  return { stdout: joined("stdout"), stderr: joined("stderr") };
}

/** Runs commands once. */
export async function runScript(
  request: ScriptRequest & { timeout: number; transcribes: boolean },
  context: ServiceContext,
): Promise<object> {
  const { commands, external, timeout, transcribes } = request;
  const test = completed(request.test, context);
  if (external) makeFolder(dirname(request.tempBase));
  const result = await runInShell(commands.map(splitLabel), {
    ...(await scriptOptions(test, request, { externalUtilities: context.job?.settings.externalUtilities })),
    signal: timeout > 0 ? AbortSignal.timeout(timeout * 1000) : undefined,
  });
  const transcript = renderTranscript(result, { hasTimeout: timeout > 0 });
  if (result.unparsable) return { unparsable: transcript.stdout.replace(/^# /gm, "").trimEnd() };
  return {
    ...(transcribes ? transcript : printedBy(result)),
    exitCode: result.exitCode,
    timedOut: result.timedOut,
  };
}

/** Runs commands as a test. Python applies XFAIL, and may want the log of a success. */
export function runTest(
  request: ScriptRequest & { allowedRetries: number; mayUpdate: boolean },
  context: ServiceContext,
): Promise<Verdict> {
  if (!context.job) throw new ScriptError("a format can run a test only from its execute()");
  const { test, commands, mayUpdate, ...script } = request;
  const { settings, control } = context.job;
  return runPrepared(
    completed(test, context),
    { ...script, kind: "runnable", lines: commands.map(splitLabel), expectedToFail: false },
    { ...settings, wantsEveryOutput: true, updateTests: mayUpdate },
    control,
  );
}
