import { readFileSync } from "node:fs";
import { join } from "node:path";
import stringWidth from "string-width";
import t from "tap";
import { commandPath, run } from "../helpers/environment.ts";
import { needsTerminal, shellWords, startInTerminal } from "../helpers/terminal.ts";
import { suiteWith, tslit } from "../runner/helpers.ts";

const long = "with 漢字 and a tail that is long enough to need more than one row of a narrow terminal";
const files = {
  "changed.test": `RUN: cat %S/output.txt | FileCheck %s\nCHECK: title\nCHECK-NEXT: store <i32> ${long}\n`,
  "output.txt": `title\nstore <i64> ${long}\n`,
  "crashed.test": "RUN: crash | FileCheck %s\nCHECK: title\n",
  "skipped.test": "RUN: true\nREQUIRES: moon\n",
};
const suite = suiteWith(files, 'crash(_) { throw new Error("out of cheese"); }');
const command = (...args) =>
  shellWords(process.execPath, commandPath("tslit"), "-j1", "--order=lexical", ...args);
const inTerminal = (line, options = {}) => startInTerminal(line, { cwd: suite, ...options }).ended;

t.test("a wide terminal", needsTerminal, async (t) => {
  const { exitCode, raw, text } = await inTerminal(command("-v", "."), { columns: 200 });
  t.equal(exitCode, 1);
  t.match(text, "changed.test:3: error: input line 2 differs from CHECK-NEXT");
  t.match(text, `2 + store <i64> ${long}\n`);
  t.match(raw, /\x1b\[7m\x1b\[32mi64\x1b/, "the word is marked");
  t.notMatch(text, /possible intended match/);
  t.match(
    text,
    /crashed.test:1: error: the input was empty because crash crashed.*\n.*\n.*\n {2}\| Error: out of cheese/,
  );
  t.match(text, /skipped.test:2: note: .*moon\n {2}REQUIRES: moon/);

  const repeated = await run("sh", ["-c", /^repeat: (.*)/m.exec(text)[1]], { cwd: suite });
  t.match(repeated, { exitCode: 1, stdout: /Testing: 1 tests.*\nFAIL: demo :: changed.test/ });
});

t.test("a narrow terminal with NO_COLOR", needsTerminal, async (t) => {
  const { raw, text } = await inTerminal(command("."), { columns: 38, env: { NO_COLOR: "1" } });
  t.notMatch(raw, /\x1b/);
  t.match(text, /\+ store <i64>.*\n {13}\^\^\^\n/);
  // lit's own lines are as long as they are, and a path cannot be broken in a command.
  const ours = text
    .split("\n")
    .filter((line) => !line.includes(" :: ") && !line.includes(commandPath("tslit")));
  t.same(
    ours.filter((line) => stringWidth(line) > 38),
    [],
  );
});

t.test("a flag forces either display", needsTerminal, async (t) => {
  const piped = await tslit(suite, ["-v", "--filter=changed"]);
  t.match(piped.stdout, "possible intended match");
  t.notMatch(piped.stdout + piped.stderr, "repeat:");
  const { text } = await inTerminal(command("-v", "--filter=changed", "--display=llvm", "."));
  const untimed = (output) => output.replace(/Testing Time.*/, "");
  t.equal(untimed(text), untimed(piped.stdout));
  t.match((await tslit(suite, ["--display=rich"])).stdout, "changed.test:3: error: input line 2 differs");
});

t.test("ts-filecheck explains on a terminal only", needsTerminal, async (t) => {
  const line = shellWords(
    process.execPath,
    commandPath("ts-filecheck"),
    "changed.test",
    "--input-file=output.txt",
  );
  t.match(await inTerminal(line), { exitCode: 1, text: /^changed.test:3: error: input line 2 differs/ });
  t.match(await inTerminal(`${line} 2>&1 | cat`), {
    text: /^changed.test:3:13: error: CHECK-NEXT: expected string/,
  });
});

t.test("a slow update draws its progress, unless the terminal is dumb", needsTerminal, async (t) => {
  const cwd = suiteWith({ "a.test": "RUN: sh -c 'sleep 0.6; echo a' | FileCheck %s\n" });
  const line = shellWords(process.execPath, commandPath("update-checks"), "--check", "a.test");
  const [usual, dumb] = await Promise.all(
    ["xterm", "dumb"].map((TERM) => inTerminal(line, { cwd, env: { TERM } })),
  );
  t.match(usual.raw, "Updating checks");
  t.match(dumb.text, "a.test: out of date");
  t.notMatch(dumb.raw, /\x1b/);
});

t.test("the reports have the explanation", async (t) => {
  const { stdout } = await tslit(suite, ["--reporter=github", "--reporter=html=report.html"]);
  t.match(stdout, /^::error file=changed.test,line=3,.*input line 2 differs/m);
  const page = readFileSync(join(suite, "report.html"), "utf8");
  t.match(page, '{"text":"i64","style":"actual-mark"}');
  t.notMatch(page, "<i64>");
});

t.test("a FileCheck that fails as it should is not blamed", async (t) => {
  const negated = suiteWith({ "a.test": "RUN: echo x | not FileCheck %s && false\nCHECK: y\n" });
  t.match((await tslit(negated, ["--display=rich"])).stdout, /^a.test:1: error: false exited with 1/m);
});
