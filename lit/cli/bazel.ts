// Bazel's test protocol: https://bazel.build/reference/test-encyclopedia
import { writeFileSync } from "node:fs";
import { OptionValueError } from "../../support/options.ts";
import type { ToolContext } from "../../support/tool.ts";
import type { RunOptions } from "../run/options.ts";
import { commandLineError } from "./command-line.ts";
import { namePattern } from "./option-table.ts";

type Environment = ToolContext["env"];

function takeShard({
  TEST_TOTAL_SHARDS,
  TEST_SHARD_INDEX,
  TEST_SHARD_STATUS_FILE,
}: Environment): RunOptions["shard"] {
  if (!TEST_TOTAL_SHARDS || TEST_TOTAL_SHARDS === "0") return undefined;
  const [count, index] = [TEST_TOTAL_SHARDS, TEST_SHARD_INDEX ?? ""].map((text) =>
    /^\d+$/.test(text) ? Number(text) : Number.NaN,
  );
  if (!(index < count))
    throw commandLineError("TEST_SHARD_INDEX must be a number from 0 to TEST_TOTAL_SHARDS - 1");
  // Without this file, Bazel takes it that every shard has run every test.
  if (TEST_SHARD_STATUS_FILE) writeFileSync(TEST_SHARD_STATUS_FILE, "");
  return { index: index + 1, count };
}

function filterOf({ TESTBRIDGE_TEST_ONLY }: Environment): RunOptions["filter"] {
  try {
    return TESTBRIDGE_TEST_ONLY ? namePattern(TESTBRIDGE_TEST_ONLY) : undefined;
  } catch (error) {
    throw error instanceof OptionValueError
      ? commandLineError(`TESTBRIDGE_TEST_ONLY: ${error.message}`)
      : error;
  }
}

/** Fills in what Bazel asks for and the command line leaves open. Throws a `UsageError`. */
export function underBazel(options: RunOptions, env: Environment): RunOptions {
  const { TEST_TMPDIR } = env;
  if (TEST_TMPDIR) process.env.TMPDIR = TEST_TMPDIR;
  return {
    ...options,
    shard: options.shard ?? takeShard(env),
    filter: options.filter ?? filterOf(env),
    ...(TEST_TMPDIR && { env: { ...env, TMPDIR: TEST_TMPDIR }, tempRoot: TEST_TMPDIR, recordTimes: false }),
  };
}
