import { appendFileSync, chmodSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { packagePath } from "../../support/package-path.ts";
import { commandPath, folderWith, run, runCommand } from "../helpers/environment.ts";
import { needsTerminal, shellWords, startInTerminal } from "../helpers/terminal.ts";
import { tslit, verdictsIn } from "../runner/helpers.ts";

const config = `import { word } from "./src/index.ts";
export default {
  name: "demo", root: "tests", suffixes: [".test"], path: ["bin"],
  tools: {
    say: ({ stdout }) => (stdout.write(word()), 0),
    async late({ stdout }) {
      stdout.write((await import(new URL("./src/late.mjs", import.meta.url).href)).default);
      return 0;
    },
  },
};
`;

function project() {
  const cwd = folderWith({
    "tslit.config.ts": config,
    "src/index.ts": 'export { word } from "./word.ts";\n',
    "src/word.ts":
      'export const word = (): string => "one";\nexport function unused(): void {\n  word();\n}\n',
    "src/late.mjs": 'export default "one";\n',
    "bin/cc": "#!/bin/sh\necho one\n",
    "tests/a.test": "RUN: say | FileCheck %s\nCHECK: one\n",
    "tests/b.test": "RUN: cc | FileCheck %s\nCHECK: one\n",
    "tests/c.test": "RUN: late | FileCheck %s\nCHECK: one\n",
  });
  chmodSync(join(cwd, "bin/cc"), 0o755);
  return cwd;
}

function watch(cwd, options = {}) {
  const command = shellWords(
    process.execPath,
    commandPath("tslit"),
    "--watch",
    "-j1",
    "--order=lexical",
    "tests",
  );
  const terminal = startInTerminal(command, { cwd, ...options });
  const edit = (name, from, to) =>
    writeFileSync(join(cwd, name), readFileSync(join(cwd, name), "utf8").replace(from, to));
  const nextRun = () => terminal.readUntil("Watching for changes.");
  const results = async () =>
    Object.entries(verdictsIn(await nextRun()))
      .map(([name, code]) => `${name[0]} ${code}`)
      .join(", ");
  return { terminal, edit, nextRun, results };
}

t.test("--watch runs what a change affects, failures first", needsTerminal, async (t) => {
  const cwd = project();
  const { terminal, edit, nextRun, results } = watch(cwd, { columns: 160 });
  t.teardown(() => terminal.type("\x03"));
  t.equal(await results(), "a PASS, b PASS, c PASS");
  appendFileSync(join(cwd, "tests/a.test"), "CHECK-NOT: two\n");
  t.equal(await results(), "a PASS", "a test");
  edit("bin/cc", "one", "two");
  t.equal(await results(), "b FAIL", "a compiler's binary");
  edit("src/word.ts", "one", "two");
  t.equal(await results(), "b FAIL, a FAIL, c PASS", "an import of an import");
  edit("src/late.mjs", "one", "two");
  t.equal(await results(), "a FAIL, b FAIL, c FAIL", "a module that a tool imports as it runs");
  writeFileSync(join(cwd, "tests/d.test"), "REQUIRES: moon\nRUN: true\n");
  t.equal(await results(), "d UNSUPPORTED", "a new test");
  edit("tslit.config.ts", "name:", "name");
  t.match(await nextRun(), /tslit.config.ts:3:\d+: fatal.*\s+Watching/, "a broken configuration");
  writeFileSync(join(cwd, "watch.log"), "");
  edit("tslit.config.ts", "name", 'features: ["moon"], name:');
  t.match(
    await nextRun(),
    /Changed: tslit.config.ts\n[^]*PASS: demo :: d.test/,
    "a mended one, and not a log",
  );
});

t.test(
  "--watch leaves a run that a change has outdated, in a narrow terminal with NO_COLOR",
  needsTerminal,
  async (t) => {
    const cwd = project();
    rmSync(join(cwd, "tests/c.test"));
    writeFileSync(join(cwd, "bin/cc"), "#!/bin/sh\nsleep 150\n");
    const { terminal, edit, results } = watch(cwd, { columns: 40, env: { NO_COLOR: "1" } });
    await terminal.readUntil("PASS: demo :: a.test");
    edit("bin/cc", "sleep 150", "echo onw");
    t.equal(await results(), "b FAIL");
    terminal.type("\x03");
    const { exitCode, raw, text } = await terminal.ended;
    t.equal(exitCode, 130);
    t.notMatch(raw, /\x1b/);
    t.match(text, "tests/b.test:2: error: input line 1\n  differs from CHECK");
  },
);

t.test("--single-process runs tools in the command's own process, with source-mapped stacks", async (t) => {
  const cwd = project();
  writeFileSync(
    join(cwd, "src/word.ts"),
    "type A = 1;\n\nexport function word(): A {\n  throw new Error(`parent ${process.ppid}`);\n}\n",
  );
  const { stdout, verdicts } = await tslit(cwd, ["--single-process", "-v"]);
  t.same(verdicts, { "a.test": "FAIL", "b.test": "PASS", "c.test": "PASS" });
  t.match(stdout, `Error: parent ${process.pid}\n`);
  t.match(stdout, /at word \(.*src\/word.ts:4:9\)/);
});

t.test("c8 sees what in-process tools ran", async (t) => {
  const c8 = packagePath("node_modules/c8/bin/c8.js");
  const { stdout } = await run(process.execPath, [c8, process.execPath, commandPath("tslit"), "tests"], {
    cwd: project(),
  });
  t.match(stdout, /word.ts .*\| [23]-4 /);
  t.match(stdout, /late.mjs +\| +100 /);
});

t.test("init writes a suite that passes, and overwrites nothing", async (t) => {
  const cwd = folderWith({});
  t.match(await runCommand("tslit", ["init", "farm"], { cwd }), {
    exitCode: 0,
    stdout: /npx tslit farm\/tests/,
  });
  t.match(await tslit(join(cwd, "farm"), ["--strict"]), { exitCode: 0, verdicts: { "first.test": "PASS" } });
  writeFileSync(join(cwd, "farm/tslit.config.ts"), "mine");
  t.match(await runCommand("tslit", ["init", "farm"], { cwd }), { exitCode: 2, stderr: /already exists/ });
  t.equal(readFileSync(join(cwd, "farm/tslit.config.ts"), "utf8"), "mine");
});
