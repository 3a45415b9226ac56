// Pipelines and the external shell. Every test checks what comes out at the end.
import { listing, mostRunLines, numbered, numberedLines, suiteRace } from "../generated-suite.ts";
import type { Benchmark, Race } from "../speed.ts";

const inBash = "config.test_format = lit.formats.ShTest(execute_external=True)";
const largeLineCount = 500_000;

/** Stages that swap two letters back and forth, so an even number of them changes nothing. */
function swaps(count: number): string {
  return numbered(count, () => "tr lo ol").join(" | ");
}

function* pipelines(large: string): Iterable<Race> {
  yield suiteRace("100 pipelines of 12 programs", {
    tests: numbered(100, (n) => `RUN: echo load ${n} | ${swaps(12)} | FileCheck %s\nCHECK: load ${n}\n`),
  });
  yield suiteRace("One pipeline of 200 programs", {
    tests: [`RUN: echo load | ${swaps(200)} | FileCheck %s\nCHECK: load\n`],
  });
  yield suiteRace("20 MB through a pipeline of 12 programs", {
    tests: [`RUN: tr x x < %S/Inputs/large | ${swaps(12)} | count ${largeLineCount}\n`],
    inputs: { large },
  });
  yield suiteRace("100 tests of 4 pipelines with a negated program", {
    tests: numbered(100, (n) => numberedLines(4, () => `RUN: echo ${n} | not grep absent | count 0`)),
  });
  yield suiteRace(`One test of ${mostRunLines} RUN lines that each start a program`, {
    tests: [numberedLines(mostRunLines, (n) => `RUN: test ${n} -lt 1000`)],
  });
}

function* externalShell(large: string): Iterable<Race> {
  const loop = "for n in $(seq 3); do echo load $n; done";
  yield suiteRace("200 plain scripts in a suite that asks for bash", {
    tests: numbered(200, (n) => `RUN: echo load ${n} > %t\nRUN: cat %t | FileCheck %s\nCHECK: load ${n}\n`),
    config: inBash,
  });
  yield suiteRace("200 scripts that need bash, and call FileCheck", {
    tests: numbered(200, () => `RUN: ${loop} | FileCheck %s\nCHECK: load 3\n`),
    config: inBash,
  });
  yield suiteRace("200 scripts that need bash, and call none of our tools", {
    tests: numbered(200, () => `RUN: ${loop} | grep "load 3"\n`),
    config: inBash,
  });
  yield suiteRace("One loop in bash that calls FileCheck 200 times", {
    tests: ["RUN: for n in $(seq 200); do echo load $n | FileCheck %s || exit 1; done\nCHECK: load\n"],
    config: inBash,
  });
  yield suiteRace("20 MB into FileCheck from bash", {
    tests: [`RUN: cat "$(dirname %s)/Inputs/large" | FileCheck %s\nCHECK: slot ${largeLineCount - 1}\n`],
    inputs: { large },
    config: inBash,
  });
}

const benchmark: Benchmark = async function* () {
  const large = listing(largeLineCount);
  yield* pipelines(large);
  yield* externalShell(large);
};

export default benchmark;
