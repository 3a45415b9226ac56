// Runs one FileCheck job with LLVM's program and with our function.
import { spawnSync } from "node:child_process";
import { closeSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileCheckTool } from "../../filecheck/tool.ts";
import { toByteString, toBytes, type ByteString } from "../../support/bytes.ts";
import { runTool } from "../../support/run-tool.ts";
import { llvmBin, scratchFolder } from "../setup.ts";

export interface Job {
  readonly name: string;
  readonly args: readonly string[];
  readonly input: ByteString;
}

export interface Outcome {
  /** Null if the program crashed or hung. */
  readonly exitCode: number | null;
  readonly stderr: ByteString;
}

const env = { PATH: llvmBin, LLVM_DISABLE_SYMBOLIZATION: "1" };

/** FileCheck writes its messages a few bytes at a time, and through a pipe each write would wake this process. */
const stderrFile = join(scratchFolder(), "stderr");

export function runReference({ args, input }: Job, seconds = 60): Outcome {
  const stderr = openSync(stderrFile, "w");
  const run = spawnSync("FileCheck", args, {
    input: toBytes(input),
    env,
    stdio: ["pipe", "ignore", stderr],
    timeout: 1000 * seconds,
  });
  closeSync(stderr);
  return { exitCode: run.status, stderr: readFileSync(stderrFile, "latin1") };
}

export async function runOurs({ args, input }: Job): Promise<Outcome> {
  const run = await runTool(fileCheckTool, args, { name: "FileCheck", stdin: toBytes(input), env });
  return { exitCode: run.exitCode, stderr: toByteString(run.stderr) };
}

export function firstDifference(actual: Outcome, expected: Outcome): string | undefined {
  if (actual.exitCode !== expected.exitCode) return `exit code ${actual.exitCode}, not ${expected.exitCode}`;
  if (actual.stderr === expected.stderr) return undefined;
  const [ours, theirs] = [actual, expected].map(({ stderr }) => stderr.split(/(?<=\n)/));
  let line = 0;
  while (ours[line] === theirs[line]) line++;
  return `line ${line + 1} is ${JSON.stringify(ours[line])}, not ${JSON.stringify(theirs[line])}`;
}
