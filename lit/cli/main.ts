import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { UsageError } from "../../support/options.ts";
import { packagePath } from "../../support/package-path.ts";
import { describeFailedCall, isSystemError } from "../../support/system-error.ts";
import type { ToolContext } from "../../support/tool.ts";
import { ConfigurationError } from "../config/session.ts";
import { litVersion } from "../report/lit-version.ts";
import type { RunOptions } from "../run/options.ts";
import { RunError } from "../run/run-error.ts";
import { runTests } from "../run/run-tests.ts";
import { underBazel } from "./bazel.ts";
import { readCommandLine, renderHelp, type CommandLine } from "./command-line.ts";
import { Interrupts } from "./interrupts.ts";
import { reportingOf } from "./reporters.ts";
import { runOptionsOf } from "./run-options.ts";

const testsFailed = 1;
const couldNotRun = 2;

function renderVersion(): string {
  const { version } = JSON.parse(readFileSync(packagePath("package.json"), "utf8")) as { version: string };
  return `tslit ${version} (compatible with lit ${litVersion.join(".")})\n`;
}

/** What `--watch` adds to the command line for one of its runs. */
export type Rerun = Pick<RunOptions, "filter" | "first" | "reporters">;

async function run(commandLine: CommandLine, context: ToolContext, rerun?: Rerun): Promise<number> {
  const { values } = commandLine;
  if (values.incremental)
    context.stdout.write("WARNING: --incremental is deprecated. Failing tests now always run first.\n");
  const options = { ...underBazel(runOptionsOf(commandLine, context), context.env), ...rerun };
  if (values["show-suites"] || values["show-tests"] || values["show-used-features"])
    return (await import("./listing.ts")).showListing(values, options, context);

  if (values.lint || values.fix)
    return (await import("../lint/command.ts")).lintSuites(options, values.fix, context);

  if (values.watch && !rerun) return (await import("../watch/watch.ts")).watchTests(context, options.paths);

  const interrupts = new Interrupts();
  const { reporters, ...streams } = await reportingOf(commandLine, context);
  const { passed, warningCount } = values.merge
    ? await (await import("../run/merge.ts")).mergeResults({ ...options, reporters })
    : await runTests({
        ...options,
        ...streams,
        reporters: [interrupts, ...reporters, ...(rerun?.reporters ?? [])],
        signal: interrupts.signal,
      });
  if (warningCount > 0) context.stderr.write(`\n${warningCount} warning(s) in tests\n`);
  if (interrupts.exitCode !== undefined) return interrupts.exitCode;
  if (passed) return 0;
  if (!values["ignore-fail"]) return testsFailed;
  context.stderr.write("\nExiting with status 0 instead of 1 because '--ignore-fail' was specified.\n");
  return 0;
}

function explain(error: unknown): string {
  if (error instanceof UsageError) return error.message;
  if (error instanceof RunError) return `error: ${error.message}\n`;
  if (isSystemError(error)) return `error: ${describeFailedCall(error)}\n`;
  throw error;
}

/** The `tslit` command. Unlike a tool, it takes over this process's signals. */
export async function main(context: ToolContext, rerun?: Rerun): Promise<number> {
  try {
    // To lit, and so to us, a file or folder of that name is a test.
    if (context.args[0] === "init" && !existsSync(resolve(context.cwd, "init")))
      return (await import("../init/init.ts")).init(context);
    const commandLine = readCommandLine(context);
    const { help, version } = commandLine.values;
    if (!help && !version) return await run(commandLine, context, rerun);
    context.stdout.write(help ? renderHelp() : renderVersion());
    return 0;
  } catch (error) {
    if (error instanceof ConfigurationError) return error.exitCode;
    context.stderr.write(explain(error));
    return couldNotRun;
  }
}
