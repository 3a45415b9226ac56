import { resolve } from "node:path";
import type { ToolContext } from "../../support/tool.ts";
import type { RunOptions } from "../run/options.ts";
import { commandLineError, type CommandLine } from "./command-line.ts";

function valgrindCommand(values: CommandLine["values"]): string[] | undefined {
  if (!values.vg) return undefined;
  return [
    "valgrind",
    "-q",
    "--run-libc-freeres=no",
    "--tool=memcheck",
    "--trace-children=yes",
    "--error-exitcode=123",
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

function shardOf(values: CommandLine["values"]): RunOptions["shard"] {
  const { "num-shards": count, "run-shard": index } = values;
  if (count === undefined && index === undefined) return undefined;
  if (count === undefined || index === undefined)
    throw commandLineError("--num-shards and --run-shard must be used together");
  if (index > count) throw commandLineError("--run-shard must be between 1 and --num-shards (inclusive)");
  return { index, count };
}

function lastOf({ given }: CommandLine, ...names: CommandLine["given"]): string | undefined {
  return given.findLast((name) => names.includes(name));
}

/** Throws a `UsageError` for options that do not fit together. */
export function runOptionsOf(commandLine: CommandLine, context: ToolContext): RunOptions {
  const { values, positionals } = commandLine;
  const { cwd, env, stdout, stderr } = context;
  if (positionals.length === 0) throw commandLineError("the following arguments are required: TEST_PATH");
  const [earlier, later] = new Set(
    commandLine.given.filter((name) => name === "time-tests" || name === "skip-test-time-recording"),
  );
  if (later) throw commandLineError(`argument --${later}: not allowed with argument --${earlier}`);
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
