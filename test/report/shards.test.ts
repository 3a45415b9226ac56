import { appendFileSync, cpSync, existsSync, readdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import t from "tap";
import { findProgram } from "../../lit/process/find-program.ts";
import { packagePath } from "../../support/package-path.ts";
import { commandPath, folderWith, needs, needsPython, run, runCommand } from "../helpers/environment.ts";
import { shellConfig } from "../dropin/compare.ts";
import { suiteWith, tslit } from "../runner/helpers.ts";
import { parseTap, reader } from "./helpers.ts";

const isInstalled = (name: string) => needs(name, findProgram(name, process.env.PATH, "/") !== undefined);
const fourTests = {
  "a.test": "RUN: true\n",
  "b.test": "RUN: false\n",
  "c.test": "RUN: true\n",
  "d.test": "RUN: true\n",
};

await t.test("shards merge into one report, unless a test is missing or ran twice", async (t) => {
  const suite = suiteWith({
    ...fourTests,
    "broken.json": '{"format": "tslit-results", "version": 1, "results": [{}]}',
  });
  const shard = (index: number, count: number) =>
    tslit(suite, [
      `--run-shard=${index}`,
      `--num-shards=${count}`,
      `--reporter=results=${index}of${count}.json`,
    ]);
  await Promise.all([shard(1, 2), shard(2, 2), shard(5, 5)]);
  const merge = (...files: string[]) =>
    runCommand("tslit", ["--merge", "--reporter=tap", ...files], { cwd: suite });

  const whole = await merge("2of2.json", "1of2.json", "5of5.json");
  t.match(whole, { exitCode: 1, stderr: /^$/ });
  t.strictSame(
    parseTap(whole.stdout).points.map(({ ok }) => ok),
    [true, false, true, true],
  );
  const partial = await merge("1of2.json");
  t.match(partial, {
    exitCode: 2,
    stderr: "2 test(s) ran in no shard:\n  demo :: b.test\n  demo :: d.test\n",
  });
  t.match(parseTap(partial.stdout).final, { count: 4, fail: 2 });
  t.match(await merge("1of2.json", "2of2.json", "1of2.json"), {
    exitCode: 2,
    stderr: "2 test(s) ran more than once",
  });
  t.match(await merge("broken.json"), { exitCode: 2, stderr: "cannot merge 'broken.json': it is damaged" });
});

await t.test("results in the first version of the format can be merged", async (t) => {
  const test = { name: "s :: a", suiteName: "s", pathInSuite: "a", sourcePath: "/a" };
  const results = [{ test, code: "PASS", output: "", timing: { start: 1, elapsed: 1, pid: 1 } }];
  const tally = { wanted: ["s :: a"], finished: ["s :: a"] };
  const cwd = folderWith({
    old: JSON.stringify({ format: "tslit-results", version: 1, results, elapsed: 1, tally }),
  });
  t.match(await runCommand("tslit", ["--merge", "old"], { cwd }), {
    exitCode: 0,
    stdout: "PASS: s :: a (1 of 1)",
  });
});

await t.test("Bazel's variables", needsPython, async (t) => {
  const suite = folderWith({ "lit.cfg": shellConfig("demo"), ...fourTests, "c.test": "RUN: touch %t\n" });
  const out = folderWith({ "tmp/.keep": "" });
  const { verdicts } = await tslit(suite, [], {
    TEST_TOTAL_SHARDS: "2",
    TEST_SHARD_INDEX: "0",
    TEST_SHARD_STATUS_FILE: join(out, "status"),
    XML_OUTPUT_FILE: join(out, "test.xml"),
    TEST_TMPDIR: join(out, "tmp"),
    TESTBRIDGE_TEST_ONLY: "[cd].test",
  });
  t.strictSame(verdicts, { "c.test": "PASS" });
  t.ok(existsSync(join(out, "status")) && existsSync(join(out, "tmp/suite-0/Output/c.test.tmp")));
  t.match(reader(out)("test.xml"), 'tests="1"');
  t.equal(readdirSync(suite).length, 5, "nothing is written among the tests");
  t.match(await tslit(suite, [], { TEST_TOTAL_SHARDS: "2", TEST_SHARD_INDEX: "2" }), {
    exitCode: 2,
    stderr: "TEST_SHARD_INDEX",
  });
});

await t.test("the macro runs a sharded suite under Bazel", isInstalled("bazel"), async (t) => {
  const bin = folderWith({});
  writeFileSync(
    join(bin, "tslit"),
    `#!/bin/sh\nexec "${process.execPath}" "${commandPath("tslit")}" "$@"\n`,
    { mode: 0o755 },
  );
  const workspace = folderWith({});
  cpSync(packagePath("examples/bazel"), workspace, { recursive: true });
  cpSync(packagePath("bazel/tslit.bzl"), join(workspace, "test/tslit.bzl"));
  cpSync(join(bin, "tslit"), join(workspace, "test/own-tslit"));
  const second =
    'tslit_test(name = "own", srcs = ["empty.test"], tools = ["bin/shout"], tslit = "own-tslit")';
  appendFileSync(join(workspace, "test/BUILD.bazel"), `exports_files(["bin/shout"])\n${second}\n`);
  const root = folderWith({});
  t.teardown(() => run("chmod", ["-R", "u+w", root]));

  const path = [bin, "/usr/bin", "/bin"].join(delimiter);
  // The default generator of coverage reports is a download, and nothing here uses it.
  const offline = [
    "--experimental_repository_disable_download",
    "--coverage_report_generator=//test:bin/shout",
  ];
  const args = [
    "--batch",
    `--output_user_root=${root}`,
    "test",
    ...offline,
    `--test_env=PATH=${path}`,
    "--test_output=errors",
    "//test:all",
  ];
  const { exitCode, stdout, stderr } = await run("bazel", args, { cwd: workspace, timeout: 280_000 });
  t.equal(exitCode, 0, stdout + stderr);
  const casesOf = (shard: number) =>
    reader(workspace)(`bazel-testlogs/test/suite/shard_${shard}_of_2/test.xml`).match(/\w+\.test/g);
  t.strictSame([casesOf(1), casesOf(2)], [["digits.test", "letters.test"], ["empty.test"]]);
});

await t.test("the example workflow passes actionlint", isInstalled("actionlint"), async (t) => {
  t.match(await run("actionlint", [packagePath("examples/github/sharded-tests.yml")]), {
    exitCode: 0,
    stdout: /^$/,
  });
});
