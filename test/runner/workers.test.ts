import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import t from "tap";
import { commandPath, folderWith, needsPython } from "../helpers/environment.ts";
import { eventually, hasEnded, suiteWith, tslit } from "./helpers.ts";

const passes = "RUN: true\n";

/** The given test, between two that pass. */
function between(text: string, tools: string) {
  return suiteWith({ "a.test": passes, "b.test": text, "c.test": passes }, tools);
}

for (const [trouble, tool, message] of [
  ["throws", `() => { throw new Error("boom"); }`, "boom"],
  ["overflows its stack", "function deeper() { return deeper() + 1; }", "Maximum call stack"],
  [
    "exhausts memory",
    "() => { for (const all = []; ; ) all.push(new Array(1e5).fill(1)); }",
    "out of memory",
  ],
  ["waits for ever", "() => new Promise(() => {})", /never/],
  ["kills its worker", `() => process.kill(process.pid, "SIGKILL")`, /SIGKILL|status: -9/],
  ["leaves a rejection", `() => { Promise.reject(new Error("stray")); return 1; }`, "stray"],
] as const) {
  await t.test(`a tool that ${trouble} fails its own test, even under not`, async (t) => {
    const suite = between("RUN: not troubled\n", `troubled: ${tool}`);
    const { exitCode, stdout, verdicts } = await tslit(suite, ["-v"], {
      NODE_OPTIONS: "--max-old-space-size=64",
    });
    t.strictSame(verdicts, { "a.test": "PASS", "b.test": "FAIL", "c.test": "PASS" });
    t.match(stdout, message);
    t.equal(exitCode, 1);
  });
}

await t.test(
  "the death of a worker in a tool is a crash of that call, which a test can expect",
  async (t) => {
    const suite = suiteWith(
      {
        "expected.test":
          "RUN: fine\nRUN: not --crash die 2>&1 | FileCheck %s\nRUN: not --crash die\nCHECK: SIGKILL\n",
        "known.test": "XFAIL: *\nRUN: die\n",
        "located.test": "RUN: fine\nRUN: die here\nRUN: fine\n",
        "once.test": "RUN: sh -c 'test -e %t || ! touch %t' || die\n",
      },
      `fine: () => 0, die: () => process.kill(process.pid, "SIGKILL")`,
    );
    const { stdout, verdicts } = await tslit(suite, ["-v"]);
    t.strictSame(verdicts, {
      "expected.test": "PASS",
      "known.test": "XFAIL",
      "located.test": "FAIL",
      "once.test": "FAIL",
    });
    t.match(stdout, "# RUN: at line 2\ndie here\n");
  },
);

await t.test("a timer that a tool leaves behind cannot fail the next test", async (t) => {
  const suite = suiteWith(
    { "a.test": "RUN: careless\n", "b.test": "RUN: sleep 0.5\n" },
    `careless() { setTimeout(() => { throw new Error("late"); }, 200); return 0; }`,
  );
  t.equal((await tslit(suite)).verdicts["b.test"], "PASS");
});

await t.test("a tool that spins times out, and the run goes on", async (t) => {
  const { stdout, verdicts } = await tslit(between("RUN: spin\n", "spin() { for (;;); }"), [
    "-v",
    "--timeout=2",
  ]);
  t.strictSame(verdicts, { "a.test": "PASS", "b.test": "TIMEOUT", "c.test": "PASS" });
  t.match(stdout, "Exit Code: -9\nTimeout: Reached timeout of 2 seconds\n");
});

const family = "sleep 60 & echo $! > child\nsetsid sleep 60 & echo $! > daemon\ntouch started\nwait\n";
const startsFamily = "RUN: cd %S\nRUN: sh family.sh\n";

await t.test("--timeout ends a test's whole process tree", async (t) => {
  const suite = suiteWith({ "a.test": `XFAIL: *\n${startsFamily}`, "family.sh": family });
  const { stdout, verdicts } = await tslit(suite, ["-v", "--timeout=2"]);
  t.strictSame(verdicts, { "a.test": "TIMEOUT" });
  t.match(stdout, "# error: command reached timeout: True");
  t.ok(await eventually(() => hasEnded(suite, "child") && hasEnded(suite, "daemon")));
});

await t.test("Ctrl-C ends the tests, writes the reports and fails the run", async (t) => {
  const suite = suiteWith({
    "a.test": passes,
    "b.test": startsFamily,
    "c.test": passes,
    "family.sh": family,
  });
  const args = [commandPath("tslit"), "-j1", "-o", "results.json", "."];
  const running = execa(process.execPath, args, { cwd: suite, reject: false, input: "", timeout: 60_000 });
  await eventually(() => existsSync(join(suite, "started")));
  running.kill("SIGINT");
  const { exitCode, stdout, stderr } = await running;
  t.equal(exitCode, 130);
  t.match(stderr, "interrupted by user, skipping remaining tests");
  t.match(stdout, "Skipped: 2");
  t.match(JSON.parse(readFileSync(join(suite, "results.json"), "utf8")).tests, [{ code: "PASS" }]);
  t.ok(await eventually(() => hasEnded(suite, "child") && hasEnded(suite, "daemon")));
});

await t.test("--isolate gives each test a fresh worker", async (t) => {
  const suite = suiteWith(
    { "a.test": "RUN: once\n", "b.test": "RUN: once\n" },
    "once: () => (globalThis.calls = (globalThis.calls ?? 0) + 1) - 1",
  );
  t.strictSame((await tslit(suite)).verdicts, { "a.test": "PASS", "b.test": "FAIL" });
  t.strictSame((await tslit(suite, ["--isolate"])).verdicts, { "a.test": "PASS", "b.test": "PASS" });
});

await t.test("no test waits behind a busy worker", async (t) => {
  const suite = suiteWith({
    "a.test": "RUN: sh -c 'until test -e %S/last; do sleep 0.05; done'\n",
    ...Object.fromEntries(Array.from({ length: 20 }, (_, index) => [`b${index}.test`, passes])),
    "c.test": "RUN: echo > %S/last\n",
  });
  t.equal((await tslit(suite, ["-j2", "--timeout=30"])).exitCode, 0);
});

await t.test("a parallelism group limits how many of its tests run at once", needsPython, async (t) => {
  const exclusive = "RUN: mkdir %S/lock\nRUN: sleep 0.2\nRUN: rm -r %S/lock\n";
  const suite = folderWith({
    "lit.cfg.py": `import lit.formats
config.name = "grouped"
config.suffixes = [".test"]
config.test_format = lit.formats.ShTest()
config.parallelism_group = "lock"
lit_config.parallelism_groups["lock"] = 1
`,
    ...Object.fromEntries(["a", "b", "c", "d"].map((name) => [`${name}.test`, exclusive])),
  });
  t.match((await tslit(suite, ["-j3"])).stdout, "Passed: 4 (100.00%)");
});

await t.test("among many tests, each death is blamed on its own test and none is lost", async (t) => {
  const expected = Object.fromEntries(
    Array.from({ length: 1200 }, (_, index) => [`${index}.test`, index % 300 === 7 ? "FAIL" : "PASS"]),
  );
  const files = Object.entries(expected).map(([name, code]) => [
    name,
    code === "FAIL" ? "RUN: die\n" : "RUN: :\n",
  ]);
  const suite = suiteWith(Object.fromEntries(files), `die: () => process.kill(process.pid, "SIGKILL")`);
  const { stdout, verdicts } = await tslit(suite, ["-j2"]);
  t.strictSame(verdicts, expected);
  t.match(stdout, "(1200 of 1200)");
});
