import { quote } from "../../../support/quote.ts";
import { signalStatusBase } from "../../process/signals.ts";
import { readFileSubstitution } from "../expand.ts";
import { interpret } from "../interpret.ts";
import type { BashOptions, LineResult, ScriptLine, ScriptOptions, ScriptResult } from "../script.ts";
import type { Environment } from "../state.ts";
import { parsePlainScript } from "./plain.ts";
import { announcementOf, traceOf } from "./trace.ts";

/** What bash adds to the environment of the programs that it starts. */
function environmentUnderBash({ cwd, env }: ScriptOptions): Environment {
  return { ...env, PWD: cwd, SHLVL: String((Number.parseInt(env.SHLVL) || 0) + 1) };
}

/** A failed `$(cat ...)` fails nothing, so each file is tested for as well. */
function withFilesReadByBash(line: ScriptLine): ScriptLine {
  let checks = "";
  const command = line.command.replace(readFileSubstitution, (_, path: string) => {
    checks += ` && test -e ${quote(path)}`;
    return `$(cat ${quote(path)})`;
  });
  return { ...line, command: command + checks };
}

function streamsOf(lines: readonly LineResult[]): NonNullable<ScriptResult["streams"]> {
  const stdout: Buffer[] = [];
  const stderr: Buffer[] = [];
  for (const { line, commands } of lines) {
    if (line.label !== undefined) stderr.push(Buffer.from(`${announcementOf(line).join(" ")}\n`));
    for (const command of commands) {
      stdout.push(command.stdout);
      stderr.push(Buffer.from(traceOf(command.words)), command.stderr);
    }
  }
  return { stdout: Buffer.concat(stdout), stderr: Buffer.concat(stderr) };
}

/** Runs a script with bash's meaning: in our shell if it is plain, and otherwise in bash. */
export async function runAsBash(
  written: readonly ScriptLine[],
  options: ScriptOptions,
  bash: BashOptions,
): Promise<ScriptResult> {
  const lines = written.map(withFilesReadByBash);
  const script = bash.wrapper ? undefined : parsePlainScript(lines, options.env);
  if (!script) return (await import("./external.ts")).runInBash(lines, options, bash);

  const result = await interpret(script, { ...options, env: environmentUnderBash(options) }, "bash");
  const exitCode =
    result.exitCode < 0 && !result.timedOut ? signalStatusBase - result.exitCode : result.exitCode;
  return { ...result, exitCode, streams: streamsOf(result.lines), hints: [] };
}
