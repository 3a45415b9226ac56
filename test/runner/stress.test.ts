import { existsSync, mkdirSync, readFileSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import t from "tap";
import { shellConfig } from "../dropin/compare.ts";
import { commandPath, folderWith, needsPython, run, runCommand } from "../helpers/environment.ts";
import { eventually, hasEnded, suiteWith, tslit, verdictsIn } from "./helpers.ts";

const passes = "RUN: true\n";
const neverEnds = `RUN: cd %S && sh -c 'echo $$ > pid; touch started; exec sleep 100'\n`;

/** Starts a run, and waits until something in it has made the file "started". */
async function started(cwd: string, ...args: string[]) {
  const options = { cwd, reject: false, input: "", timeout: 60_000 };
  const running = execa(
    process.execPath,
    [commandPath("tslit"), "-j1", "-o", "report.json", ".", ...args],
    options,
  );
  await eventually(() => existsSync(join(cwd, "started")));
  return { running };
}

/** Runs a shell's command line, in which `tslit` is ours. */
function inShell(cwd: string, line: string) {
  const script = `node=$0 command=$1; tslit() { "$node" "$command" -j1 "$@"; }; ${line}`;
  return run("sh", ["-c", script, process.execPath, commandPath("tslit")], { cwd });
}

await t.test("what a passing test leaves running ends with the run", async (t) => {
  const suite = suiteWith({
    "a.test": "RUN: cd %S && sh leave.sh\n",
    "leave.sh":
      "exec >/dev/null 2>&1\nenv -i sleep 100 & echo $! > child\nsetsid sh -c 'echo $$ > daemon; exec sleep 100' &\n" +
      "until [ -s daemon ]; do sleep 0.01; done\n",
  });
  t.strictSame((await tslit(suite)).verdicts, { "a.test": "PASS" });
  t.ok(await eventually(() => hasEnded(suite, "child") && hasEnded(suite, "daemon")));
});

await t.test("when tslit is killed outright, its tests end too", async (t) => {
  const suite = suiteWith({ "a.test": neverEnds });
  const { running } = await started(suite);
  running.kill("SIGKILL");
  t.ok(await eventually(() => hasEnded(suite, "pid")));
});

await t.test("a configuration that never ends goes with tslit", needsPython, async (t) => {
  const stuck = `import time\nwith open("pid", "w") as file: file.write(str(os.getpid()))\nopen("started", "w")\ntime.sleep(100)`;
  const suite = folderWith({ "lit.cfg": stuck });
  const { running } = await started(suite);
  running.kill("SIGTERM");
  t.ok(await eventually(() => hasEnded(suite, "pid")));
});

await t.test("so does a program that a configuration is waiting for", needsPython, async (t) => {
  const suite = folderWith({
    "lit.cfg": `os.system("sh -c 'echo $$ > pid; touch started; exec sleep 100'")`,
  });
  const { running } = await started(suite);
  running.kill("SIGTERM");
  t.ok(await eventually(() => hasEnded(suite, "pid")));
});

await t.test("a second Ctrl-C ends a reporter that is stuck, and costs no other report", async (t) => {
  const stuck = `{ onRunEnd: () => new Promise((done) => { writeFileSync("stuck", ""); setTimeout(done, 1e5); }) }`;
  const suite = folderWith({
    "tslit.config.ts": `import { writeFileSync } from "node:fs";\nexport default { suffixes: [".test"], reporters: [${stuck}] };`,
    "a.test": neverEnds,
  });
  const { running } = await started(suite);
  running.kill("SIGINT");
  await eventually(() => existsSync(join(suite, "stuck")));
  running.kill("SIGINT");
  t.equal((await running).exitCode, 130);
  t.match(JSON.parse(readFileSync(join(suite, "report.json"), "utf8")).tests, [{ code: "SKIPPED" }]);
  t.ok(await eventually(() => hasEnded(suite, "pid")));
});

await t.test("a killed program or worker fails its own test, and the log says how", async (t) => {
  const suite = suiteWith({
    "program.test": "RUN: not sh -c 'kill -KILL $$'\n",
    // Under a negation, the worker is the program's parent.
    "worker.test": "XFAIL: *\nRUN: not sh -c 'echo $$ > %S/pid; kill -KILL $PPID; exec sleep 100'\n",
    "z.test": passes,
  });
  const { stdout, stderr, verdicts } = await tslit(suite, ["-v"]);
  t.strictSame(verdicts, { "program.test": "FAIL", "worker.test": "FAIL", "z.test": "PASS" });
  t.match(stderr, "hint: The command crashed (Killed)");
  t.match(stdout, "the worker process that ran this test was killed by SIGKILL");
  t.ok(await eventually(() => hasEnded(suite, "pid")));
});

await t.test("a Python that is killed in a configuration ends the run", needsPython, async (t) => {
  const suite = folderWith({
    "lit.cfg": shellConfig("demo"),
    "a.test": passes,
    "sub/lit.local.cfg": "os.kill(os.getpid(), 9)",
  });
  t.match(await tslit(suite), { exitCode: 2, stderr: /lit\.local\.cfg: fatal: Python ended with SIGKILL/ });
});

await t.test("a test that prints without end times out with a log of bounded size", async (t) => {
  const { stdout, verdicts } = await tslit(suiteWith({ "a.test": "RUN: yes\n" }), ["-v", "--timeout=1"]);
  t.strictSame(verdicts, { "a.test": "TIMEOUT" });
  t.ok(stdout.length < 2e6);
});

await t.test("output that cannot be written is named, and is never a success", async (t) => {
  const suite = suiteWith({
    "a.test": "RUN: echo a > /dev/full\n",
    "b.test": "RUN: echo b | cat > /dev/full\n",
  });
  const { exitCode, stderr } = await inShell(suite, "tslit -o report.json . > /dev/full");
  t.strictSame([exitCode, stderr], [2, "error: standard output: No space left on device\n"]);
  const failure = { code: "FAIL", output: /No space left on device/ };
  t.match(JSON.parse(readFileSync(join(suite, "report.json"), "utf8")).tests, [failure, failure]);
});

await t.test("a full temporary folder ends the run, and blames no test", async (t) => {
  const suite = suiteWith({ "a.test": "RUN: seq 50000\n", "report.json": "earlier" });
  const { exitCode, stdout, stderr } = await inShell(suite, "ulimit -f 128; tslit -o report.json .");
  t.strictSame([exitCode, verdictsIn(stdout)], [2, {}]);
  t.match(stderr, /^error: cannot write to the temporary folder .*: File too large/);
  t.equal(readFileSync(join(suite, "report.json"), "utf8"), "earlier");
});

await t.test("when the reader of the output has gone, the run ends with its tests", async (t) => {
  const waits = "RUN: cd %S && sh -c 'until [ -e started -a -e closed ]; do sleep 0.02; done'\n";
  const suite = suiteWith({ "a.test": waits, "b.test": neverEnds });
  const line = "(tslit -j2 .; echo $? >&2) | (read -r first; exec <&-; touch closed)";
  t.equal((await inShell(suite, line)).stderr, "141\n");
  t.ok(await eventually(() => hasEnded(suite, "pid")));
});

await t.test("in a read-only tree, only a test that needs %t cannot run", needsPython, async (t) => {
  const suite = folderWith({
    "lit.cfg": shellConfig("demo"),
    "reads.test": passes,
    "writes.test": "RUN: not mkdir %t\n",
  });
  const unprivileged = process.getuid?.() === 0 ? "setpriv --bounding-set=-dac_override" : "";
  const line = `chmod 555 .; ${unprivileged} "$node" "$command" -j1 -v .; chmod 755 .`;
  const { stdout, stderr } = await inShell(suite, line);
  t.strictSame(verdictsIn(stdout), { "reads.test": "PASS", "writes.test": "UNRESOLVED" });
  t.match(stdout, "/Output: Permission denied");
  t.match(stderr, "Could not save test time");
});

await t.test("two runs of one test take turns with its %t", async (t) => {
  const suite = suiteWith({ "a.test": "RUN: mkdir %t && sleep 0.7 && rm -r %t\n" });
  const runs = await Promise.all([tslit(suite), tslit(suite)]);
  for (const { verdicts } of runs) t.strictSame(verdicts, { "a.test": "PASS" });
});

await t.test("a test in a wide encoding is never passed over", async (t) => {
  const wide = (text: string) => Buffer.from(text, "utf16le");
  const suite = folderWith({
    "big-endian": wide(`\ufeff; ${passes}`).swap16(),
    late: wide(`\ufeff${"comment\n".repeat(10_000)}${passes}`),
    "notes.txt": wide("\ufeffno directive"),
    unmarked: wide(`; ${passes}`),
    windows: "\ufeffRUN: echo a | \\\r\nRUN: FileCheck %s\r\nCHECK: a",
  });
  const { stdout, verdicts } = await tslit(suite, ["-v"]);
  t.strictSame(verdicts, {
    "big-endian": "UNRESOLVED",
    late: "UNRESOLVED",
    unmarked: "UNRESOLVED",
    windows: "PASS",
  });
  t.match(stdout, "save it as UTF-8, not UTF-16");
});

for (const [name, text, options] of [
  ["tslit.config.ts", `export default {\n  suffixes: [".test"],\n};`, {}],
  ["lit.cfg", shellConfig("demo"), needsPython],
] as const) {
  await t.test(`${name} can be saved as Windows does, and UTF-16 is named`, options, async (t) => {
    const saved = `\ufeff${text.trim().replaceAll("\n", "\r\n")}`;
    const runWith = (content: Buffer) => tslit(folderWith({ [name]: content, "a.test": passes }));
    t.strictSame((await runWith(Buffer.from(saved))).verdicts, { "a.test": "PASS" });
    t.match(await runWith(Buffer.from(saved, "utf16le")), {
      exitCode: 2,
      stderr: `${name}: fatal: save this file as UTF-8, not UTF-16`,
    });
  });
}

await t.test("odd paths and loops of links", needsPython, async (t) => {
  const root = folderWith({
    "it's é 世/lit.cfg": shellConfig("demo"),
    "it's é 世/a b.test": `RUN: cat "%s" > "%t" && FileCheck "%s" < "%t"\nCHECK: cat\n`,
  });
  const suite = join(root, readdirSync(root)[0]);
  symlinkSync(".", join(suite, "again"));
  symlinkSync("loop.test", join(suite, "loop.test"));
  const { stdout, verdicts } = await tslit(suite, ["-v"]);
  t.strictSame(verdicts, { "a b.test": "PASS", "loop.test": "UNRESOLVED" });
  t.match(stdout, "Too many levels of symbolic links");
});

await t.test("bash finds our tools from a folder with a colon and a quote in its name", async (t) => {
  const suite = folderWith({
    "tslit.config.ts": `export default { shell: "bash" };`,
    "it's 12:30/a.test": `RUN: for word in a; do echo $word; done | not count 2\nRUN: echo $? | count 1\n`,
  });
  t.strictSame((await tslit(suite)).verdicts, { "it's 12:30/a.test": "PASS" });
});

await t.test("a name that is not UTF-8 is pointed out", async (t) => {
  const suite = folderWith({ "a.test": passes });
  writeFileSync(Buffer.from(`${suite}/caf\xe9.test`, "latin1"), passes);
  mkdirSync(Buffer.from(`${suite}/d\xe9j\xe0`, "latin1"));
  const { exitCode, stderr } = await tslit(suite);
  t.equal(exitCode, 2);
  t.match(stderr, "warning: cannot open this file: its name is not UTF-8");
  t.match(stderr, "error: cannot search this folder for tests: its name is not UTF-8");
});

await t.test("a report has standard output to itself", needsPython, async (t) => {
  const format = `class Loud(lit.formats.FileBasedTest):
    def execute(self, test, lit_config):
        print("from a format")
        os.system("echo from a child")
        return lit.Test.PASS, ""
config.test_format = Loud()`;
  const cwd = folderWith({
    "python/lit.cfg": shellConfig("python", format),
    "python/a.test": "",
    "typed/tslit.config.ts": `console.log("from a configuration");\nexport default {};`,
    "typed/a.test": passes,
  });
  const { stdout, stderr } = await runCommand("tslit", ["-j1", "--reporter=json", "python", "typed"], {
    cwd,
  });
  t.match(JSON.parse(stdout).tests, [{ code: "PASS" }, { code: "PASS" }]);
  t.match(stderr, "from a configuration\nfrom a format\nfrom a child\n");
});

await t.test("a command waits for input from a pipe that does not block", needsPython, async (t) => {
  const cwd = folderWith({ checks: "CHECK: late\n" });
  const unblocking = "import os, sys; os.set_blocking(0, False); os.execv(sys.argv[1], sys.argv[1:])";
  const line = `(sleep 1; echo late) | python3 -c '${unblocking}' "$0" "$1" checks`;
  const result = await run("sh", ["-c", line, process.execPath, commandPath("ts-filecheck")], { cwd });
  t.strictSame([result.exitCode, result.stderr], [0, ""]);
});

for (const shell of ["internal", "bash"]) {
  await t.test(`what the ${shell} shell would act on in a path stays text`, async (t) => {
    const quoted = `RUN: echo %s "%s" '%s' > %t\nRUN: FileCheck "%s" < '%t'\nCHECK: [[ONE:.*\\.test]] [[ONE]] [[ONE]]\n`;
    const suite = folderWith({
      "tslit.config.ts": `export default { suffixes: [".test"], shell: "${shell}" };`,
      // Were the quotes of the two paths to pair up, this would be a lone echo.
      "O'Brien/fails.test": "RUN: echo %s | FileCheck %s\nCHECK: absent\n",
      "a'b\"c $d `e` R&D; (f) <g|h>/quoted.test": quoted,
      "(a).test": "RUN: echo %{s:basename} | FileCheck %s --match-full-lines\nCHECK: (a).test\n",
    });
    const { verdicts, stderr } = await tslit(suite);
    t.strictSame(Object.values(verdicts), ["PASS", "FAIL", "PASS"]);
    t.notMatch(stderr, "warning");
  });
}

await t.test("a path stays text within bash's substitutions", async (t) => {
  const suite = folderWith({
    "tslit.config.ts": `export default { suffixes: [".test"], shell: "bash" };`,
    "O'Brien (R&D)/a.test":
      'RUN: echo "$( (ls %s) )" "$(ls "%s")" `ls %s` %s | FileCheck %s\nCHECK: [[ONE:.*\\.test]] [[ONE]] [[ONE]] [[ONE]]\n',
    "O'Brien/b.test": "RUN: echo $(true) %s | FileCheck %s\nCHECK: absent\n",
  });
  t.strictSame(Object.values((await tslit(suite)).verdicts), ["PASS", "FAIL"]);
});

await t.test("two runs take turns with a %t that has spaces", async (t) => {
  const suite = suiteWith({ "a b/a.test": "RUN: mkdir %t && sleep 0.5 && rmdir %t\n" });
  const runs = await Promise.all([tslit(suite), tslit(suite)]);
  t.match(runs, [{ exitCode: 0 }, { exitCode: 0 }]);
});

await t.test("a configuration that cannot be compiled for want of space is not blamed", async (t) => {
  const { exitCode, stderr } = await inShell(suiteWith({ "a.test": passes }), "ulimit -f 0; tslit .");
  t.equal(exitCode, 2);
  t.match(stderr, /cannot write to the temporary folder .*: File too large[^\n]*\n$/);
});

await t.test("--watch passes over loops of links, and takes its run along when it is killed", async (t) => {
  const suite = suiteWith({ "a.test": neverEnds });
  symlinkSync(".", join(suite, "again"));
  symlinkSync("loop", join(suite, "loop"));
  const { running } = await started(suite, "--watch");
  running.kill("SIGKILL");
  t.ok(await eventually(() => hasEnded(suite, "pid")));
  t.notMatch((await running).stderr, "cannot watch");
});
