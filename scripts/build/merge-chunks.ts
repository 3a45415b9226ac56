// esbuild makes a chunk for each set of entry points that share code, and every `import()` is an entry point.
// That cuts what a command always needs into dozens of files, and Node takes a millisecond to load each.
import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { build, type BuildOptions, type Metafile, type Plugin } from "esbuild";

type Inputs = Metafile["inputs"];

function importsOf(inputs: Inputs, module: string, kind: "import-statement" | "dynamic-import"): string[] {
  return inputs[module].imports
    .filter((each) => each.kind === kind && !each.external)
    .map(({ path }) => path);
}

/** The modules that load with these, where each brings its imports and its companions. */
function loadedWith(
  inputs: Inputs,
  roots: readonly string[],
  companions?: Map<string, string[]>,
): Set<string> {
  const loaded = new Set(roots);
  for (const module of loaded) {
    const brought = [...importsOf(inputs, module, "import-statement"), ...(companions?.get(module) ?? [])];
    for (const other of brought) loaded.add(other);
  }
  return loaded;
}

/** For each module of a usual run, all those that exactly the same runs load. */
function findCompanions(
  inputs: Inputs,
  usualRuns: readonly string[][],
  entries: string[],
): Map<string, string[]> {
  const loadedByRun = usualRuns.map((roots) => loadedWith(inputs, roots));
  const groups = new Map<string, string[]>();
  const companions = new Map<string, string[]>();
  for (const module of loadedWith(inputs, usualRuns.flat())) {
    // Loading an entry may start a program.
    if (entries.includes(module)) continue;
    const runs = loadedByRun.map((loaded) => loaded.has(module)).join();
    const group = groups.get(runs) ?? [];
    group.push(module);
    groups.set(runs, group);
    companions.set(module, group);
  }
  return companions;
}

/**
 * Makes an entry point that needs one module of a group import the whole group, which so becomes one chunk.
 * A usual run is given as its entry, and the modules that it goes on to import on demand.
 */
export async function mergeChunks(
  options: BuildOptions,
  entries: string[],
  usualRuns: readonly string[][],
): Promise<Plugin> {
  const { inputs } = (await build({ ...options, write: false, metafile: true })).metafile;
  const companions = findCompanions(inputs, usualRuns, entries);
  const onDemand = Object.keys(inputs).flatMap((module) => importsOf(inputs, module, "dynamic-import"));
  const entryPoints = new Map([...entries, ...onDemand].map((module) => [resolve(module), module]));
  return {
    name: "merge-chunks",
    setup(builder) {
      builder.onLoad({ filter: /\.ts$/ }, async ({ path }) => {
        const module = entryPoints.get(path);
        if (module === undefined) return undefined;
        const imports = [...loadedWith(inputs, [module], companions)]
          .filter((other) => other !== module && other.endsWith(".ts") && companions.has(other))
          .map((other) => `import ${JSON.stringify(resolve(other))};`);
        return { contents: [await readFile(path, "utf8"), ...imports].join("\n"), loader: "ts" };
      });
    },
  };
}
