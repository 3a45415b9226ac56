import type { ToolContext } from "../../support/tool.ts";
import type { ToolSettings } from "../tools/settings.ts";

/** One RUN line, after substitution. */
export interface ScriptLine {
  /** May be empty, as `%if` can leave it. */
  readonly command: string;
  /** What the transcript calls the line, such as "RUN: at line 3". */
  readonly label?: string;
  readonly lineNumber?: number;
}

export interface BashOptions {
  /** Where the script is written, if bash has to run it. */
  readonly scriptPath: string;
  /** A command that bash runs under, such as valgrind. With one, bash runs even a plain script. */
  readonly wrapper?: readonly string[];
}

export interface ScriptOptions {
  readonly cwd: string;
  /** The whole environment. Nothing is inherited from this process. */
  readonly env: Readonly<Record<string, string>>;
  /** Whether any failing stage fails its pipeline. True by default. */
  readonly pipefail?: boolean;
  readonly tools?: ToolSettings;
  /** Gives the script bash's meaning. */
  readonly bash?: BashOptions;
  /** Aborting kills the script's processes. The result then holds what happened so far. */
  readonly signal?: AbortSignal;
  /** Told of each in-process tool that has returned, such as FileCheck. */
  readonly onToolCall?: (call: ToolCall) => void;
}

export interface ToolCall extends Pick<ToolContext, "name" | "args" | "cwd" | "env"> {
  readonly line: ScriptLine;
  /** What the tool read from standard input. */
  readonly input: Buffer;
  readonly exitCode: number;
}

export interface CommandResult {
  /** The words as written, without their quotes. */
  readonly words: readonly string[];
  /** Negative for a signal. */
  readonly exitCode: number;
  /** See `Outcome`. */
  readonly hiddenSignal?: number;
  /** What was neither piped nor redirected. */
  readonly stdout: Buffer;
  readonly stderr: Buffer;
  /** For a failed command, the start of each file that its pipeline redirected to. */
  readonly redirected: readonly { readonly name: string; readonly content: Buffer }[];
  readonly timedOut: boolean;
}

export interface LineResult {
  readonly line: ScriptLine;
  readonly commands: readonly CommandResult[];
}

export interface ScriptResult {
  /** Negative for a signal. */
  readonly exitCode: number;
  /** The lines that were reached, or none when bash itself ran the script. */
  readonly lines: readonly LineResult[];
  /** With bash's meaning, the script's own streams, its trace included. */
  readonly streams?: { readonly stdout: Buffer; readonly stderr: Buffer };
  /** Set when nothing ran because a line cannot be parsed. The test is unresolved and is not retried. */
  readonly unparsable?: ScriptLine;
  readonly timedOut: boolean;
  /** Advice about a failure, for a terminal or a report. */
  readonly hints: readonly string[];
}

/** The command at which a script stopped. Undefined if bash itself ran the script. */
export function failedCommandIn({ lines }: ScriptResult): CommandResult | undefined {
  return lines.at(-1)?.commands.findLast(({ exitCode }) => exitCode !== 0);
}
