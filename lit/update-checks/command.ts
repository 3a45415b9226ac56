import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import { expandResponseFiles, usageError } from "../../support/argparse.ts";
import { renderOptionHelp, UsageError } from "../../support/options.ts";
import { describeSystemError, isSystemError } from "../../support/system-error.ts";
import type { ToolContext } from "../../support/tool.ts";
import { Interrupts } from "../cli/interrupts.ts";
import { ConfigurationError } from "../config/session.ts";
import { RunError } from "../run/run-error.ts";
import type { Programs } from "./adapt-command.ts";
import { parseArguments, syntax, updateOptions, type CommandLine } from "./command-options.ts";
import { UpdateReport } from "./report.ts";
import type { UpdateRequest } from "./request.ts";
import { updateFiles } from "./update-files.ts";

const notUpToDate = 1;
const couldNotRun = 2;

function programsOf({ values }: CommandLine, cwd: string): Programs {
  const located = (path?: string): string | undefined => (path?.includes("/") ? resolve(cwd, path) : path);
  const programs: Programs = {
    opt: { path: located(values["opt-binary"]) },
    llc: { path: located(values["llc-binary"]) },
    "llvm-mc": { path: located(values["llvm-mc-binary"]) },
    clang: { path: located(values.clang), args: values["clang-args"] },
  };
  return Object.fromEntries(Object.entries(programs).filter(([, { path, args }]) => path || args?.length));
}

function requestOf(commandLine: CommandLine, cwd: string): UpdateRequest {
  const { values, choices } = commandLine;
  return {
    mode: values.mode,
    choices,
    programs: programsOf(commandLine, cwd),
    updateOnly: values["update-only"],
    forceUpdate: values["force-update"],
    resetsNames: values["reset-variable-names"],
    isDryRun: values.check || values.diff,
    wantsDiff: values.diff,
  };
}

async function run(commandLine: CommandLine, context: ToolContext): Promise<number> {
  const { values, positionals } = commandLine;
  const { cwd, env, stdout, stderr } = context;
  if (positionals.length === 0) throw usageError(syntax, "name at least one file or folder");
  const request = requestOf(commandLine, cwd);
  const report = new UpdateReport(context, { isDryRun: request.isDryRun, isVerbose: values.verbose });
  const interrupts = new Interrupts();
  await updateFiles(
    {
      cwd,
      env,
      stdout,
      stderr,
      request,
      paths: positionals,
      programName: syntax.program,
      params: Object.fromEntries(values.param.map((text) => /^([^=]*)=?(.*)$/s.exec(text)?.slice(1) ?? [])),
      extraPath: values.path.map((folder) => resolve(cwd, folder)),
      bundledTools: values["bundled-tools"],
      ignoreConfigs: values["no-config"],
      workers: values.workers ?? availableParallelism(),
      timeout: values.timeout,
      signal: interrupts.signal,
    },
    {
      onStart(count) {
        if (count === 0) throw new RunError("there is no test in the given folders");
        interrupts.onRunStart();
        report.onStart(count);
      },
      onResult: (...result) => report.onResult(...result),
    },
  );
  report.finish();
  const { failed, changed } = report.counts;
  return interrupts.exitCode ?? (failed > 0 || (values.check && changed > 0) ? notUpToDate : 0);
}

function explain(error: unknown): string {
  if (error instanceof UsageError) return error.message;
  if (error instanceof ConfigurationError)
    return `${syntax.program}: note: --no-config does without the configuration\n`;
  if (error instanceof RunError) return `${syntax.program}: error: ${error.message}\n`;
  if (isSystemError(error)) return `${error.path ?? syntax.program}: error: ${describeSystemError(error)}\n`;
  throw error;
}

/** The `update-checks` command. Unlike a tool, it takes over this process's signals. */
export async function main(context: ToolContext): Promise<number> {
  try {
    const commandLine = parseArguments(expandResponseFiles(syntax, context.args, context.cwd));
    if (!commandLine.values.help) return await run(commandLine, context);
    context.stdout.write(
      `usage: ${syntax.program} ${syntax.usage}\n\nWrites a test's FileCheck lines from what its RUN lines print.\n\n` +
        `options:\n${renderOptionHelp(updateOptions)}`,
    );
    return 0;
  } catch (error) {
    context.stderr.write(explain(error));
    return couldNotRun;
  }
}
