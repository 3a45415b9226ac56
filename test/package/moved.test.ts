import { cpSync, readdirSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { packagePath } from "../../support/package-path.ts";
import { folderWith, run } from "../helpers/environment.ts";

const project = folderWith({
  "good/a.test": "RUN: echo kettle | FileCheck %s\nCHECK: kettle\n",
  "bad/tslit.config.ts": `export default () => {\n  throw new Error("no");\n};\n`,
});
const dist = join(project, `it's "é" #1/dist`);
cpSync(packagePath("dist"), dist, { recursive: true });
symlinkSync(packagePath("node_modules"), join(project, "node_modules"));
const tslit = (path) => run(process.execPath, [join(dist, "tslit.js"), path], { cwd: project });

await t.test("away from where it was built, our frames are still told from the user's", async (t) => {
  t.match((await tslit("bad")).stderr, /^tslit: \S+tslit.config.ts:2:\d+: fatal: Error: no\n$/);
});

await t.test("it runs when the only bytecode is another Node's", async (t) => {
  const [own] = readdirSync(join(dist, "bytecode"));
  renameSync(join(dist, "bytecode", own), join(dist, "bytecode/v20.0.0"));
  t.match(await tslit("good"), { exitCode: 0, stdout: /PASS/ });
});
