import type { Test } from "../config/suite.ts";
import { readDirectives } from "../script/directives.ts";
import { pathsOf } from "../script/path-substitutions.ts";
import { expandSteps } from "../script/prepare.ts";
import { ScriptError } from "../script/script-error.ts";
import type { ScriptLine } from "../shell/script.ts";

/** A test's commands, whether or not it would be skipped. Undefined if it is malformed. */
export function scriptOf(test: Test): ScriptLine[] | undefined {
  const { config } = test;
  const paths = pathsOf(test);
  const preamble = config.format?.preamble ?? [];
  try {
    return expandSteps(preamble, readDirectives(paths.source, { requireRun: false }).steps, config, paths);
  } catch (error) {
    if (error instanceof ScriptError) return undefined;
    throw error;
  }
}
