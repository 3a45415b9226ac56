// Compares exit codes and messages with those of LLVM's FileCheck.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import t from "tap";
import { fileCheckTool } from "../../filecheck/index.ts";
import { runTool } from "../../support/run-tool.ts";
import { folderWith, llvmBin, needsLlvm } from "../helpers/environment.ts";
import { checkFiles, inputs, options } from "./arbitraries.ts";

const cwd = folderWith({
  checks: "CHECK: [[X]]\n",
  good: "\ufeff-DX='a b'\n@nested",
  nested: "-v",
  loop: "@loop",
});

async function runBoth(args: string[], stdin: string, env: Record<string, string> = {}) {
  const theirs = spawnSync(join(llvmBin, "FileCheck"), args, { input: stdin, cwd, env, argv0: "FileCheck" });
  const ours = await runTool(fileCheckTool, args, { stdin, cwd, env, name: "FileCheck" });
  return [
    `${ours.exitCode}\n${ours.stderr.toString("latin1")}`,
    `${theirs.status}\n${theirs.stderr.toString("latin1")}`,
  ];
}

const commandLines = [
  "",
  "absent",
  "checks extra --check-prefx=A",
  "checks -v=2 --dump-input=sometimes --version=1 --dump-input-context=x -D",
  "checks -vvDX=a --dump-input always --dump-input=never",
  "checks -DX=a --dump-input-context=010 --dump-input-context=0b1 --dump-input-context=08 --dump-input-context=4294967296",
  "checks -DX -D=1",
  "checks -DX=a -DX=c",
  "checks -D#A=B+C -D#=1 -D@x=1 -D#Z=div(1,0) -DY+1=2 -DS=1 -D#S=1",
  "checks --check-prefixes=B,A,CHECK",
  "checks --check-prefixes=A,",
  "checks --check-prefix=A,B",
  "checks --check-prefix RUN",
  "checks --input-file=.",
  "checks --input-file /dev/null",
  "checks -DX=a --implicit-check-not=",
  "checks -DX=a --implicit-check-not=b{{",
  "checks -DX=a --implicit-check-not=[[]x]]",
  "checks @good --dump-input=never --stats",
  "checks @absent",
  "@loop",
  "-- -v",
];

t.test("command lines", needsLlvm, async (t) => {
  for (const line of commandLines) {
    const [ours, theirs] = await runBoth(line.split(" ").filter(Boolean), "a b\n");
    t.equal(ours, theirs, `FileCheck ${line}`);
  }
  const [ours, theirs] = await runBoth(["checks"], "a b\n", {
    FILECHECK_OPTS: '-DX=a\\ "b" -vv -dump-input=never',
  });
  t.equal(ours, theirs, "FILECHECK_OPTS");
});

t.test("generated checks", needsLlvm, async (t) => {
  const agrees = fc.asyncProperty(checkFiles, inputs, options, async (checks, input, args) => {
    writeFileSync(join(cwd, "generated"), checks);
    const [ours, theirs] = await runBoth(["generated", ...args], input);
    if (ours !== theirs) throw new Error(`ours: ${ours}\nLLVM's: ${theirs}`);
  });
  await t.resolves(fc.assert(agrees, { seed: 22, numRuns: 1000 }));
});
