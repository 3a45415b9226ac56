import { closeSync, openSync, writeFileSync } from "node:fs";
import { delimiter } from "node:path";
import { findProgram } from "../../process/find-program.ts";
import { descriptorPath } from "../../process/inspect.ts";
import { quote } from "../../../support/quote.ts";
import { toolNames } from "../../tools/host.ts";
import { runSequence } from "../execute.ts";
import { withExecution } from "../execution.ts";
import { scriptStreams } from "../interpret.ts";
import type { BashOptions, CommandResult, ScriptLine, ScriptOptions, ScriptResult } from "../script.ts";
import { sequenceOf } from "../syntax.ts";
import { serveTools } from "./tool-server.ts";
import { announcementOf } from "./trace.ts";

/** A line is announced with the trace off, and braces keep a `&` in it from taking the announcement along. */
function scriptLineFor(line: ScriptLine, command: string): string {
  if (line.label === undefined) return command || ":";
  const announce = `{ set +x; } 2>/dev/null && echo ${announcementOf(line).map(quote).join(" ")} >&2 && { set -x; } 2>/dev/null`;
  return command.trim() === "" ? announce : `${announce} && { ${command}; }`;
}

/** Points each path that stands for one of our tools at that tool's stand-in. */
function redirectAliases(
  command: string,
  aliases: Readonly<Record<string, string>>,
  names: string[],
  folder: string,
): string {
  return command.replace(/[^\s|&;<>()'"`]+/g, (word) =>
    Object.hasOwn(aliases, word) && names.includes(aliases[word])
      ? quote(`${folder}/${aliases[word]}`)
      : word,
  );
}

/** Runs a script in bash itself, with stand-ins for the in-process tools first on its PATH. */
export function runInBash(
  lines: readonly ScriptLine[],
  options: ScriptOptions,
  bash: BashOptions,
): Promise<ScriptResult> {
  return withExecution(options, "bash", async (execution) => {
    const { cwd, env, pipefail = true } = options;
    const names = [...new Set(["not", ...toolNames(execution.tools)])];
    const folder = `${bash.scriptPath}.tools`;
    const body = lines.map((line) =>
      scriptLineFor(line, redirectAliases(line.command, execution.tools.aliases ?? {}, names, folder)),
    );
    writeFileSync(
      bash.scriptPath,
      `${pipefail ? "set -o pipefail;" : ""}set -x;{ ${body.join("; } &&\n{ ")}; }\n`,
    );

    const program =
      findProgram("bash", env.PATH, cwd) ?? findProgram("bash", "/bin:/usr/bin", cwd) ?? "/bin/sh";
    const results: CommandResult[] = [];
    const stopServing = await serveTools(folder, names, execution);
    // PATH has no way to quote its separator.
    const handle = folder.includes(delimiter) ? openSync(folder, "r") : undefined;
    const first = handle === undefined ? folder : descriptorPath(process.pid, handle);
    const state = {
      cwd,
      env: { ...env, PATH: `${first}${delimiter}${env.PATH ?? "/usr/bin:/bin"}` },
      folderStack: [],
    };
    try {
      await runSequence(
        sequenceOf([...(bash.wrapper ?? []), program, bash.scriptPath]),
        state,
        scriptStreams,
        execution,
        results,
      );
    } finally {
      if (handle !== undefined) closeSync(handle);
      stopServing();
    }
    const [{ exitCode, stdout, stderr, timedOut }] = results;
    return { exitCode, lines: [], streams: { stdout, stderr }, timedOut, hints: [] };
  });
}
