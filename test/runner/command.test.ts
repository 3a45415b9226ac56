import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { folderWith, runCommand } from "../helpers/environment.ts";
import { suiteWith, tslit, verdictsIn } from "./helpers.ts";

const passes = "RUN: echo hello | FileCheck %s\nCHECK: hello\n";
const fails = "RUN: echo hello | FileCheck %s\nCHECK: goodbye\n";

await t.test("a passing run prints lit's lines and exits with 0", async (t) => {
  const { exitCode, stdout, stderr } = await tslit(suiteWith({ "a.test": passes }));
  t.equal(
    stdout.replace(/\d+\.\d\ds/, "Ns"),
    "-- Testing: 1 tests, 1 workers --\nPASS: demo :: a.test (1 of 1)\n\n" +
      "Testing Time: Ns\n\nTotal Discovered Tests: 1\n  Passed: 1 (100.00%)\n",
  );
  t.strictSame([exitCode, stderr], [0, ""]);
});

await t.test("an unexpected pass fails the run", async (t) => {
  const { exitCode, stdout } = await tslit(suiteWith({ "a.test": `XFAIL: *\n${passes}` }), ["-v"]);
  t.equal(exitCode, 1);
  t.match(stdout, /^XPASS: demo :: a.test.*\n.*FAILED.*\nExit Code: 0\n/m);
  t.match(stdout, "Unexpectedly Passed Tests (1):");
});

await t.test("-s shows progress and only the failures", async (t) => {
  const { stdout, verdicts } = await tslit(suiteWith({ "a.test": passes, "b.test": fails }), ["-sv"]);
  t.strictSame(verdicts, { "b.test": "FAIL" });
  t.match(stdout, "Testing:  0.. 10.. 20.. 30.. 40.. \nFAIL");
  t.match(stdout, "error: CHECK: expected string not found in input");
});

await t.test("a share that is exactly half way rounds as lit's does", async (t) => {
  const files = Object.fromEntries(Array.from({ length: 32 }, (_, index) => [`${index}.test`, passes]));
  const { stdout } = await tslit(suiteWith(files), ["--max-tests=1"]);
  t.match(stdout, "  Excluded: 31 (96.88%)\n  Passed  :  1 (3.12%)\n");
});

await t.test("--max-failures starts no further test", async (t) => {
  const suite = suiteWith({ "a.test": fails, "b.test": "RUN: echo > %S/ran\n" });
  const { exitCode, stdout, stderr } = await tslit(suite, ["--max-failures=1"]);
  t.equal(exitCode, 1);
  t.match(stderr, "reached maximum number of test failures");
  t.match(stdout, "Skipped: 1");
  t.notOk(existsSync(join(suite, "ran")));
});

await t.test("last time's failures run first", async (t) => {
  const suite = suiteWith({ "a.test": passes, "b.test": fails });
  await tslit(suite);
  t.strictSame(Object.keys((await tslit(suite, ["--order=smart"])).verdicts), ["b.test", "a.test"]);
  t.strictSame((await tslit(suite, ["--filter-failed"])).verdicts, { "b.test": "FAIL" });
});

await t.test("options come from variables and response files too", async (t) => {
  const suite = suiteWith({ "a.test": passes, "b.test": fails, options: "--filter\r\nb.test\r\n" });
  const env = { LIT_FILTER: "a.test" };
  t.strictSame((await tslit(suite, [], env)).verdicts, { "a.test": "PASS" });
  t.strictSame((await tslit(suite, ["@options"], env)).verdicts, { "b.test": "FAIL" });
});

await t.test("programs get a temporary folder that goes with the run", async (t) => {
  const suite = suiteWith({ "a.test": "RUN: sh -c 'touch $TMPDIR/litter && echo $TMPDIR' > %S/where\n" });
  t.equal((await tslit(suite)).exitCode, 0);
  t.notOk(existsSync(readFileSync(join(suite, "where"), "utf8").trim()));
});

await t.test("--external-utilities runs the FileCheck on PATH", async (t) => {
  const suite = suiteWith({ "a.test": passes });
  const bin = folderWith({});
  writeFileSync(join(bin, "FileCheck"), "#!/bin/sh\nexit 7\n", { mode: 0o755 });
  t.strictSame((await tslit(suite, ["--path", bin])).verdicts, { "a.test": "PASS" });
  t.match((await tslit(suite, ["--path", bin, "--external-utilities", "-v"])).stdout, "Exit Code: 7");
});

await t.test("--bundled-tools adds its targets' features", async (t) => {
  const suite = suiteWith({
    "a.test": `REQUIRES: nvptx-registered-target, amdgpu-registered-target\n${passes}`,
  });
  t.strictSame((await tslit(suite)).verdicts, { "a.test": "UNSUPPORTED" });
  t.strictSame((await tslit(suite, ["--bundled-tools"])).verdicts, { "a.test": "PASS" });
});

await t.test("what keeps a run from working is said without a stack trace", async (t) => {
  const cwd = suiteWith({ "a.test": passes });
  for (const [args, message] of [
    [[], "the following arguments are required: TEST_PATH"],
    [["missing.test"], "missing.test"],
    [["--show", "."], "ambiguous option: --show could match --show-all"],
    [["--order=best", "."], "argument --order: invalid choice: 'best'"],
    [["--filter=(", "."], "argument --filter: invalid regular expression: '('"],
    [["@absent"], "No such file or directory: 'absent'"],
    [["-o", "a.test/results.json", "."], "results.json': Not a directory"],
  ] as const) {
    const { exitCode, stderr } = await runCommand("tslit", [...args], { cwd });
    t.equal(exitCode, 2);
    t.match(stderr, message);
    t.notMatch(stderr, /^\s+at /m);
  }
});

await t.test("a folder needs no configuration", async (t) => {
  const { stdout } = await runCommand("tslit", [folderWith({ "a.txt": passes, "notes.txt": "prose\n" })]);
  t.strictSame(verdictsIn(stdout), { "a.txt": "PASS" });
});

await t.test("--help lists the options", async (t) => {
  const { exitCode, stdout } = await runCommand("tslit", ["--help"]);
  t.equal(exitCode, 0);
  t.match(stdout, /^ {2}-j, --workers, --threads=<n> +How many tests/m);
});
