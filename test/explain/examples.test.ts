import { cpSync, mkdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { packagePath } from "../../support/package-path.ts";
import { folderWith, run } from "../helpers/environment.ts";

const commands = {
  tap: ["tap.mjs"],
  "node:test": ["--test", "node-test.mjs"],
  Vitest: [packagePath("node_modules/vitest/vitest.mjs"), "run"],
};

function project() {
  const cwd = folderWith({ "package.json": "{}" });
  cpSync(packagePath("examples/assertions"), cwd, { recursive: true });
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(packagePath(""), join(cwd, "node_modules/tslit"));
  for (const name of ["tap", "vitest"])
    symlinkSync(realpathSync(packagePath(`node_modules/${name}`)), join(cwd, "node_modules", name));
  return cwd;
}

for (const [name, args] of Object.entries(commands)) {
  t.test(`the example for ${name}`, async (t) => {
    const cwd = project();
    // The variables of the runner that runs this file would make the example report to it.
    const options = { cwd, extendEnv: false, env: { PATH: process.env.PATH } };
    t.match(await run(process.execPath, args, options), { exitCode: 0 });

    const compiler = join(cwd, "compile.mjs");
    writeFileSync(compiler, readFileSync(compiler, "utf8").replace("r3, r1, r2", "r3, r1, r1"));
    const { exitCode, stdout, stderr } = await run(process.execPath, args, options);
    t.equal(exitCode, 1);
    t.match(stdout + stderr, /expected string not\s+found in input/);
  });
}
