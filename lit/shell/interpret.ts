import { signals } from "../process/signals.ts";
import { runSequence } from "./execute.ts";
import { withExecution } from "./execution.ts";
import { expandReadFile } from "./expand.ts";
import { hintsFor } from "./hints.ts";
import type { Streams } from "./redirect.ts";
import type { CommandResult, LineResult, ScriptLine, ScriptOptions, ScriptResult } from "./script.ts";
import { ShellError, type ShellState } from "./state.ts";
import { emptySource } from "./streams/endpoint.ts";
import type { Dialect, Sequence } from "./syntax.ts";

export interface ParsedLine {
  readonly line: ScriptLine;
  readonly sequence: Sequence;
}

export const scriptStreams: Streams = { stdin: emptySource, stdout: "stdout", stderr: "stderr" };

/** lit shows a line with the files that it names already read. */
function asShown(line: ScriptLine, cwd: string): ScriptLine {
  try {
    const command = expandReadFile(line.command, cwd);
    return command === line.command ? line : { ...line, command };
  } catch (error) {
    if (error instanceof ShellError) return line;
    throw error;
  }
}

/** Runs parsed lines in our own shell, until one fails. */
export function interpret(
  script: readonly ParsedLine[],
  options: ScriptOptions,
  dialect: Dialect,
): Promise<ScriptResult> {
  return withExecution(options, dialect, async (execution) => {
    const state: ShellState = { cwd: options.cwd, env: options.env, folderStack: [] };
    const lines: LineResult[] = [];
    let exitCode = 0;
    for (const { line, sequence } of script) {
      const commands: CommandResult[] = [];
      lines.push({ line: asShown(line, state.cwd), commands });
      execution.line = line;
      ({ exitCode } = await runSequence(sequence, state, scriptStreams, execution, commands));
      if (exitCode !== 0 || options.signal?.aborted) break;
    }
    const timedOut = options.signal?.aborted ?? false;
    if (timedOut && exitCode === 0) exitCode = -signals.SIGKILL;
    return { exitCode, lines, timedOut, hints: exitCode === 0 || timedOut ? [] : hintsFor(lines) };
  });
}
