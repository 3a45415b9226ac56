// Bundles the commands, the library and every `*.entry.ts` into one flat `dist/` folder.
import { chmodSync, rmSync } from "node:fs";
import { basename } from "node:path";
import { build, type BuildOptions, type Plugin } from "esbuild";
import { execa } from "execa";
import glob from "fast-glob";
import { mergeChunks } from "./merge-chunks.ts";

// Node starts CommonJS sooner than ES modules, and FileCheck is started once per check in a bash script.
const commonJsCommand = "bin/ts-filecheck.ts";

/** What each process loads in a usual run. The build keeps that in a few files. */
const usualRuns = [
  ["bin/tslit.ts", "lit/discovery/index.ts"],
  ["lit/worker/test-worker.entry.ts", "filecheck/tool.ts"],
  ["bin/ts-opt.ts"],
  ["bin/ts-llc.ts"],
];

const shared: BuildOptions = {
  outdir: "dist",
  bundle: true,
  platform: "node",
  target: "node20",
  packages: "external",
  logLevel: "warning",
};

/** CommonJS output cannot be split, so what it loads on demand is left to the module build. */
const entriesStayOutside: Plugin = {
  name: "entries-stay-outside",
  setup(builder) {
    builder.onResolve({ filter: /\.entry\.ts$/ }, ({ path }) => ({
      path: `./${basename(path, ".entry.ts")}.js`,
      external: true,
    }));
  },
};

function entryPoints(paths: string[]): Record<string, string> {
  return Object.fromEntries(paths.map((path) => [basename(path).replace(/(\.entry)?\.ts$/, ""), path]));
}

const modules = await glob(["index.ts", "bin/*.ts", "{filecheck,lit,compiler}/**/*.entry.ts"], {
  ignore: [commonJsCommand],
});

const moduleBuild: BuildOptions = {
  ...shared,
  entryPoints: entryPoints(modules),
  format: "esm",
  splitting: true,
};
const fewChunks = await mergeChunks(moduleBuild, modules, usualRuns);

rmSync("dist", { recursive: true, force: true });
await Promise.all([
  build({ ...moduleBuild, plugins: [fewChunks] }),
  build({
    ...shared,
    entryPoints: entryPoints(glob.sync(commonJsCommand)),
    format: "cjs",
    plugins: [entriesStayOutside],
    outExtension: { ".js": ".cjs" },
  }),
  // As pip does on installing, since Python may be set not to keep what it compiles. Python itself is optional.
  execa("python3", ["-m", "compileall", "-q", "python"], { reject: false }),
]);
for (const command of await glob("bin/*.ts")) {
  chmodSync(`dist/${basename(command, ".ts")}${command === commonJsCommand ? ".cjs" : ".js"}`, 0o755);
}
