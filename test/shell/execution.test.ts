import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import t from "tap";
import type { ToolCall } from "../../lit/shell/index.ts";
import { folderWith } from "../helpers/environment.ts";
import { basicEnvironment, runLines, runLinesAsBash } from "./run-lines.ts";

const isAlive = (pid: string) =>
  existsSync(`/proc/${pid}`) && !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, "utf8"));

t.test("no size of output blocks a pipeline", async (t) => {
  const noisy = "sh -c 'seq 300000 >&2; seq 300000; seq 300000 >&2'";
  for (const pipeline of [
    `${noisy} | cat | tr 1 2 | cat`,
    `(${noisy}) | (cat; cat)`,
    `${noisy} > f && cat f | cat -n`,
  ]) {
    t.match(await runLines(`${pipeline} | count 300000`), { exitCode: 0 }, pipeline);
  }
});

t.test("an endless writer ends when its reader does", async (t) => {
  for (const run of [runLines, runLinesAsBash]) {
    t.match(await run("yes | head -1", { pipefail: false }), { exitCode: 0, stdout: /^y\n$/ });
    t.match(await run("yes | cat | cat | head -1", { pipefail: false }), { exitCode: 0, stdout: /^y\n$/ });
    t.match(await run("yes | count"), { exitCode: 2 });
  }
  t.match(await runLines("yes | head -1"), { exitCode: -13, hints: [/still writing/] });
  t.match(await runLines("(yes || true) | head -1"), { exitCode: 0 });
  t.match(await runLines("cat /dev/zero | head -c 1 | wc -c", { pipefail: false }), { stdout: "1\n" });
});

t.test("output beyond the limit is dropped with a note", async (t) => {
  const { exitCode, stdout } = await runLines("head -c 40000000 /dev/zero");
  t.equal(exitCode, 0);
  t.ok(stdout.length < 33 << 20 && stdout.endsWith("[output after the first 32 MiB was dropped]\n"));
});

t.test("a signal is told from an exit code", async (t) => {
  t.match(await runLines("sh -c 'kill -ABRT $$'"), { exitCode: -6, stderr: /^$/ });
  t.match(await runLines("sh -c 'exit 134'"), { exitCode: 134 });
  t.match(await runLines("not sh -c 'kill -INT $$'"), { exitCode: 1 });
  t.match(await runLinesAsBash("sh -c 'kill -ABRT $$'"), { exitCode: 134 });
});

t.test("a program that cannot start satisfies no negation", async (t) => {
  const cwd = folderWith({ broken: "#!/no/such/interpreter\n" });
  for (const prefix of ["", "not", "not --crash", "!"]) {
    t.match(await runLines(`chmod +x broken\n${prefix} ./broken || true`, { cwd }), {
      exitCode: 127,
      stderr: /Could not create process/,
    });
  }
  t.match(await runLines("cd absent\ntrue"), { exitCode: 127 });
  t.match(await runLines("not true > absent/file"), {
    exitCode: 1,
    stderr: /absent\/file': No such file or directory/,
  });
  t.match(await runLines("not cat < absent"), { exitCode: 1 });
  t.match(await runLines("printf a\0b"), { exitCode: 127 });
});

t.test("a child gets exactly its environment, and no other descriptor", async (t) => {
  for (const extra of [
    { A: "it's \"\n$x`é\\\x81" },
    { PWD: "/elsewhere", EMPTY: "" },
    { IFS: "x", "a-b": "1" },
    {},
  ]) {
    const env = { ...basicEnvironment, ...extra };
    const { stdout } = await runLines("printenv -0", { env });
    t.strictSame(
      Object.fromEntries(
        stdout
          .split("\0")
          .slice(0, -1)
          .map((entry) => entry.split(/=(.*)/s, 2)),
      ),
      env,
    );
  }
  t.match(await runLines("ls /proc/self/fd | grep -x '[0-9]\\|[1-4][0-9]'"), { stdout: /^0\n1\n2\n3\n$/ });
});

t.test("a process left behind cannot reach a later command's pipe", async (t) => {
  await runLines(
    "echo a | sh -c 'exec 3<&0; (timeout 1 sh -c \"while :; do cat; done\" <&3 >/dev/null 2>&1 &)'",
  );
  for (let round = 0; round < 10; round++)
    t.equal((await runLines("seq 3 | sh -c 'sleep 0.01; cat' | count 3")).exitCode, 0);
});

