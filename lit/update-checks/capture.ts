// Runs a test's commands with a FileCheck that only records what it is given.
import { resolve } from "node:path";
import { fileCheckOptions, settingsFrom } from "../../filecheck/options.ts";
import type { Settings } from "../../filecheck/settings.ts";
import { toBytes, toByteString, type ByteString } from "../../support/bytes.ts";
import { parseLlvmArguments } from "../../support/llvm-arguments.ts";
import { UsageError } from "../../support/options.ts";
import { describeSystemError } from "../../support/system-error.ts";
import { InconclusiveError, type Tool, type ToolContext } from "../../support/tool.ts";
import { readToolFile } from "../../support/tool-files.ts";
import type { ScriptLine } from "../shell/index.ts";
import { isFileCheck, prefixesIn, type RunLine } from "./run-lines.ts";
import { failureOf, longestComplaint, type TestShell } from "./test-shell.ts";
import { UpdateError } from "./update-error.ts";

/** One call of FileCheck with the test as its check file. */
export interface CheckRun {
  readonly from: RunLine;
  readonly lineNumber: number;
  readonly prefixes: readonly string[];
  readonly settings: Settings;
  readonly input: Buffer;
  /** The same input, with LF line endings. */
  readonly output: ByteString;
}

/** Tells the recorder which line is about to run, in a way that works in bash too. */
const lineMarker = "tslit-next-line";
/** Prints what an earlier line's commands printed. */
const replayer = "tslit-replay";

/** A line whose commands an earlier one has run gets a replay. Only plain pipelines are known to leave the files alone. */
function withoutRepeats(lines: readonly RunLine[]): ScriptLine[] {
  const firstRuns = new Map<string, number>();
  return lines.map(({ line, producerText = "", writesFiles }, index) => {
    const first = firstRuns.get(producerText);
    if (!producerText || writesFiles) firstRuns.clear();
    else if (first === undefined) firstRuns.set(producerText, index);
    if (first === undefined) return line;
    return { ...line, command: `${replayer} ${first}${line.command.slice(producerText.length)}` };
  });
}

async function readCall(
  context: ToolContext,
  from: RunLine,
  shell: TestShell,
): Promise<CheckRun | undefined> {
  try {
    const { values, positionals } = parseLlvmArguments("FileCheck", fileCheckOptions, context.args, 1);
    const input = shell.withoutStandIn(toByteString(await readToolFile(context, values["input-file"])));
    const checkFile = resolve(context.cwd, positionals[0] ?? "");
    if (from.prefixes.length === 0 || !shell.isTestFile(checkFile)) return undefined;
    return {
      from,
      lineNumber: from.line.lineNumber ?? 1,
      prefixes: prefixesIn(context.args),
      settings: { ...settingsFrom(values), trace: "failures" },
      input: toBytes(input),
      output: input.replaceAll("\r\n", "\n"),
    };
  } catch (error) {
    const problem =
      error instanceof UsageError ? error.message : `FileCheck's input: ${describeSystemError(error)}\n`;
    throw new InconclusiveError(problem.trimEnd());
  }
}

/** Runs the lines in order. One whose commands have just run is given their output again. */
export async function capture(
  shell: TestShell,
  lines: readonly RunLine[],
  options: { pipefail: boolean },
): Promise<CheckRun[]> {
  const runs: CheckRun[] = [];
  let current = lines[0];
  let lastInput: Buffer | undefined;
  const record: Tool = async (context) => {
    const run = await readCall(context, current, shell);
    lastInput = run?.input;
    if (run) runs.push(run);
    return 0;
  };
  const mark: Tool = ({ args }) => {
    current = lines[Number(args[0])];
    lastInput = undefined;
    return 0;
  };
  const replay: Tool = ({ args, stdout }) => {
    stdout.write(runs.find(({ from }) => from === lines[Number(args[0])])?.input ?? "");
    return 0;
  };
  const checkers = lines.flatMap(({ stages }) =>
    stages.filter(isFileCheck).map(({ words }) => [words[0], record]),
  );
  const tools = {
    ...Object.fromEntries(checkers),
    FileCheck: record,
    [lineMarker]: mark,
    [replayer]: replay,
  };
  const script = withoutRepeats(lines).flatMap((line, index) => [
    { command: `${lineMarker} ${index}` },
    line,
  ]);
  const result = await shell.run(script, tools, options);
  if (result.exitCode === 0) return runs;
  const { message, line } = failureOf(result);
  // With `2>&1`, the tool's complaint has gone to FileCheck.
  const piped = message.includes("\n") ? "" : (lastInput?.subarray(-longestComplaint).toString() ?? "");
  throw new UpdateError(`${message}\n${piped}`.trimEnd(), line ?? current.line.lineNumber);
}
