import t from "tap";
import { RunError, runTests, TextReporter, type Reporter } from "../../lit/index.ts";
import { MemoryOutput } from "../../support/memory-streams.ts";
import { suiteWith } from "./helpers.ts";

const files = {
  "a.test": "RUN: echo first\n",
  "b.test": "ALLOW_RETRIES: 1\nRUN: sh -c 'test -e %t || { touch %t; echo too early; exit 1; }'\n",
  "c.test": "RUN: false\n",
};

await t.test("reporters hear the start, each result and the end", async (t) => {
  const heard: string[] = [];
  const reporter: Reporter = {
    onRunStart: ({ tests, discovered }) => void heard.push(`${tests.length} of ${discovered}`),
    onTestResult: ({ code, test }) => void heard.push(`${code} ${test.name}`),
    onRunEnd: ({ results }) => void heard.push(results.map(({ code }) => code).join()),
  };
  const { passed, results } = await runTests({
    paths: [suiteWith(files)],
    workers: 1,
    filterOut: /c\.test/,
    reporters: [reporter],
  });
  t.strictSame(heard, [
    "2 of 3",
    "PASS demo :: a.test",
    "FLAKYPASS demo :: b.test",
    "PASS,FLAKYPASS,EXCLUDED",
  ]);
  t.equal(passed, true);
  t.equal(results[0].output, "", "no log is made for a pass that nobody will read");
  t.match(results[1].earlierOutputs, [/# \| too early/]);
});

await t.test("a failure is a result, with its log", async (t) => {
  const stdout = new MemoryOutput();
  const reporters = [new TextReporter({ stdout, stderr: stdout, env: {} }, { logs: "all" })];
  const { passed, results } = await runTests({ paths: ["."], cwd: suiteWith(files), reporters });
  t.equal(passed, false);
  t.match(results, [{ output: /# \| first/ }, {}, { code: "FAIL", output: /^Exit Code: 1/ }]);
  t.match(stdout.bytes().toString(), "Failed Tests (1):\n  demo :: c.test\n");
});

await t.test("an aborted run has not passed", async (t) => {
  const outcome = await runTests({ paths: [suiteWith(files)], signal: AbortSignal.abort() });
  t.match(outcome, { passed: false, stopped: "interrupted", results: [{ code: "SKIPPED" }] });
});

await t.test("a run with nothing to do is refused", async (t) => {
  await t.rejects(
    runTests({ paths: [suiteWith(files)], filter: /absent/ }),
    new RunError("filter did not match any tests (of 3 discovered)."),
  );
});

await t.test("a reporter's error ends the run", async (t) => {
  const onTestResult = () => {
    throw new Error("out of ink");
  };
  await t.rejects(runTests({ paths: [suiteWith(files)], reporters: [{ onTestResult }] }), /out of ink/);
});
