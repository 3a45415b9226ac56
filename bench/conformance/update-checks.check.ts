// update-checks against what LLVM's scripts wrote, against their own suite, and on MLIR's tests.
import { cpSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, join, relative } from "node:path";
import { execa } from "execa";
import { fileCheckTool } from "../../filecheck/tool.ts";
import { runTool } from "../../support/run-tool.ts";
import type { Check, Tally } from "../conformance.ts";
import { corpusPath, llvmBin, ourCommand, scratchFolder } from "../setup.ts";
import { corpusTests, tslit, verdicts } from "../suite-run.ts";
import { copyOfUpdates, unlikeAfter, updateChecks, updateNames } from "../updates.ts";

type Pick = <Item>(items: Item[], step: number) => Item[];

async function* sameBytes(pick: Pick): AsyncIterable<Tally> {
  const names = pick(updateNames(), 12);
  const folder = copyOfUpdates("before", names);
  await updateChecks([folder]);
  yield {
    name: "updates/before become updates/after",
    total: names.length,
    failures: unlikeAfter(folder, names),
  };
  await updateChecks([folder]);
  yield { name: "and stay so on a second run", total: names.length, failures: unlikeAfter(folder, names) };
}

async function scriptsOwnSuite(pick: Pick): Promise<Tally> {
  const bin = scratchFolder();
  symlinkSync(ourCommand("update-checks"), join(bin, "update-checks"));
  const runner = { ...tslit, env: { PATH: bin + delimiter + process.env.PATH } };
  const results = [...(await verdicts(runner, pick(corpusTests("update-flags"), 12)))];
  const failures = results.flatMap(([test, code]) => (code === "PASS" ? [] : test));
  return { name: "update-flags", total: results.length, failures };
}

/** The first RUN line that is just `mlir-opt` piped to FileCheck, as the two sides of the pipe. */
function firstPipeline(path: string): string[] | undefined {
  const text = readFileSync(path, "utf8").replace(/\\\s*\n\s*\/\/ *RUN:/g, " ");
  return /RUN: *(mlir-opt .*)\| *FileCheck (.*)/.exec(text.replaceAll("%s", path))?.slice(1);
}

/** Whether the checks pass, and fail when the first, a middle or the last operation gets another name. */
async function holdsOperations(path: string, [producer, args]: string[]): Promise<boolean> {
  const env = { PATH: llvmBin + delimiter + process.env.PATH };
  const command = producer.replace(/%[Sp]\b/g, join(path, "..")).replaceAll("%t", `${path}.tmp`);
  const { stdout } = await execa("bash", ["-c", command], {
    env,
    stdin: "ignore",
    reject: false,
    stripFinalNewline: false,
  });
  const words = args.trim().replace(/["']/g, "").split(/\s+/);
  const passes = async (stdin: string): Promise<boolean> =>
    (await runTool(fileCheckTool, words, { stdin })).exitCode === 0;
  const operations = [...stdout.matchAll(/^ *(?:%[^=\n]+= )?"?[a-z_]+\.[\w.]+/gm)];
  for (const operation of [operations.at(0), operations.at(operations.length >> 1), operations.at(-1)]) {
    const end = operation ? operation.index + operation[0].length : 0;
    if (operation && (await passes(`${stdout.slice(0, end)}x${stdout.slice(end)}`))) return false;
  }
  return passes(stdout);
}

async function mlirTests(pick: Pick): Promise<Tally> {
  const folder = scratchFolder();
  cpSync(corpusPath("tests/mlir"), folder, { recursive: true });
  const copies = corpusTests("mlir").map((path) => join(folder, relative(corpusPath("tests/mlir"), path)));
  const paths = pick(copies.filter(firstPipeline), 30);
  await updateChecks(["--mode=mlir", ...paths]);
  const failures: string[] = [];
  for (const path of paths) {
    const isGenerated = readFileSync(path, "utf8").includes("by update-checks --mode=mlir");
    if (!isGenerated || !(await holdsOperations(path, firstPipeline(path) ?? [])))
      failures.push(relative(folder, path));
  }
  return {
    name: "regenerated MLIR checks pass, and catch a changed operation",
    total: paths.length,
    failures,
  };
}

const check: Check = async function* ({ sample }) {
  const pick: Pick = (items, step) => items.filter((_, index) => !sample || index % step === 0);
  yield* sameBytes(pick);
  yield await scriptsOwnSuite(pick);
  yield await mlirTests(pick);
};

export default check;
