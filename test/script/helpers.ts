import { baseConfig } from "../../lit/config/defaults.ts";
import { Session } from "../../lit/config/session.ts";
import type { Test, TestConfig } from "../../lit/config/suite.ts";
import { prepareTest, type PrepareOptions } from "../../lit/script/prepare.ts";
import { MemoryOutput } from "../../support/memory-streams.ts";
import { folderWith } from "../helpers/environment.ts";

export const seeded = { seed: 22, numRuns: 300 };

export const shellFormat = { external: false, extraSubstitutions: [], preamble: [] } as const;

const defaults = baseConfig(new Session({ stdout: new MemoryOutput(), stderr: new MemoryOutput() }));

export function testWith(
  source: string | Uint8Array,
  config: Partial<TestConfig> = {},
  name = "dir/a.test",
): Test {
  const suite = { name: "suite", sourceRoot: folderWith({ [name]: source }), execRoot: "/build" };
  return { suite, config: { ...defaults, format: shellFormat, ...config }, pathInSuite: name };
}

export function prepare(source: string | Uint8Array, config?: Partial<TestConfig>, options?: PrepareOptions) {
  return prepareTest(testWith(source, config), options);
}

/** A test's commands, or its result code and message. */
export function outcomeOf(test: Test) {
  const prepared = prepareTest(test);
  return prepared.kind === "runnable"
    ? prepared.lines.map(({ command }) => command)
    : `${prepared.code}: ${prepared.message}`;
}

export function outcome(source: string | Uint8Array, config?: Partial<TestConfig>) {
  return outcomeOf(testWith(source, config));
}

export function substitutions(...pairs: [string, string][]) {
  return { substitutions: pairs.map(([pattern, replacement]) => ({ pattern, replacement })) };
}
