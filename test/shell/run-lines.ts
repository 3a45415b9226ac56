import { renderTranscript, runScript, type ScriptOptions } from "../../lit/shell/index.ts";
import { folderWith } from "../helpers/environment.ts";

export const basicEnvironment = { PATH: "/usr/bin:/bin" };

/** Runs RUN lines, one to a line of `script`, in a fresh folder. */
export async function runLines(script: string, options: Partial<ScriptOptions> = {}) {
  const { cwd = folderWith({}) } = options;
  const lines = script.split("\n").map((command, index) => ({ command, label: `RUN: at line ${index + 1}` }));
  const result = await runScript(lines, {
    env: basicEnvironment,
    signal: AbortSignal.timeout(60_000),
    ...options,
    cwd,
  });
  const commands = result.lines.flatMap((line) => line.commands);
  return {
    ...result,
    cwd,
    stdout: String(result.streams?.stdout ?? commands.map(({ stdout }) => stdout).join("")),
    stderr: String(result.streams?.stderr ?? commands.map(({ stderr }) => stderr).join("")),
    get transcript() {
      return renderTranscript(result);
    },
  };
}

export function runLinesAsBash(script: string, options: Partial<ScriptOptions> = {}) {
  return runLines(script, { bash: { scriptPath: `${folderWith({})}/test.script` }, ...options });
}
