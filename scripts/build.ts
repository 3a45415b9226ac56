// Bundles the commands, the library and every `*.entry.ts` into one flat `dist/` folder.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { build, type BuildOptions, type OutputFile, type Plugin } from "esbuild";
import { execa } from "execa";
import glob from "fast-glob";
import manifest from "../package.json" with { type: "json" };
import { writeBytecode } from "./build/bytecode.ts";
import { asCommonJsModule, asCommonJsProgram } from "./build/commonjs.ts";
import { mergeChunks } from "./build/merge-chunks.ts";
import { licenceNotices } from "./build/notices.ts";

/** What each process loads in a usual run. The build keeps that in a few files. */
const usualRuns = [
  ["bin/tslit.ts"],
  ["lit/worker/test-worker.entry.ts", "filecheck/tool.ts"],
  ["bin/ts-filecheck.ts"],
  ["bin/ts-opt.ts"],
  ["bin/ts-llc.ts"],
];

const browserScript = "lit/report/html/report-page.entry.ts";

const shared: BuildOptions = { outdir: "dist", bundle: true, target: "node20", logLevel: "warning" };

function entryPoints(paths: string[]): Record<string, string> {
  return Object.fromEntries(paths.map((path) => [basename(path).replace(/(\.entry)?\.ts$/, ""), path]));
}

const loaderStaysOutside: Plugin = {
  name: "loader-stays-outside",
  setup(builder) {
    builder.onResolve({ filter: /\/support\/loader\.ts$/ }, () => ({ path: "./loader.js", external: true }));
  },
};

const entries = await glob(["index.ts", "bin/*.ts", "{filecheck,lit,compiler}/**/*.entry.ts"], {
  ignore: [browserScript],
});

async function bundleForNode(): Promise<OutputFile[]> {
  const options: BuildOptions = {
    ...shared,
    entryPoints: entryPoints(entries),
    platform: "node",
    // Any other package is bundled, as one that has only an ES module must be.
    external: Object.keys(manifest.dependencies),
    format: "esm",
    splitting: true,
    plugins: [loaderStaysOutside],
  };
  const plugins = [loaderStaysOutside, await mergeChunks(options, entries, usualRuns)];
  const { outputFiles, metafile } = await build({ ...options, plugins, write: false, metafile: true });
  writeFileSync("dist/NOTICES.txt", licenceNotices(metafile));
  return outputFiles;
}

/** Gives the file that the loader will read. */
function writeAsCommonJs({ path, text }: OutputFile): string {
  const isProgram = basename(path, ".js") in entryPoints(entries) && !/^export \{/m.test(text);
  if (!isProgram) {
    writeFileSync(path, asCommonJsModule(text));
    return path;
  }
  const program = path.replace(/\.js$/, ".program.js");
  writeFileSync(program, asCommonJsProgram(text));
  const starter = `#!/usr/bin/env node\nrequire("./loader.js").run("./${basename(program)}");\n`;
  writeFileSync(path, starter, { mode: 0o755 });
  return program;
}

rmSync("dist", { recursive: true, force: true });
mkdirSync("dist");
writeFileSync("dist/package.json", `{ "type": "commonjs" }\n`);
const [chunks] = await Promise.all([
  bundleForNode(),
  build({
    ...shared,
    entryPoints: ["support/loader.ts"],
    platform: "node",
    format: "cjs",
    define: { "import.meta.filename": "__filename", "import.meta.dirname": "__dirname" },
  }),
  build({ ...shared, entryPoints: entryPoints([browserScript]), format: "esm" }),
  // As pip does on installing, since Python may be set not to keep what it compiles. Python itself is optional.
  execa("python3", ["-m", "compileall", "-q", "python"], { reject: false }),
]);
writeBytecode(
  "dist",
  chunks.map((chunk) => basename(writeAsCommonJs(chunk))),
);
