// Collects what the corpus's tests give to FileCheck, by running them with a recorder in its place.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join, relative } from "node:path";
import { compareText } from "../../support/order.ts";
import { corpusPath, llvmBin, scratchFolder } from "../setup.ts";
import { corpusTests, lit, verdicts } from "../suite-run.ts";
import { runReference, type Job } from "./runs.ts";

export interface RealJob extends Job {
  readonly checkFile: string;
}

const folders = ["opt", "opt-more", "ir", "nvptx", "amdgpu", "amdgpu-more", "x86", "mlir"];

const recorder = `#!/bin/sh
call=$(mktemp -d "$(dirname "$0")/calls/XXXXXXXX")
printf '%s\\0' "$@" > "$call/args"
cat > "$call/input"
`;

function readCall(folder: string, tests: ReadonlySet<string>): RealJob[] {
  const args = readFileSync(join(folder, "args"), "utf8").split("\0").slice(0, -1);
  const input = readFileSync(join(folder, "input"), "latin1");
  const checkFile = args.find((argument) => tests.has(argument));
  if (checkFile === undefined || input === "") return [];
  const name = [
    relative(corpusPath("tests"), checkFile),
    ...args.filter((argument) => argument !== checkFile),
  ];
  return [{ name: name.join(" "), args, input, checkFile }];
}

/** The passing FileCheck jobs of one in every `stride` tests, with real compiler output, in a fixed order. */
export async function realJobs(stride: number): Promise<RealJob[]> {
  const tests = folders.flatMap((folder) => corpusTests(folder)).filter((_, index) => index % stride === 0);
  const tools = scratchFolder();
  const calls = join(tools, "calls");
  mkdirSync(calls);
  writeFileSync(join(tools, "FileCheck"), recorder, { mode: 0o755 });
  await verdicts({ ...lit, env: { LLVM_BIN: tools + delimiter + llvmBin } }, tests);

  const testSet = new Set(tests);
  const key = (job: Job): string => `${job.name}\n${job.input}`;
  return readdirSync(calls)
    .flatMap((call) => readCall(join(calls, call), testSet))
    .filter((job) => runReference(job).exitCode === 0)
    .sort((a, b) => compareText(key(a), key(b)));
}
