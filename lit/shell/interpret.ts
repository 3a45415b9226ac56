import { signals } from "../process/signals.ts";
import { runSequence } from "./execute.ts";
import { withExecution } from "./execution.ts";
import { expandReadFile } from "./expand.ts";
import { hintsFor } from "./hints.ts";
import type { Streams } from "./redirect.ts";
import type { CommandResult, LineResult, ScriptLine, ScriptOptions, ScriptResult } from "./script.ts";
import { ShellError, shellErrorExitCode, type ShellState } from "./state.ts";
import { emptySource } from "./streams/endpoint.ts";
import type { Dialect, Sequence } from "./syntax.ts";

export interface ParsedLine {
  readonly line: ScriptLine;
  readonly sequence: Sequence;
}

export const scriptStreams: Streams = { stdin: emptySource, stdout: "stdout", stderr: "stderr" };

/** lit shows a line with the files that it names already read. Undefined if one cannot be. */
function asShown(line: ScriptLine, cwd: string): ScriptLine | undefined {
  try {
    const command = expandReadFile(line.command, cwd);
    return command === line.command ? line : { ...line, command };
  } catch (error) {
    if (error instanceof ShellError) return undefined;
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
      const shown = asShown(line, state.cwd);
      lines.push({ line: shown ?? line, commands });
      execution.line = line;
      ({ exitCode } = await runSequence(sequence, state, scriptStreams, execution, commands));
      // lit fails already when it shows such a line, and names the command that does that.
      if (!shown && exitCode === shellErrorExitCode && commands.length === 1)
        commands[0] = { ...commands[0], words: ["@echo", line.command.trim()] };
      if (exitCode !== 0 || options.signal?.aborted) break;
    }
    const timedOut = options.signal?.aborted ?? false;
    if (timedOut && exitCode === 0) exitCode = -signals.SIGKILL;
    return { exitCode, lines, timedOut, hints: exitCode === 0 || timedOut ? [] : hintsFor(lines) };
  });
}
