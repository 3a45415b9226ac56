// The commands that run in process, in many small tests and in one large one.
import { listing, mostRunLines, numbered, numberedLines, suiteRace } from "../generated-suite.ts";
import type { Benchmark, Race } from "../speed.ts";

/** lit starts Python for `cat` and `diff`, so a few of their tests take it long enough. */
const smallTests: readonly (readonly [commands: string, count: number, script: string])[] = [
  ["`diff`", 40, "RUN: diff %S/Inputs/small %S/Inputs/copy\nRUN: not diff -u %S/Inputs/small %s"],
  ["`cat`", 40, "RUN: cat %S/Inputs/small %S/Inputs/copy | count 100"],
  [
    "`mkdir`, `cd` and `rm`",
    1000,
    "RUN: mkdir -p %t/a/b && cd %t/a && echo > b/c\nRUN: cd %S && rm -rf %t && mkdir %t && not rm %t/a/b/c",
  ],
  ["`env` and `export`", 1000, "RUN: export A=1\nRUN: env B=2 | FileCheck %s\nCHECK: A=1\nCHECK: B=2"],
  ["`count`", 300, "RUN: count 50 < %S/Inputs/small\nRUN: not count 49 < %S/Inputs/small"],
  ["`split-file`", 300, "RUN: split-file %s %t\nRUN: count 2 < %t/b\n#--- a\n1\n#--- b\n1\n2"],
];

function* manySmallTests(): Iterable<Race> {
  const inputs = { small: listing(50), copy: listing(50) };
  for (const [commands, count, script] of smallTests)
    yield suiteRace(`${count} small tests of ${commands}`, {
      tests: numbered(count, () => `${script}\n`),
      inputs,
    });
}

function oneTest(name: string, script: string, inputs?: Record<string, string>): Race {
  return suiteRace(name, { tests: [`${script}\n`], inputs });
}

function* oneLargeTest(): Iterable<Race> {
  const large = listing(500_000);
  const left = listing(100_000);
  const medium = listing(20_000);
  const compare = "diff -u %S/Inputs/left %S/Inputs/right";
  yield oneTest("`diff` of equal files of 4 MB", `RUN: ${compare}`, { left, right: left });
  yield oneTest("`diff -w` of 4 MB that differ in blanks", `RUN: ${compare} -w`, {
    left,
    right: left.replaceAll(" + ", "+"),
  });
  yield oneTest(
    "`diff` of 0.8 MB with 200 changed lines",
    `RUN: not ${compare} > %t\nRUN: grep "^+.*spill" %t | count 200`,
    { left: medium, right: medium.replace(/slot(?= \d*07\n| 7\n)/g, "spill") },
  );
  yield oneTest(
    "`diff -r` of 2,000 files",
    "RUN: diff -r %S/Inputs/0 %S/Inputs/1",
    Object.fromEntries(numbered(4000, (n) => [`${n % 2}/${n >> 1}`, listing(20)])),
  );
  yield oneTest("`cat` of 40 MB", "RUN: cat %S/Inputs/large %S/Inputs/large | count 1000000", {
    large,
  });
  yield oneTest("`cat -v` of 4 MB", 'RUN: cat -v %S/Inputs/left | grep -F "^A" | count 100000', {
    left: left.replaceAll(";", "\x01"),
  });
  yield oneTest("`count` of 20 MB", "RUN: count 500000 < %S/Inputs/large", { large });
  yield oneTest(
    "`split-file` and `rm -r` of 2,000 parts",
    `RUN: split-file %s %t\nRUN: count 20 < %t/9/1999\nRUN: rm -r %t\nRUN: not ls %t
${numbered(2000, (n) => `#--- ${n % 10}/${n}\n${listing(20)}`).join("")}`.trimEnd(),
  );
  yield oneTest(
    `${mostRunLines} lines of \`export\`, \`mkdir\` and \`echo\``,
    `${numberedLines(mostRunLines, (n) => `RUN: export V${n}=1 && mkdir -p %t/${n} && echo ${n} >> %t/log`)}RUN: count ${mostRunLines} < %t/log`,
  );
}

const benchmark: Benchmark = async function* () {
  yield* manySmallTests();
  yield* oneLargeTest();
};

export default benchmark;
