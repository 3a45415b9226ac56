import type { ConfigOptions, RunSettings } from "../config/session.ts";
import type { Test } from "../config/suite.ts";

export interface Discovery extends RunSettings {
  readonly tests: Test[];
  readonly warningCount: number;
}

/** Finds the tests under each path. Throws a `ConfigurationError` once it has printed why it cannot. */
export async function discover(_paths: readonly string[], _options: ConfigOptions): Promise<Discovery> {
  throw new Error("discovery is not written yet");
}
