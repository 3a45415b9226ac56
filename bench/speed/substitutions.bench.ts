// Substitutions, DEFINE and `%if`. Every test checks the text that they give.
import { mostRunLines, numbered, numberedLines, suiteRace } from "../generated-suite.ts";
import type { Benchmark } from "../speed.ts";

/** As many as LLVM's largest suites have, in the form that `lit.llvm` gives them. */
const toolPatterns = String.raw`
config.substitutions += [(r"(?<![-./\w])tool%d(?![-.\w])" % n, "/opt/%d" % n) for n in range(300)]`;

function toolTest(lineCount: number): string {
  const commands = numberedLines(lineCount, (n) => `RUN: echo tool${n % 300} %s >> %t`);
  return `${commands}RUN: FileCheck %s < %t\nCHECK: /opt/${(lineCount - 1) % 300} /\n`;
}

function redefiningTest(roundCount: number): string {
  const round = (n: number): string =>
    `REDEFINE: %{level} = -O${n}\nRUN: %{compile} %if fast %{ quick %} %else %{ slow %} >> %t`;
  return `DEFINE: %{level} =
DEFINE: %{compile} = echo %{level}
${numberedLines(roundCount, round)}RUN: FileCheck %s < %t
CHECK: -O${roundCount - 1} slow
`;
}

function definingTest(count: number): string {
  const steps = numberedLines(count, (n) => `DEFINE: %{value${n}} = ${n * 2}\nRUN: echo %{value${n}} >> %t`);
  return `${steps}RUN: FileCheck %s < %t\nCHECK: ${(count - 1) * 2}\n`;
}

const benchmark: Benchmark = async function* () {
  yield suiteRace("200 tests of 10 lines, with 300 substitutions", {
    tests: numbered(200, () => toolTest(10)),
    config: toolPatterns,
  });
  yield suiteRace(`One test of ${mostRunLines} lines, with the same`, {
    tests: [toolTest(mostRunLines)],
    config: toolPatterns,
  });
  yield suiteRace("200 tests with REDEFINE, `%if` and recursive expansion", {
    tests: numbered(200, () => redefiningTest(10)),
    config: "config.recursiveExpansionLimit = 10",
  });
  yield suiteRace(`One test with ${mostRunLines} REDEFINEs`, { tests: [redefiningTest(mostRunLines)] });
  yield suiteRace(`One test with ${mostRunLines} DEFINEs`, { tests: [definingTest(mostRunLines)] });
};

export default benchmark;
