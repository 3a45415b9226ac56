// The lint must find slips that are put into the corpus's tests, and what it finds in them as they are must be real.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, relative } from "node:path";
import { sourcePath, type Test } from "../../lit/config/suite.ts";
import { discover } from "../../lit/discovery/index.ts";
import { fileCheckCalls } from "../../lit/lint/filecheck-calls.ts";
import { lintTest } from "../../lit/lint/lint-test.ts";
import { scriptOf } from "../../lit/lint/script-of.ts";
import { MemoryOutput } from "../../support/memory-streams.ts";
import { packagePath } from "../../support/package-path.ts";
import type { Check, Tally } from "../conformance.ts";
import { Random } from "../filecheck/random.ts";
import { slips } from "../lint/slips.ts";
import { corpusPath, scratchFolder } from "../setup.ts";

/** So that a slip which is pasted all over one file does not outweigh the others. */
const mostFindingsOfFile = 3;

const scratch = scratchFolder();

async function corpusTests(): Promise<Test[]> {
  const unseen = new MemoryOutput();
  const folders = [
    "opt",
    "opt-more",
    "ir",
    "nvptx",
    "amdgpu",
    "amdgpu-more",
    "x86",
    "mlir",
    "clspv",
    "filecheck",
  ];
  const paths = folders.map((folder) => corpusPath(`tests/${folder}`));
  const discovery = await discover(paths, {
    stdout: unseen,
    stderr: unseen,
    params: { out: `${scratch}/out` },
  });
  discovery.close();
  return discovery.tests.sort((a, b) => (sourcePath(a) < sourcePath(b) ? -1 : 1));
}

/** Puts one slip into each of up to `count` tests. A finding must be on its very line. */
function recall(name: string, tests: readonly Test[], count: number): Tally {
  const random = new Random(1);
  const failures: string[] = [];
  let total = 0;
  for (let tries = 0; total < count && tries < 20 * count; tries++) {
    const test = random.pick(tests);
    const lines = readFileSync(sourcePath(test), "latin1").split("\n", 2000);
    const prefixes = fileCheckCalls((scriptOf(test) ?? []).map(({ command }) => command)).flatMap(
      (call) => call.prefixes,
    );
    const damaged = lines.map((line) => slips[name](line, { prefixes, random }) ?? line);
    const index = random.pick([...lines.keys()].filter((each) => damaged[each] !== lines[each]));
    if (index === undefined) continue;

    const copy = { ...test, suite: { ...test.suite, sourceRoot: scratch } };
    mkdirSync(dirname(sourcePath(copy)), { recursive: true });
    writeFileSync(sourcePath(copy), lines.with(index, damaged[index]).join("\n"), "latin1");
    total++;
    if (!lintTest(copy).some(({ line }) => line === index + 1))
      failures.push(`${test.pathInSuite}:${index + 1}: ${damaged[index]}`);
  }
  return { name: `found: ${name}`, total, failures };
}

/** A finding that has no label counts as false. */
function precision(tests: readonly Test[]): Tally {
  const table = readFileSync(packagePath("bench/lint/labels.tsv"), "utf8");
  const real = new Set([...table.matchAll(/^(.*)\treal$/gm)].map(([, place]) => place));
  const findings = tests.flatMap((test) => lintTest(test).slice(0, mostFindingsOfFile));
  const places = findings.map(({ file, line }) => `${relative(corpusPath("tests"), file)}:${line}`);
  return {
    name: "findings that are model-labelled as real",
    total: places.length,
    failures: places.filter((place) => !real.has(place)),
  };
}

const check: Check = async function* ({ sample }) {
  const tests = await corpusTests();
  // FileCheck's own tests are full of directives that are wrong on purpose, and stay as they are.
  const ordinary = tests.filter((test) => !sourcePath(test).includes("/filecheck/"));
  const conditional = ordinary.filter((test) =>
    /(?:REQUIRES|UNSUPPORTED|XFAIL):/.test(readFileSync(sourcePath(test), "latin1")),
  );
  for (const name of Object.keys(slips))
    yield recall(name, name === "misspelt feature" ? conditional : ordinary, sample ? 40 : 400);
  yield precision(tests);
};

export default check;
