import { cpSync, existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import t from "tap";
import { packagePath } from "../../support/package-path.ts";
import { folderWith, needs, run } from "../helpers/environment.ts";

// Installing reaches the registry and builds twice, which is too slow for every local run.
const needsCi = needs("CI=true, since it installs from the registry", process.env.CI === "true");

const project = {
  "package.json": '{ "private": true, "type": "module" }',
  "tests/plain.txt": "RUN: echo kettle | FileCheck %s\nCHECK: kettle\n",
  "tests/compiler.ll": `; RUN: opt -S -passes=rel-lookup-table-converter %s | FileCheck %s
; CHECK: @count = global i32 16
@count = global i32 u0x10
`,
  "library.ts": `import { fileCheckTool, runTool, type ToolRun } from "tslit";
const { exitCode }: ToolRun = await runTool(fileCheckTool, ["tests/plain.txt"], { stdin: "teapot" });
console.log(exitCode);
`,
};

/** A repository with the working tree's files, so that packing never rebuilds the `dist` under test. */
async function snapshot() {
  const folder = folderWith({});
  const { stdout } = await execa({ cwd: packagePath(""), lines: true })`git ls-files -co --exclude-standard`;
  for (const file of stdout.filter((name) => existsSync(packagePath(name))))
    cpSync(packagePath(file), join(folder, file));
  const git = execa({ cwd: folder });
  await git`git init -q`;
  await git`git add -A`;
  await git`git -c user.name=test -c user.email=test@example.invalid commit -q -m snapshot`;
  return folder;
}

async function packed(repository) {
  await execa({ cwd: repository })`npm ci`;
  const { stdout } = await execa({ cwd: repository, lines: true })`npm pack --ignore-scripts`;
  return join(repository, stdout.at(-1));
}

const sources = { "npm pack": packed, "a git URL": (repository) => `git+file://${repository}` };

for (const [name, specifier] of Object.entries(sources)) {
  t.test(`installed from ${name}`, needsCi, async (t) => {
    const cwd = folderWith(project);
    await execa({ cwd })`npm install ${await specifier(await snapshot())} @types/node@20`;

    const onlyNode = folderWith({});
    symlinkSync(process.execPath, join(onlyNode, "node"));
    const suite = await run(join(cwd, "node_modules/.bin/tslit"), ["tests"], {
      cwd,
      env: { PATH: onlyNode },
    });
    t.match(suite, { exitCode: 0, stdout: /Passed: 2 / });

    const tool = (bin) => packagePath(`node_modules/.bin/${bin}`);
    const flags = ["--noEmit", "--strict", "--module", "nodenext", "--types", "node"];
    t.match(await run(tool("tsc"), [...flags, "library.ts"], { cwd }), { exitCode: 0, stdout: /^$/ });
    t.match(await run(tool("tsx"), ["library.ts"], { cwd }), { exitCode: 0, stdout: /^1\n$/ });
  });
}
