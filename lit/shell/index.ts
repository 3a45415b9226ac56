import { interpret, type ParsedLine } from "./interpret.ts";
import { parseLine } from "./parser.ts";
import type { ScriptLine, ScriptOptions, ScriptResult } from "./script.ts";
import { ShellSyntaxError } from "./syntax.ts";

export type * from "./script.ts";
export { failedCommandIn } from "./script.ts";
export { renderTranscript } from "./transcript.ts";

/** Runs the lines in order until one fails. */
export async function runScript(lines: readonly ScriptLine[], options: ScriptOptions): Promise<ScriptResult> {
  if (options.bash) return (await import("./bash/index.ts")).runAsBash(lines, options, options.bash);

  const script: ParsedLine[] = [];
  for (const line of lines) {
    try {
      script.push({ line, sequence: parseLine(line.command) });
    } catch (error) {
      if (!(error instanceof ShellSyntaxError)) throw error;
      return {
        exitCode: 1,
        lines: [],
        unparsable: line,
        timedOut: false,
        hints: [`Syntax error: ${error.message}.`],
      };
    }
  }
  return interpret(script, options, "lit");
}
