import type { ScriptLine, ScriptOptions, ScriptResult } from "./script.ts";

export type * from "./script.ts";
export { renderTranscript } from "./transcript.ts";

/** Runs the lines in order until one fails. */
export function runScript(_lines: readonly ScriptLine[], _options: ScriptOptions): Promise<ScriptResult> {
  throw new Error("the shell is not written yet");
}
