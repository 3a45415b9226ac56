import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { folderWith, runCommand } from "../helpers/environment.ts";
import { outcomeOf } from "../script/helpers.ts";
import { discoverIn, temporaryFolder } from "./helpers.ts";

const configOf = (body: string) =>
  `import { defineConfig } from "tslit";\nexport default defineConfig(${body});\n`;

t.test("folders add to the suite's settings", async (t) => {
  const root = folderWith({
    "tslit.config.ts": configOf(`({ params }) => ({
      root: "tests", output: "out", suffixes: [".t"], timeout: 3, path: ["bin"], environment: { HOME: undefined },
      substitutions: { "%c++": "g++", "%cc": params.cc!, cc: "mine", "%{flags}": "-O0" },
      folders: { "./gpu/": { features: ["gpu"], substitutions: { "%cc": "nvcc" }, excludes: ["c.t"] } },
    })`),
    "tests/a.t": "RUN: %c++ %cc %ccx cc a.cc cc-1\nREDEFINE: %{flags} = -O2\nRUN: %{flags} %t",
    "tests/gpu/deep/b.t": "REQUIRES: gpu\nRUN: %cc",
    "tests/gpu/c.t": "",
    "other/d.t": "",
  });
  const options = { params: { cc: "clang" } };
  const { names, test, discovery } = await discoverIn(root, ["."], options);
  t.same(names, ["tests :: a.t", "tests :: gpu/deep/b.t"]);
  t.same(outcomeOf(test("a.t")), ["g++ clang %ccx mine a.cc cc-1", `-O2 ${root}/out/Output/a.t.tmp`]);
  t.same(outcomeOf(test("gpu/deep/b.t")), ["nvcc"]);
  t.ok(test("a.t").config.environment.PATH.startsWith(`${root}/bin:`));
  t.notOk("HOME" in test("a.t").config.environment);
  t.equal(discovery?.timeout, 3);
  t.same((await discoverIn(root, ["tests/gpu", "other"], options)).names, ["tests :: gpu/deep/b.t"]);
});

t.test(
  "tools come from the project's own code, which is never stale, and the tree is left alone",
  async (t) => {
    const root = folderWith({
      "tslit.config.ts": `import { greet } from "./source/greet.js";\n${configOf("{ tools: { greet } }")}`,
      "source/greet.ts": `
      import { readFileSync } from "node:fs";
      import punctuation from "punctuation";
      import type { Tool } from "tslit";
      const word: string = readFileSync(new URL("word", import.meta.url), "utf8");
      export const greet: Tool = ({ args, stdout }) => (stdout.write(word + args[0] + punctuation), 0);`,
      "source/word": "hello ",
      "node_modules/punctuation/index.js":
        'module.exports = require("fs").existsSync(__dirname + "/index.js") && "!";',
      "a.test": "RUN: greet you > %t\nRUN: FileCheck %s < %t\nCHECK: hello you!",
    });
    const before = readdirSync(root, { recursive: true });
    const runSuite = () => runCommand("tslit", ["-v", root], { env: { TMPDIR: temporaryFolder } });
    t.match(await runSuite(), { exitCode: 0, stdout: /PASS: .* :: a.test/ });
    t.same(readdirSync(root, { recursive: true }), before);
    writeFileSync(join(root, "source/greet.ts"), "export const greet = (_: unknown) => 1;");
    t.match(await runSuite(), { exitCode: 1, stdout: /FAIL: .* :: a.test/ });
  },
);

t.test("a broken configuration is located, and none of our code is shown", async (t) => {
  const cases: [string, RegExp][] = [
    ["const x: = 1", /^tslit: ROOT\/tslit.config.ts:1:10: fatal: Unexpected "="\n$/],
    ['\nimport "./gone.ts";', /tslit.config.ts:2:8: fatal: Could not resolve ".\/gone.ts"/],
    ['type T = 1;\n\nthrow new Error("no");', /^tslit: ROOT\/tslit.config.ts:3:7: fatal: Error: no\n$/],
    [
      "type T = 1;\n\nthrow new Error(import.meta.url);",
      /^tslit: ROOT\/tslit.config.ts:3:7: fatal: Error: file:/,
    ],
    ["export const name = 1;", /the default export must be an object/],
    [configOf('{ sufixes: [".t"] }'), /sufixes is not a setting; these are: .*suffixes/],
    [configOf('{ folders: { ".": { features: "x" } } }'), /folders\.\.\.features must be a list of strings/],
    [configOf("{ folders: { gone: {} } }"), /there is no folder ROOT\/gone/],
  ];
  for (const [source, stderr] of cases) {
    const root = folderWith({ "tslit.config.ts": source });
    const result = await runCommand("tslit", [root], { env: { TMPDIR: temporaryFolder } });
    t.match(
      { ...result, stderr: result.stderr.replaceAll(root, "ROOT") },
      { exitCode: 2, stderr },
      String(stderr),
    );
  }
});
