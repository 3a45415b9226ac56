// Runs a test's commands with a FileCheck that only records what it is given.
import { createHash } from "node:crypto";
import { rmSync, writeFileSync } from "node:fs";
import { basename, dirname, extname, resolve } from "node:path";
import { fileCheckOptions, settingsFrom } from "../../filecheck/options.ts";
import type { Settings } from "../../filecheck/settings.ts";
import { encodeText, toBytes, toByteString, type ByteString } from "../../support/bytes.ts";
import { parseLlvmArguments } from "../../support/llvm-arguments.ts";
import { makeFolder } from "../../support/make-folder.ts";
import { UsageError } from "../../support/options.ts";
import { describeSystemError } from "../../support/system-error.ts";
import { InconclusiveError, type Tool, type ToolContext } from "../../support/tool.ts";
import { readToolFile } from "../../support/tool-files.ts";
import { toolSettingsFor } from "../config/configured-tools.ts";
import { testName, type Test } from "../config/suite.ts";
import { pathsOf, type TestPaths } from "../script/path-substitutions.ts";
import { runScript, type ScriptLine, type ScriptResult } from "../shell/index.ts";
import { withPath, withPrograms, type Programs } from "./adapt-command.ts";
import { isFileCheck, prefixesIn, type RunLine } from "./run-lines.ts";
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
const longestComplaint = 4000;

function failureOf({ exitCode, lines, streams, unparsable, hints }: ScriptResult): UpdateError {
  if (unparsable)
    return new UpdateError(`the RUN line cannot be parsed. ${hints.join(" ")}`, unparsable.lineNumber);
  const last = lines.at(-1);
  const failed = last?.commands.filter((command) => command.exitCode !== 0) ?? [];
  const said = Buffer.concat(streams ? [streams.stderr] : failed.flatMap(({ stderr }) => stderr));
  const command = failed[0]?.words.join(" ") ?? last?.line.command ?? "a RUN line";
  const ending = exitCode < 0 ? `was killed by signal ${-exitCode}` : `failed with exit code ${exitCode}`;
  return new UpdateError(
    `'${command}' ${ending}\n${said.toString("utf8", 0, longestComplaint)}`.trimEnd(),
    last?.line.lineNumber,
  );
}

/** Runs commands as the runner would for one test. */
export class TestShell {
  readonly paths: TestPaths;
  private readonly test: Test;
  private readonly programs: Programs;
  private readonly standInRoot: string;
  private readonly outputs = new Map<string, ByteString>();

  /** With a `standInRoot`, commands read the test from under that folder, and what they print hides it. */
  constructor(test: Test, programs: Programs, standInRoot = "") {
    this.test = test;
    this.programs = programs;
    this.standInRoot = standInRoot;
    this.paths = pathsOf(test);
  }

  /** What a command prints. It runs once, however often it is asked for. */
  async outputOf(command: string, { mayFail = false } = {}): Promise<ByteString> {
    let output = this.outputs.get(command);
    if (output !== undefined) return output;
    const keep: Tool = async ({ stdin }) => {
      output = toByteString(await stdin.readAll());
      return 0;
    };
    const result = await this.run([{ command: `${command} | FileCheck` }], { FileCheck: keep });
    if (output === undefined || (result.exitCode !== 0 && !mayFail)) throw failureOf(result);
    this.outputs.set(command, output);
    return output;
  }

  /** What a run would be given if the test had this content. */
  async outputOn(content: ByteString, { from, lineNumber }: CheckRun): Promise<ByteString> {
    const { source, tempBase } = this.paths;
    const copy = `${tempBase}.${createHash("sha1").update(content).digest("hex")}${extname(source)}`;
    const command = withPath(from.producerText ?? "", source, copy);
    if (command === (from.producerText ?? ""))
      throw new UpdateError("the RUN line must be one pipeline from %s into FileCheck", lineNumber);
    makeFolder(dirname(copy));
    writeFileSync(copy, toBytes(content));
    const mayFail = from.producers.some(({ isNegated }) => isNegated);
    return this.outputOf(command, { mayFail }).finally(() => rmSync(copy));
  }

  /** Runs the lines in order. One whose commands have just run is given their output again. */
  async capture(lines: readonly RunLine[], pipefail: boolean): Promise<CheckRun[]> {
    const runs: CheckRun[] = [];
    let current = lines[0];
    let lastInput: Buffer | undefined;
    const record: Tool = async (context) => {
      const run = await this.readCall(context, current);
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
    const result = await this.run(script, tools, pipefail);
    if (result.exitCode === 0) return runs;
    const { message, line } = failureOf(result);
    // With `2>&1`, the tool's complaint has gone to FileCheck.
    const piped = message.includes("\n") ? "" : (lastInput?.subarray(-longestComplaint).toString() ?? "");
    throw new UpdateError(`${message}\n${piped}`.trimEnd(), line ?? current.line.lineNumber);
  }

  private async readCall(context: ToolContext, from: RunLine): Promise<CheckRun | undefined> {
    try {
      const { values, positionals } = parseLlvmArguments("FileCheck", fileCheckOptions, context.args, 1);
      const input = this.withoutStandIn(toByteString(await readToolFile(context, values["input-file"])));
      const checkFile = resolve(context.cwd, positionals[0] ?? "").replace(this.standInRoot, "");
      if (from.prefixes.length === 0 || checkFile !== this.paths.source) return undefined;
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

  private async run(
    lines: readonly ScriptLine[],
    added: Record<string, Tool>,
    pipefail = true,
  ): Promise<ScriptResult> {
    const { config } = this.test;
    const { source, cwd, tempBase } = this.paths;
    const isBash = config.format?.external;
    // Most commands need no temporary file, and then work in a tree that cannot be written.
    const needsFolder = isBash || lines.some(({ command }) => command.includes(basename(dirname(tempBase))));
    makeFolder(needsFolder ? dirname(tempBase) : cwd);
    const adapt = (command: string): string =>
      withPrograms(
        this.standInRoot ? withPath(command, source, this.standInRoot + source) : command,
        this.programs,
      );
    const tools = await toolSettingsFor(config);
    return runScript(
      lines.map((line) => ({ ...line, command: adapt(line.command) })),
      {
        cwd,
        env: { ...config.environment, LIT_CURRENT_TESTCASE: testName(this.test) },
        pipefail,
        tools: { ...tools, overrides: added },
        bash: isBash ? { scriptPath: `${tempBase}.script` } : undefined,
      },
    );
  }

  private withoutStandIn(output: ByteString): ByteString {
    return this.standInRoot ? output.replaceAll(encodeText(this.standInRoot), "") : output;
  }
}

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
