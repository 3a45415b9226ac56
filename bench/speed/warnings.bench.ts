// What looking for dead checks adds to a passing run. A ratio of 0.97 is three per cent.
import type { Benchmark, Race } from "../speed.ts";
import { corpusPath } from "../setup.ts";
import { corpusTests, runPassing, tslit, type Runner } from "../suite-run.ts";
import { smallTestSuite } from "./runner.bench.ts";

function againstNoWarnings(name: string, runner: Runner, paths: readonly string[]): Race {
  return {
    name,
    peerName: "`--no-warnings`",
    ours: () => runPassing(runner, paths),
    peer: () => runPassing(runner, ["--no-warnings", ...paths]),
  };
}

const benchmark: Benchmark = async function* () {
  yield againstNoWarnings("Warnings on the corpus's `opt` tests", tslit, [corpusPath("tests/opt")]);
  yield againstNoWarnings("Warnings on its `x86` tests, which are large", tslit, [corpusPath("tests/x86")]);
  yield againstNoWarnings("Warnings on one `opt` test", tslit, corpusTests("opt").slice(0, 1));
  yield againstNoWarnings("Warnings on 2,000 tests that start no process", tslit, [smallTestSuite(2000)]);
};

export default benchmark;
