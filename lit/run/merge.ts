import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { compareText } from "../../support/order.ts";
import { describeSystemError } from "../../support/system-error.ts";
import { Broadcast } from "../report/broadcast.ts";
import type { RunSummary } from "../report/events.ts";
import { parseResults } from "../report/formats/results.ts";
import type { RunOptions } from "./options.ts";
import { isFailure, type TestResult } from "./result.ts";
import { RunError } from "./run-error.ts";
import type { RunOutcome } from "./run-tests.ts";

const namesShown = 20;

function read(path: string, cwd: string): RunSummary {
  try {
    return parseResults(new TextDecoder().decode(readFileSync(resolve(cwd, path))));
  } catch (error) {
    const reason = error instanceof SyntaxError ? error.message : describeSystemError(error);
    throw new RunError(`cannot merge '${path}': ${reason}`);
  }
}

/** Names need not be unique: two suites may have the same one. */
function countNames(names: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return counts;
}

/** How often each test should have run. Shards that disagree about the suite are held to all that any saw. */
function wantedBy(shards: readonly RunSummary[]): Map<string, number> {
  const wanted = new Map<string, number>();
  for (const { tally } of shards) {
    for (const [name, count] of countNames(tally.wanted))
      wanted.set(name, Math.max(count, wanted.get(name) ?? 0));
  }
  return wanted;
}

function missingResult(name: string): TestResult {
  const [suiteName, ...path] = name.split(" :: ");
  const pathInSuite = path.join(" :: ");
  return {
    test: { name, suiteName, pathInSuite, sourcePath: pathInSuite },
    code: "UNRESOLVED",
    output: "No shard has a result for this test.\n",
  };
}

function describeProblem(names: readonly string[], problem: string): string[] {
  if (names.length === 0) return [];
  const rest = names.length > namesShown ? [`and ${names.length - namesShown} more`] : [];
  return [[`${names.length} test(s) ${problem}:`, ...names.slice(0, namesShown), ...rest].join("\n  ")];
}

/**
 * Reports on the files in `paths`, which shards wrote with the `results` reporter, as on one run.
 * Rejects with a `RunError`, after writing the reports, if a test is missing or ran twice.
 */
export async function mergeResults(
  options: Pick<RunOptions, "paths" | "cwd" | "reporters">,
): Promise<RunOutcome> {
  const { paths, cwd = process.cwd(), reporters = [] } = options;
  const shards = paths.map((path) => read(path, cwd));
  const finished = shards.flatMap(({ tally }) => tally.finished);
  const [wanted, ran] = [wantedBy(shards), countNames(finished)];
  const missing = [...wanted.keys()].filter((name) => (ran.get(name) ?? 0) < (wanted.get(name) ?? 0));
  const repeated = [...ran.keys()].filter((name) => (ran.get(name) ?? 0) > (wanted.get(name) ?? 0));

  const results = [
    ...shards.flatMap((shard) => shard.results.filter(({ timing }) => timing)),
    ...missing.map(missingResult),
  ].sort((a, b) => compareText(a.test.name, b.test.name));
  const summary: RunSummary = {
    results,
    elapsed: Math.max(...shards.map(({ elapsed }) => elapsed)),
    tally: { wanted: [...wanted].flatMap(([name, count]) => Array<string>(count).fill(name)), finished },
  };

  const reporter = new Broadcast(reporters);
  reporter.onRunStart({
    tests: results.map(({ test }) => test),
    discovered: results.length,
    workers: shards.length,
  });
  for (const result of results) reporter.onTestResult(result);
  await reporter.onRunEnd(summary);

  const problems = [
    ...describeProblem(missing, "ran in no shard"),
    ...describeProblem(repeated, "ran more than once"),
  ];
  if (problems.length > 0) throw new RunError(problems.join("\nerror: "));
  return { ...summary, passed: !results.some(isFailure), warningCount: 0 };
}
