import { createHash } from "node:crypto";
import { rmSync, writeFileSync } from "node:fs";
import { dirname, extname } from "node:path";
import { encodeText, toBytes, toByteString, type ByteString } from "../../support/bytes.ts";
import { makeFolder } from "../../support/make-folder.ts";
import type { Tool } from "../../support/tool.ts";
import type { Test } from "../config/suite.ts";
import { mayUseTemporaries, pathsOf, type TestPaths } from "../script/path-substitutions.ts";
import { runScript, type ScriptLine, type ScriptResult } from "../shell/index.ts";
import { scriptOptions } from "../worker/script-options.ts";
import { withPath, withPrograms, type Programs } from "./adapt-command.ts";
import type { RunLine } from "./run-lines.ts";
import { UpdateError } from "./update-error.ts";

/** How much of what a failed command printed goes into the message. */
export const longestComplaint = 4000;

export function failureOf({ exitCode, lines, streams, unparsable, hints }: ScriptResult): UpdateError {
  if (unparsable)
    return new UpdateError(`the RUN line cannot be parsed. ${hints.join(" ")}`, unparsable.lineNumber);
  const last = lines.at(-1);
  const failed = last?.commands.filter((command) => command.exitCode !== 0) ?? [];
  const said = Buffer.concat(streams ? [streams.stderr] : failed.flatMap(({ stderr }) => stderr));
  const command = failed[0]?.words.join(" ") ?? last?.line.command;
  const ending = exitCode < 0 ? `was killed by signal ${-exitCode}` : `failed with exit code ${exitCode}`;
  return new UpdateError(
    `${command ? `'${command}'` : "the line"} ${ending}\n${said.toString("utf8", 0, longestComplaint)}`.trimEnd(),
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

  private get isBash(): boolean {
    return this.test.config.format?.external ?? false;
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

  /** What a line would give FileCheck if the test had this content. */
  async outputOn(content: ByteString, from: RunLine): Promise<ByteString> {
    const { source, tempBase } = this.paths;
    const copy = `${tempBase}.${createHash("sha1").update(content).digest("hex")}${extname(source)}`;
    const command = withPath(from.producerText ?? "", source, copy, this.isBash);
    if (command === (from.producerText ?? ""))
      throw new UpdateError("the RUN line must be one pipeline from %s into FileCheck", from.line.lineNumber);
    makeFolder(dirname(copy));
    writeFileSync(copy, toBytes(content));
    const mayFail = from.producers.some(({ isNegated }) => isNegated);
    return this.outputOf(command, { mayFail }).finally(() => rmSync(copy));
  }

  /** `added` are tools that take the place of any others of their names. */
  async run(
    lines: readonly ScriptLine[],
    added: Record<string, Tool>,
    { pipefail = true } = {},
  ): Promise<ScriptResult> {
    const { source, cwd, tempBase } = this.paths;
    const external = this.isBash;
    // Most commands need no temporary file, and then work in a tree that cannot be written.
    const needsFolder = external || lines.some(({ command }) => mayUseTemporaries(command));
    makeFolder(needsFolder ? dirname(tempBase) : cwd);
    const adapt = (command: string): string =>
      withPrograms(
        this.standInRoot ? withPath(command, source, this.standInRoot + source, external) : command,
        this.programs,
      );
    const options = await scriptOptions(this.test, { cwd, tempBase, external }, {});
    return runScript(
      lines.map((line) => ({ ...line, command: adapt(line.command) })),
      { ...options, pipefail, tools: { ...options.tools, overrides: added } },
    );
  }

  isTestFile(path: string): boolean {
    return path.replace(this.standInRoot, "") === this.paths.source;
  }

  withoutStandIn(output: ByteString): ByteString {
    return this.standInRoot ? output.replaceAll(encodeText(this.standInRoot), "") : output;
  }
}
