import { copyFileSync, cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { corpusPath, llvmBin, scratchFolder } from "../setup.ts";
import type { Benchmark, Race } from "../speed.ts";
import { corpusTests, lit, runPassing, tslit, tslitWithBundledTools, verdicts } from "../suite-run.ts";

function suiteOf(tests: string[], extension: string): string {
  const folder = scratchFolder();
  copyFileSync(corpusPath("tests/lit.cfg.py"), join(folder, "lit.cfg.py"));
  tests.forEach((text, index) => writeFileSync(join(folder, `${index}${extension}`), text, "latin1"));
  return folder;
}

function smallTest(index: number): string {
  return `RUN: echo "load ${index} into r${index % 32}" | FileCheck %s
RUN: echo "store ${index}" | not FileCheck %s
CHECK: load ${index} into r{{[0-9]+}}
`;
}

export function smallTestSuite(count: number): string {
  return suiteOf(
    Array.from({ length: count }, (_, index) => smallTest(index)),
    ".test",
  );
}

function againstLit(name: string, args: string[]): Race {
  return { name, peerName: "lit", ours: () => runPassing(tslit, args), peer: () => runPassing(lit, args) };
}

/** The Python on PATH may take longer to start than the one that lit's first line names. */
function withPythonOfLit(race: Race, args: string[]): Race {
  const python = /^#! *(\S+)/.exec(readFileSync(lit.command[0], "utf8"))?.[1] ?? "";
  const ours = (): Promise<void> => runPassing({ ...tslit, env: { TSLIT_PYTHON: python } }, args);
  return { ...race, name: `${race.name}, and lit's Python`, ours };
}

function* oneTest(): Iterable<Race> {
  const configured = {
    "One small test, with a `lit.cfg.py`": join(smallTestSuite(1), "0.test"),
    "One test that calls LLVM's `opt`": join(suiteOf([optTests()[0].text], ".ll"), "0.ll"),
  };
  for (const [name, path] of Object.entries(configured)) {
    const race = againstLit(name, [path]);
    yield race;
    yield withPythonOfLit(race, [path]);
  }
  const [small, compiling] = Object.values(configured);
  const alone = join(scratchFolder(), "0.test");
  writeFileSync(alone, smallTest(0));
  yield {
    ...againstLit("One small test, with no configuration", [small]),
    ours: () => runPassing(tslit, [alone]),
  };
  yield bundledAgainstLit("One test that calls the bundled `opt`", [compiling]);
}

/** The corpus's tests whose only RUN line is `opt … | FileCheck …`, each with its `opt` command. */
function optTests(): { text: string; command: string }[] {
  return corpusTests("opt").flatMap((path) => {
    const text = readFileSync(path, "latin1");
    const command = /RUN: *(opt [^|]*)\| *FileCheck [^|\\]*$/m.exec(text)?.[1];
    const isPlain = text.split("RUN:").length === 2 && command !== undefined && !/%[^s]|\n/.test(command);
    return isPlain ? [{ text, command }] : [];
  });
}

function* withExternalCompiler(): Iterable<Race> {
  const tests = optTests();
  const suite = suiteOf(
    tests.map(({ text }) => text),
    ".ll",
  );
  const commands = tests.map(({ command }, index) => command.replaceAll("%s", `${index}.ll`));
  const shell = (half: number): Promise<unknown> =>
    execa("sh", ["-e"], {
      input: commands.filter((_, index) => index % 2 === half).join("\n"),
      cwd: suite,
      env: { PATH: `${llvmBin}:${process.env.PATH}` },
      stdout: "ignore",
      stderr: "ignore",
    });
  const name = `${tests.length} \`opt … \\| FileCheck\` tests with LLVM's \`opt\``;
  yield againstLit(name, [suite]);
  yield {
    ...againstLit(name, [suite]),
    peerName: "the `opt` commands alone from two shells",
    peer: async () => {
      await Promise.all([shell(0), shell(1)]);
    },
  };
}

function bundledAgainstLit(name: string, args: string[]): Race {
  return {
    ...againstLit(name, args),
    peerName: "lit with `opt`",
    ours: () => runPassing(tslitWithBundledTools, args),
  };
}

/** Copies of the corpus's `opt` folder, less the tests that fail under either runner. */
async function* withBundledCompiler(wanted: number): AsyncIterable<Race> {
  const suite = suiteOf([], "");
  const folder = join(suite, "opt");
  cpSync(corpusPath("tests/opt"), folder, { recursive: true });
  const [ours, peers] = [await verdicts(tslitWithBundledTools, [suite]), await verdicts(lit, [suite])];
  const passing = [...ours.keys()]
    .filter((test) => ours.get(test) === "PASS" && peers.get(test) === "PASS")
    .sort();
  for (const test of ours.keys()) if (!passing.includes(test)) rmSync(join(suite, test));
  const copies = Math.round(wanted / passing.length);
  for (let copy = 1; copy < copies; copy++) cpSync(folder, `${folder}${copy}`, { recursive: true });
  yield bundledAgainstLit(`${copies * passing.length} of the corpus's \`opt\` tests with the bundled tools`, [
    suite,
  ]);
}

const benchmark: Benchmark = async function* () {
  yield againstLit("2,000 tests of `echo`, `FileCheck` and `not`", [smallTestSuite(2000)]);
  yield* oneTest();
  yield* withExternalCompiler();
  yield* withBundledCompiler(2000);
};

export default benchmark;
