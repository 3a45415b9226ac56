// Suites that a benchmark writes for itself, and the race of the two runners over one.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { llvmBin, scratchFolder } from "./setup.ts";
import type { Race } from "./speed.ts";
import { lit, runSuite, tslit, type Runner } from "./suite-run.ts";

export interface SuitePlan {
  readonly tests: readonly string[];
  /** How many of them fail. */
  readonly failures?: number;
  /** `.test` by default. */
  readonly extension?: string;
  /** Files under `Inputs`, by their paths from there. */
  readonly inputs?: Readonly<Record<string, string>>;
  /** Python to end the configuration with. */
  readonly config?: string;
}

/** lit nests a test's commands, and overflows Python's stack at about 450 RUN lines. */
export const mostRunLines = 400;

export function numbered<Item>(count: number, make: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

export function numberedLines(count: number, make: (index: number) => string): string {
  return `${numbered(count, make).join("\n")}\n`;
}

/** What a compiler might print: about 40 bytes a line, and no two lines alike. */
export function listing(lineCount: number): string {
  return numberedLines(lineCount, (index) => `  load r${index % 32}, [frame + ${index * 8}] ; slot ${index}`);
}

/** Gives the folder, in which test number N is `N.EXTENSION`. */
export function writeSuite({ tests, extension = ".test", inputs = {}, config = "" }: SuitePlan): string {
  const folder = scratchFolder();
  writeFileSync(
    join(folder, "lit.cfg.py"),
    `import lit.formats
config.name = "generated"
config.test_format = lit.formats.ShTest()
config.suffixes = ["${extension}"]
config.excludes = ["Inputs"]
config.environment["PATH"] = ${JSON.stringify(`${llvmBin}:`)} + config.environment["PATH"]
${config}
`,
  );
  for (const [index, text] of tests.entries()) writeFileSync(join(folder, index + extension), text);
  for (const [name, text] of Object.entries(inputs)) {
    const path = join(folder, "Inputs", name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
  return folder;
}

/** Gives what the runner printed. Throws unless its summary has the counts that the plan expects. */
export async function runAsPlanned(
  runner: Runner,
  { tests, failures = 0 }: SuitePlan,
  args: readonly string[],
): Promise<string> {
  const printed = await runSuite(runner, ["-s", "--no-progress-bar", ...args], [failures > 0 ? 1 : 0]);
  const summary = printed.slice(printed.lastIndexOf("Total Discovered Tests"));
  const counted = (label: string): number =>
    Number(new RegExp(`  ${label} *: *(\\d+)`).exec(summary)?.[1] ?? 0);
  if (counted("Passed") !== tests.length - failures || counted("Failed") !== failures)
    throw new Error(`${runner.command[0]} gave other results than planned:\n${summary}`);
  return printed;
}

/** Each runner has a copy of the suite, so that neither finds what the other has left. */
export function suiteRace(
  name: string,
  plan: SuitePlan,
  run: (runner: Runner, folder: string) => Promise<unknown> = (runner, folder) =>
    runAsPlanned(runner, plan, [folder]),
): Race {
  let [ourFolder, peerFolder] = ["", ""];
  return {
    name,
    peerName: "lit",
    prepare() {
      [ourFolder, peerFolder] = [writeSuite(plan), writeSuite(plan)];
    },
    async ours() {
      await run(tslit, ourFolder);
    },
    async peer() {
      await run(lit, peerFolder);
    },
  };
}
