import type { ByteString } from "../../support/bytes.ts";
import type { ShellFormat, Test, TestConfig } from "../config/suite.ts";
import type { ScriptLine } from "../shell/script.ts";
import { parseDirectives, readDirectives, type Condition, type Directives, type Step } from "./directives.ts";
import { evaluate, parseExpression } from "./expression.ts";
import { pathsOf, type TestPaths } from "./path-substitutions.ts";
import { ScriptError, withContext } from "./script-error.ts";
import { Substituter } from "./substitute.ts";

export interface PrepareOptions {
  /** Overrides the test's XFAIL lines. */
  readonly expectedToFail?: boolean;
  readonly excludeExpectedFailures?: boolean;
  /** Reads the directives and gives no commands. */
  readonly noExecute?: boolean;
  /** The test's text, if the caller has read it already. */
  readonly source?: ByteString;
  /** Gives the commands even of a test that is unsupported. */
  readonly ignoreConditions?: boolean;
}

export interface Cause {
  readonly line: number;
  /** The condition that skipped the test, or what is wrong with the line. */
  readonly text: string;
}

/** A test whose result is known without running it. */
export interface Decided {
  readonly kind: "decided";
  readonly code: "UNSUPPORTED" | "UNRESOLVED" | "EXCLUDED";
  /** lit's words. */
  readonly message: string;
  /** The lines of the test that decided it. */
  readonly causes: readonly Cause[];
}

export interface Runnable {
  readonly kind: "runnable";
  readonly lines: readonly ScriptLine[];
  readonly expectedToFail: boolean;
  readonly allowedRetries: number;
  /** Whether the script has bash's meaning. */
  readonly external: boolean;
  readonly cwd: string;
  /** `%t` without its `.tmp`. Its folder is the caller's to make. */
  readonly tempBase: string;
}

/** Reads a test and gives its commands after substitution, or the reason why it does not run. */
export function prepareTest(test: Test, options: PrepareOptions = {}): Decided | Runnable {
  const { config } = test;
  if (config.unsupported && !options.ignoreConditions) return decided("UNSUPPORTED", "Test is unsupported");
  if (!config.format) return decided("UNRESOLVED", "The suite's configuration sets no test_format");
  try {
    return prepareScript(config, config.format, pathsOf(test), options);
  } catch (error) {
    if (!(error instanceof ScriptError)) throw error;
    const { line, message } = error;
    return decided("UNRESOLVED", message, line === undefined ? [] : [{ line, text: message }]);
  }
}

function decided(code: Decided["code"], message: string, causes: readonly Cause[] = []): Decided {
  return { kind: "decided", code, message, causes: causes.map(({ line, text }) => ({ line, text })) };
}

function prepareScript(
  config: TestConfig,
  { external, preamble }: ShellFormat,
  paths: TestPaths,
  options: PrepareOptions,
): Decided | Runnable {
  const rules = { requireRun: preamble.length === 0 };
  const directives =
    options.source === undefined
      ? readDirectives(paths.source, rules)
      : parseDirectives(options.source, rules);
  const { steps, conditions, allowedRetries = config.retries } = directives;
  const failures = conditions["XFAIL:"].filter(
    ({ expression }) => !expression || evaluate(expression, config.features),
  );
  const expectedToFail = options.expectedToFail ?? failures.length > 0;
  if (expectedToFail && options.excludeExpectedFailures)
    return decided("EXCLUDED", "excluding XFAIL tests", failures);

  const skipped = !options.ignoreConditions && findReasonToSkip(directives, config);
  if (skipped) return skipped;

  const lines = options.noExecute ? [] : expandSteps(preamble, steps, config, paths);
  return {
    kind: "runnable",
    lines,
    expectedToFail,
    allowedRetries,
    external,
    cwd: paths.cwd,
    tempBase: paths.tempBase,
  };
}

function holds({ expression, text, line }: Condition, features: readonly string[]): boolean {
  // Only XFAIL takes `*`. Elsewhere it gets the error of any other text that is no expression.
  const locate = (message: string): ScriptError => new ScriptError(`${message}\non test line ${line}`, line);
  return evaluate(expression ?? withContext(() => parseExpression(text), locate), features);
}

export function findReasonToSkip(
  { conditions }: Pick<Directives, "conditions">,
  { features, limitToFeatures }: Pick<TestConfig, "features" | "limitToFeatures">,
): Decided | undefined {
  const skip = (reason: string, causes: readonly Condition[]): Decided =>
    decided("UNSUPPORTED", `${reason}: ${causes.map(({ text }) => text).join(", ")}`, causes);

  const missing = conditions["REQUIRES:"].filter((condition) => !holds(condition, features));
  if (missing.length > 0) return skip("Test requires the following unavailable features", missing);

  const present = conditions["UNSUPPORTED:"].filter((condition) => holds(condition, features));
  if (present.length > 0) return skip("Test does not support the following features and/or targets", present);

  if (limitToFeatures.length === 0) return undefined;
  const otherFeatures = features.filter((feature) => !limitToFeatures.includes(feature));
  if (conditions["REQUIRES:"].some((condition) => !holds(condition, otherFeatures))) return undefined;
  const limits = limitToFeatures.join(", ");
  return decided(
    "UNSUPPORTED",
    `Test does not require any of the features specified in limit_to_features: ${limits}`,
  );
}

export function expandSteps(
  preamble: readonly string[],
  steps: readonly Step[],
  config: TestConfig,
  paths: TestPaths,
): ScriptLine[] {
  // The words around the message are those that scripts look for in lit's log; the place is the test's.
  const at = <Result>(line: number | undefined, action: () => Result): Result =>
    withContext(action, (message) => {
      const place = `  File "${paths.source}"${line ? `, line ${line}` : ""}`;
      return new ScriptError(`Exception during script execution:\n${place}\nValueError: ${message}\n`, line);
    });

  const substituter = new Substituter(config, paths);
  const lines: ScriptLine[] = preamble.map((command) => ({
    command: at(undefined, () => substituter.expand(command)),
    label: "preamble command line",
  }));
  for (const step of steps) {
    const { keyword, line, text } = step;
    if (keyword === "RUN:") {
      lines.push({
        command: at(line, () => substituter.expand(text)),
        label: `RUN: at line ${line}`,
        lineNumber: line,
      });
    } else {
      at(line, () => substituter.define(step));
    }
  }
  return lines;
}
