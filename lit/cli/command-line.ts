import { resolve } from "node:path";
import {
  expandResponseFiles,
  parseCommandLine,
  usageError,
  type ParsedCommandLine,
} from "../../support/argparse.ts";
import { renderOptionHelp, type OptionValues, type UsageError } from "../../support/options.ts";
import type { ToolContext } from "../../support/tool.ts";
import { splitWords } from "../../support/quote.ts";
import type { RunOptions } from "../run/options.ts";
import { optionGroups, tslitOptions } from "./option-table.ts";

export type CommandLine = ParsedCommandLine<typeof tslitOptions>;

// Started by `lit.main`, we stand in for lit, whose usage line has this name whatever its script is called.
const program = process.env.TSLIT_PROGRAM_NAME ? "lit" : "tslit";
const syntax = { program, usage: "[-h] [options] TEST_PATH [TEST_PATH ...]", options: tslitOptions };

export function renderHelp(): string {
  const groups = Object.entries(optionGroups).map(
    ([title, table]) => `\n${title}:\n${renderOptionHelp(table)}`,
  );
  return `usage: ${syntax.program} ${syntax.usage}\n\nRuns the lit tests in the given files and folders. 'tslit init [FOLDER]' starts a new suite.\n${groups.join("")}`;
}

/** Throws a `UsageError`. */
export function readCommandLine({ args, cwd, env }: ToolContext): CommandLine {
  // These come last, so that they can override the options that a build system has fixed.
  const overrides = splitWords(env.LIT_OPTS ?? "");
  if (!overrides) throw commandLineError("LIT_OPTS ends inside quotes or after a backslash");
  return parseCommandLine(syntax, expandResponseFiles(syntax, [...args, ...overrides], cwd), env);
}

export function commandLineError(message: string): UsageError {
  return usageError(syntax, message);
}

function valgrindCommand(values: CommandLine["values"]): string[] | undefined {
  if (!values.vg) return undefined;
  return [
    ..."valgrind -q --run-libc-freeres=no --tool=memcheck --trace-children=yes --error-exitcode=123".split(
      " ",
    ),
    `--leak-check=${values["vg-leak"] ? "full" : "no"}`,
    ...values["vg-arg"],
  ];
}

function paramsOf(assignments: readonly string[]): Record<string, string> {
  return Object.fromEntries(
    assignments.map((assignment) => {
      const [name, ...value] = assignment.split("=");
      return [name, value.join("=")];
    }),
  );
}

function shardOf(values: OptionValues<typeof tslitOptions>): RunOptions["shard"] {
  const { "num-shards": count, "run-shard": index } = values;
  if (count === undefined && index === undefined) return undefined;
  if (count === undefined || index === undefined)
    throw usageError(syntax, "--num-shards and --run-shard must be used together");
  if (index > count) throw usageError(syntax, "--run-shard must be between 1 and --num-shards (inclusive)");
  return { index, count };
}

function lastOf({ given }: CommandLine, ...names: CommandLine["given"]): string | undefined {
  return given.findLast((name) => names.includes(name));
}

/** Throws a `UsageError` for options that do not fit together. */
export function runOptionsOf(commandLine: CommandLine, context: ToolContext): RunOptions {
  const { values, positionals } = commandLine;
  const { cwd, env, stdout, stderr } = context;
  if (positionals.length === 0) throw usageError(syntax, "the following arguments are required: TEST_PATH");
  const [earlier, later] = new Set(
    commandLine.given.filter((name) => name === "time-tests" || name === "skip-test-time-recording"),
  );
  if (later) throw usageError(syntax, `argument --${later}: not allowed with argument --${earlier}`);
  const isQuiet = lastOf(commandLine, "quiet", "diagnostic-level") === "quiet";
  return {
    paths: positionals,
    cwd,
    env,
    stdout,
    stderr,
    programName: env.TSLIT_PROGRAM_NAME,
    params: paramsOf(values.param),
    configPrefix: values["config-prefix"],
    extraPath: values.path.map((folder) => resolve(cwd, folder)),
    diagnosticLevel: isQuiet ? "error" : values["diagnostic-level"],
    debug: values.debug,
    workers: values.workers,
    timeout: values.timeout,
    warnings: !values["no-warnings"],
    strict: values.strict,
    singleProcess: values["single-process"],
    isolate: values.isolate,
    bundledTools: values["bundled-tools"],
    externalUtilities: values["external-utilities"],
    noExecute: values["no-execute"],
    updateTests: values["update-tests"],
    perTestCoverage: values["per-test-coverage"],
    gtestSharding: lastOf(commandLine, "gtest-sharding", "no-gtest-sharding") !== "no-gtest-sharding",
    valgrind: valgrindCommand(values),
    maxRetriesPerTest: values["max-retries-per-test"],
    maxFailures: values["max-failures"],
    maxTime: values["max-time"],
    recordTimes: !values["skip-test-time-recording"],
    filter: values.filter,
    filterOut: values["filter-out"],
    filterFailed: values["filter-failed"],
    allowEmptyRuns: values["allow-empty-runs"],
    maxTests: values["max-tests"],
    order: lastOf(commandLine, "shuffle", "order") === "shuffle" ? "random" : values.order,
    xfail: values.xfail,
    xfailNot: values["xfail-not"],
    excludeExpectedFailures: values["exclude-xfail"],
    shard: shardOf(values),
  };
}