t.test("descriptors do not leak", async (t) => {
  const script =
    "seq 3 | cat | tr 1 2 > f\n(cat; seq 2) < f 2>&1 | count 5\nnot true < absent || echo a | true";
  await runLines(script);
  const before = readdirSync("/proc/self/fd").length;
  for (let round = 0; round < 30; round++) await runLines(script);
  t.ok(readdirSync("/proc/self/fd").length < before + 10);
});

t.test("aborting kills the whole tree and keeps the output so far", async (t) => {
  const hang = "sh -c 'echo started; setsid sleep 60 & echo $! > pid; wait'";
  const cases = [
    [runLines, hang],
    [runLines, `not --crash ${hang}`],
    [runLinesAsBash, `: ; not ${hang}`],
  ] as const;
  for (const [run, script] of cases) {
    const cwd = folderWith({ pid: "" });
    const controller = new AbortController();
    const running = run(`${script}\necho later`, { cwd, signal: controller.signal });
    let pid = "";
    while (!(pid = readFileSync(join(cwd, "pid"), "utf8").trim())) await sleep(5);
    controller.abort();
    t.match(await running, { exitCode: -9, timedOut: true, stdout: /^started\n$/ }, script);
    for (let tries = 0; tries < 500 && isAlive(pid); tries++) await sleep(10);
    t.notOk(isAlive(pid));
  }
});

t.test("umask ends with the script", async (t) => {
  t.match(await runLines("umask 077\nmkdir d && echo > f\nstat -c %a d f"), { stdout: "700\n600\n" });
  t.notMatch(await runLines("mkdir d && stat -c %a d"), { stdout: "700" });
});

t.test("the settings decide which FileCheck and count run", async (t) => {
  const cwd = folderWith({ "bin/count": "#!/bin/sh\necho theirs\n" });
  const env = { PATH: `${cwd}/bin:${basicEnvironment.PATH}` };
  await runLines("chmod +x bin/count", { cwd });
  for (const [run, prefix] of [
    [runLines, ""],
    [runLinesAsBash, ""],
    [runLinesAsBash, ": ; "],
  ] as const) {
    const output = async (command: string, tools = {}) =>
      (await run(prefix + command, { cwd, env, tools })).stdout;
    t.equal(await output("count 0"), "");
    t.equal(await output("bin/count 0"), "theirs\n");
    t.equal(await output("count 0", { externalUtilities: true }), "theirs\n");
    const aliases = { "/llvm/not": "not", "/llvm/count": "count" };
    t.equal(await output("/llvm/not /llvm/count 1 && echo ours", { aliases }), "ours\n");
  }
});

t.test("each tool call is reported with its line and its input", async (t) => {
  const calls: ToolCall[] = [];
  await runLines("true\nseq 2 | not count 1", { onToolCall: (call) => calls.push(call) });
  t.match(calls, [
    {
      name: "count",
      args: ["1"],
      exitCode: 1,
      line: { label: "RUN: at line 2" },
      input: Buffer.from("1\n2\n"),
    },
  ]);
});

t.test("a malformed line stops the script before anything runs", async (t) => {
  const result = await runLines("echo a > f\necho 'open");
  t.equal(result.transcript.stdout, "# shell parser error on RUN: at line 2: echo 'open\n");
  t.notOk(existsSync(join(result.cwd, "f")));
});

t.test("a failure after $(...) says that nothing was substituted", async (t) => {
  t.match(await runLines('echo "$(echo a)" | grep -x a'), { exitCode: 1, hints: [/plain text/] });
});

t.test("long runs of exports, assignments and negations are no trouble", async (t) => {
  const names = Array.from({ length: 20_000 }, (_, index) => `V${index}=1`);
  const exports = names.map((name) => `export ${name}`).join("\n");
  const last = `(export V0=2) && ${"not ".repeat(50_000)} env ${names.join("x ").slice(5)} env`;
  const { exitCode, stdout } = await runLines(`${exports}\n${last}`);
  t.equal(exitCode, 0);
  t.match(stdout, "\nV0=1\nV1=1x\n");
});
