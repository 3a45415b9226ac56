// Failing tests: on the console, and in each report. A report that lit lacks races its nearest one.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { ReporterName } from "../../lit/report/table.ts";
import { listing, numbered, runAsPlanned, suiteRace, type SuitePlan } from "../generated-suite.ts";
import type { Benchmark, Race } from "../speed.ts";
import { lit } from "../suite-run.ts";

/** lit's option that writes a file, or none for its console under `-v`. */
const nearestInLit: Record<ReporterName, string | undefined> = {
  text: undefined,
  junit: "--xunit-xml-output",
  xunit: "--xunit-xml-output",
  tap: "--xunit-xml-output",
  json: "--output",
  resultdb: "--resultdb-output",
  "time-trace": "--time-trace-output",
  github: undefined,
  markdown: undefined,
  html: "--output",
  results: "--output",
};

/** Prints a listing, and then checks it. The check of a test that is to fail has a wrong register. */
function listingTest(isFailing: boolean): string {
  return `RUN: tee %t < %S/Inputs/listing
RUN: FileCheck %s < %t
CHECK: load r6,
CHECK-NEXT: load r${isFailing ? 9 : 7}, [frame + 56]
`;
}

function failingSuite(count: number, failures: number, lineCount: number): SuitePlan {
  return {
    tests: numbered(count, (n) => listingTest(n < failures)),
    failures,
    inputs: { listing: listing(lineCount) },
  };
}

function requireText(report: string, expected: string): void {
  if (!report.includes(expected)) throw new Error(`the report lacks '${expected}'`);
}

function consoleRace(name: string, plan: SuitePlan, ourOptions: readonly string[] = []): Race {
  return suiteRace(name, plan, async (runner, folder) => {
    const printed = await runAsPlanned(runner, plan, ["-v", ...(runner === lit ? [] : ourOptions), folder]);
    requireText(printed, "load r9, [frame + 56]");
  });
}

function reportRace(name: string, plan: SuitePlan, reporter: ReporterName): Race {
  const litOption = nearestInLit[reporter];
  const race = suiteRace(name, plan, async (runner, folder) => {
    const file = join(folder, "report");
    const isOnConsole = runner === lit && litOption === undefined;
    const option = isOnConsole ? "-v" : `${runner === lit ? litOption : `--reporter=${reporter}`}=${file}`;
    const printed = await runAsPlanned(runner, plan, [option, folder]);
    requireText(isOnConsole ? printed : readFileSync(file, "utf8"), `${(plan.failures ?? 0) - 1}.test`);
  });
  return { ...race, peerName: `lit ${litOption ?? "-v"}` };
}

const benchmark: Benchmark = async function* () {
  const suites = {
    "150 tests of which 15 fail": failingSuite(150, 15, 20),
    "10 failures that each print 0.8 MB": failingSuite(10, 10, 20_000),
  };
  for (const [name, plan] of Object.entries({
    "150 small failures": failingSuite(150, 150, 20),
    ...suites,
  })) {
    yield consoleRace(`\`-v\` on ${name}`, plan);
    yield consoleRace(`\`-v\` with explanations, on ${name}`, plan, ["--display=rich"]);
  }
  for (const reporter of Object.keys(nearestInLit) as ReporterName[]) {
    for (const [name, plan] of Object.entries(suites))
      yield reportRace(`\`${reporter}\` on ${name}`, plan, reporter);
  }
};

export default benchmark;
