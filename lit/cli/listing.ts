import { comparePaths, compareText } from "../../support/order.ts";
import type { ToolContext } from "../../support/tool.ts";
import { sourcePath, testName, type Suite, type Test, type TestConfig } from "../config/suite.ts";
import { discover, type Discovery } from "../discovery/index.ts";
import type { RunOptions } from "../run/options.ts";
import { noTestsDiscovered } from "../run/run-error.ts";
import { readDirectives } from "../script/directives.ts";
import { featuresIn } from "../script/expression.ts";
import { ScriptError } from "../script/script-error.ts";
import type { CommandLine } from "./command-line.ts";

function testsBySuite(tests: readonly Test[]): [Suite, Test[]][] {
  const groups = new Map<Suite, Test[]>();
  for (const test of tests) {
    if (!groups.get(test.suite)?.push(test)) groups.set(test.suite, [test]);
  }
  return [...groups].sort(([a], [b]) => compareText(a.name, b.name));
}

function renderSuite(suite: Suite, count: number, { features, substitutions }: TestConfig): string {
  const pairs = substitutions
    .toSorted((a, b) => compareText(a.pattern, b.pattern) || compareText(a.replacement, b.replacement))
    .map(({ pattern, replacement }) => `${pattern} => ${replacement}`);
  const label = "    Available Substitutions: ";
  return `  ${suite.name} - ${count} tests
    Source Root: ${suite.sourceRoot}
    Exec Root  : ${suite.execRoot}
    Available Features: ${features.toSorted(compareText).join(" ")}
${label}${pairs.join(`\n${" ".repeat(label.length)}`)}\n`;
}

function renderSuites({ tests, rootConfigs }: Discovery): string {
  const suites = testsBySuite(tests).map(([suite, members]) =>
    renderSuite(suite, members.length, rootConfigs.get(suite) as TestConfig),
  );
  return `-- Test Suites --\n${suites.join("")}`;
}

function renderTests(tests: readonly Test[]): string {
  const lines = testsBySuite(tests)
    .flatMap(([, members]) => members.sort((a, b) => comparePaths(a.pathInSuite, b.pathInSuite)))
    .map((test) => `  ${testName(test)}\n`);
  return `-- Available Tests --\n${lines.join("")}`;
}

function featuresUsedBy(test: Test, { stderr }: ToolContext): string[] {
  if (test.python?.hasParts) return [];
  try {
    const { conditions } = readDirectives(sourcePath(test), { requireRun: false });
    return Object.values(conditions)
      .flat()
      .flatMap(({ expression }) => (expression ? featuresIn(expression) : []));
  } catch (error) {
    if (!(error instanceof ScriptError)) throw error;
    stderr.write(`warning: ${sourcePath(test)}: ${error.message}\n`);
    return [];
  }
}

/** Answers `--show-suites`, `--show-tests` and `--show-used-features`. */
export async function showListing(
  values: CommandLine["values"],
  options: RunOptions,
  context: ToolContext,
): Promise<number> {
  const { stdout, stderr } = context;
  const discovery = await discover(options.paths, { ...options, stdout, stderr });
  discovery.close();
  const { tests } = discovery;
  if (tests.length === 0) throw noTestsDiscovered();

  if (values["show-suites"]) stdout.write(renderSuites(discovery));
  if (values["show-tests"]) stdout.write(renderTests(tests));
  if (!values["show-suites"] && !values["show-tests"]) {
    const features = new Set(tests.flatMap((test) => featuresUsedBy(test, context)));
    stdout.write(`${[...features].sort(compareText).join(" ")}\n`);
  }
  return 0;
}
