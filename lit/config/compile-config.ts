import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, utimesSync } from "node:fs";
import { isBuiltin } from "node:module";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { BuildFailure, Plugin, PluginBuild } from "esbuild";
import { writeFileAtomically } from "../../support/atomic-write.ts";
import { isUtf16 } from "../../support/bytes.ts";
import { makeFolder } from "../../support/make-folder.ts";
import { packagePath } from "../../support/package-path.ts";
import { describeSystemError } from "../../support/system-error.ts";
import { temporaryFolderError } from "../run/run-error.ts";
import { withSources } from "./compiled-sources.ts";
import { privateFolder } from "./private-folder.ts";
import type { Session } from "./session.ts";

const libraryUrl = pathToFileURL(packagePath("dist/index.js")).href;
const needsCompiling = /\.(?:[cm]?ts|tsx|json)$/;
const unusedLifetimeMs = 24 * 60 * 60 * 1000;

/** Turns a configuration and the TypeScript that it imports into one module outside the user's tree. */
export async function compileConfig(path: string, session: Session): Promise<string> {
  const folder = join(privateFolder(session), "config");
  const moduleFor = (content: string): string =>
    join(
      folder,
      `${createHash("sha256")
        .update(`${path}\0${libraryUrl}\0${nameForCoverage(session)}\0${content}`)
        .digest("hex")}.mjs`,
    );

  // Loading esbuild takes longer than a small run. Only a file that imports nothing of the user's can skip it.
  const reusable = moduleFor(readFileSync(path, "utf8"));
  if (existsSync(reusable)) {
    utimesSync(reusable, new Date(), new Date());
    return reusable;
  }

  makeFolder(folder);
  removeUnused(folder);
  const { code, importsUserCode } = await bundle(path, folder, session);
  const compiled = importsUserCode ? moduleFor(code) : reusable;
  try {
    writeFileAtomically(compiled, code);
  } catch (error) {
    session.fail(temporaryFolderError(describeSystemError(error)).message, path);
  }
  return compiled;
}

/** c8 drops a script from outside the project before it reads the source map, so the script claims to be inside. */
function nameForCoverage({ options: { env, cwd } }: Session): string {
  return env.NODE_V8_COVERAGE ? `//# sourceURL=${pathToFileURL(join(cwd, "tslit-tools.js")).href}\n` : "";
}

function removeUnused(folder: string): void {
  for (const name of readdirSync(folder)) {
    const lastUse = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Date.now() - lastUse > unusedLifetimeMs) rmSync(join(folder, name), { force: true });
  }
}

async function bundle(
  path: string,
  outdir: string,
  session: Session,
): Promise<{ code: string; importsUserCode: boolean }> {
  const { build } = await import("esbuild");
  let importsUserCode = false;
  const inPlace: Plugin = {
    name: "in-place",
    setup(bundler) {
      resolveInPlace(bundler, () => (importsUserCode = true));
      keepOwnLocations(bundler);
    },
  };
  const requireShim = `const require = (await import("node:module")).createRequire(${JSON.stringify(path)});`;
  try {
    const { outputFiles, metafile } = await build({
      entryPoints: [path],
      absWorkingDir: dirname(path),
      outdir,
      write: false,
      metafile: true,
      bundle: true,
      format: "esm",
      platform: "node",
      target: `node${process.versions.node}`,
      conditions: [],
      keepNames: true,
      // Code that is left out would count as covered.
      treeShaking: false,
      sourcemap: "inline",
      sourcesContent: false,
      banner: { js: requireShim },
      logLevel: "silent",
      plugins: [inPlace],
    });
    const sources = Object.keys(metafile.inputs).map((input) => resolve(dirname(path), input));
    return { code: withSources(outputFiles[0].text + nameForCoverage(session), sources), importsUserCode };
  } catch (error) {
    const [first] = (error as Partial<BuildFailure>).errors ?? [];
    if (!first) throw error;
    const { location, text } = first;
    if (isUtf16(readFileSync(path, "latin1")))
      return session.fail("save this file as UTF-8, not UTF-16", path);
    const place =
      location && `${resolve(dirname(path), location.file)}:${location.line}:${location.column + 1}`;
    return session.fail(text, place ?? path);
  }
}

/** JavaScript stays where it is, for Node to load. `tslit` is the running copy, whatever the project has installed. */
function resolveInPlace(bundler: PluginBuild, onUserImport: () => void): void {
  const ownRequest = Symbol("resolved by esbuild");
  bundler.onResolve({ filter: /./ }, async ({ path, kind, importer, resolveDir, pluginData }) => {
    if (kind === "entry-point" || pluginData === ownRequest || isBuiltin(path)) return undefined;
    if (path === "tslit") return { path: libraryUrl, external: true };
    onUserImport();
    const found = await bundler.resolve(path, { kind, importer, resolveDir, pluginData: ownRequest });
    if (found.errors.length > 0 || found.external || needsCompiling.test(found.path)) return undefined;
    return { path: kind.startsWith("require") ? found.path : pathToFileURL(found.path).href, external: true };
  });
}

/** Lets each bundled file go on finding its neighbours through `import.meta` and `__dirname`. */
function keepOwnLocations(bundler: PluginBuild): void {
  bundler.onLoad({ filter: /\.(?:[cm]?[jt]s|tsx)$/ }, async ({ path }) => {
    const source = readFileSync(path, "utf8");
    const loader = path.endsWith("x") ? "tsx" : "ts";
    if (!/import\.meta|__dirname|__filename/.test(source)) return { contents: source, loader };
    const [file, folder, url] = [path, dirname(path), pathToFileURL(path).href].map((text) =>
      JSON.stringify(text),
    );
    const define = {
      "import.meta.url": url,
      "import.meta.filename": file,
      "import.meta.dirname": folder,
      __filename: file,
      __dirname: folder,
    };
    // When the file is malformed, the bundler meets the same error and reports it with its place.
    const transformed = await bundler.esbuild
      .transform(source, { loader, define, sourcefile: path, sourcemap: "inline" })
      .catch(() => ({ code: source }));
    return { contents: transformed.code, loader };
  });
}
