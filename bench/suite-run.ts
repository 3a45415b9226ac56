// Runs a suite under either runner.
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import glob from "fast-glob";
import { corpusPath, llvmTool, ourCommand, scratchFolder } from "./setup.ts";

export interface Runner {
  readonly command: readonly string[];
  readonly env?: Record<string, string>;
}

export const lit: Runner = { command: [llvmTool("lit")] };
export const tslit: Runner = { command: [ourCommand("tslit")] };

/** The corpus's configuration finds LLVM through `LLVM_BIN`, so this puts it out of reach. */
export const tslitWithBundledTools: Runner = {
  command: [ourCommand("tslit"), "--bundled-tools"],
  env: { LLVM_BIN: "/nonexistent" },
};

const scratch = scratchFolder();

/** Runs tests with two jobs, and gives what the runner printed. Throws if its exit code is not among those given. */
export async function runSuite(
  { command: [program, ...flags], env }: Runner,
  args: readonly string[],
  exitCodes: readonly number[],
): Promise<string> {
  const run = await execa(program, [...flags, "-j2", `-Dout=${scratch}/out`, ...args], {
    env,
    stdin: "ignore",
    reject: false,
  });
  if (exitCodes.includes(run.exitCode ?? -1)) return run.stdout;
  throw new Error(`${program} exited with ${run.exitCode}:\n${run.stdout.slice(-2000)}\n${run.stderr}`);
}

/** Each test's result code, by its path in the suite. */
export async function verdicts(runner: Runner, args: readonly string[]): Promise<Map<string, string>> {
  const report = join(scratch, "report.json");
  rmSync(report, { force: true });
  await runSuite(runner, ["-q", "-o", report, ...args], [0, 1]);
  const { tests }: { tests: { name: string; code: string }[] } = JSON.parse(readFileSync(report, "utf8"));
  return new Map(tests.map(({ name, code }) => [name.replace(/^.*? :: /, ""), code]));
}

/** Runs tests that must all pass, with no report to write. */
export async function runPassing(runner: Runner, args: readonly string[]): Promise<void> {
  await runSuite(runner, ["-q", ...args], [0]);
}

/** The paths of the tests in one of the corpus's folders, sorted. */
export function corpusTests(folder: string): string[] {
  const options = { cwd: corpusPath(`tests/${folder}`), ignore: ["**/Inputs"], absolute: true };
  return glob.sync("**/*.{ll,mir,mlir,txt,test}", options).sort();
}
