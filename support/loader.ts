// Loads the files of dist/ with the bytecode that the build has stored for them: compiling would take most of
// a small run. Plain `require` shares the same modules.
import { existsSync, readFileSync, statSync } from "node:fs";
import { createRequire, Module } from "node:module";
import { Script } from "node:vm";

/** Node's exit code when nothing is left that could settle a top-level `await`. */
export const unsettledExitCode = 13;

const require = createRequire(import.meta.filename);

/** Releases of Node that share a version of V8 accept each other's bytecode, and then misread it. */
const thisNode = `${process.version}-${process.arch}-${statSync(process.execPath).size}`;

export function bytecodeFolderIn(dist: string): string {
  return `${dist}/bytecode/${thisNode}`;
}

/** Starts the names of our files in a stack trace. Bytecode keeps its file's name, so a path would be the build's. */
export const ownFramePrefix = "tslit:dist/";

export function compile(folder: string, name: string, cachedData?: Buffer): Script {
  const source = Module.wrap(readFileSync(`${folder}/${name}`, "utf8"));
  return new Script(source, { filename: ownFramePrefix + name, cachedData });
}

const bytecodeFolder = bytecodeFolderIn(import.meta.dirname);
const hasBytecode = existsSync(bytecodeFolder);

/** `require`, for a specifier as the files of dist/ write it. */
export function load(specifier: string): unknown {
  if (!specifier.startsWith("./")) return require(specifier);
  const name = specifier.slice("./".length);
  const path = `${import.meta.dirname}/${name}`;
  if (require.cache[path]) return require.cache[path].exports;
  const module = Object.assign(new Module(path), { filename: path, loaded: true });
  const bytecode = hasBytecode ? readFileSync(`${bytecodeFolder}/${name}.bin`) : undefined;
  const script = compile(import.meta.dirname, name, bytecode);
  (script.runInThisContext() as (...parameters: unknown[]) => void)(
    module.exports,
    load,
    module,
    path,
    import.meta.dirname,
  );
  return (require.cache[path] = module).exports;
}

/** `import()`, which code that comes from bytecode cannot call itself. */
export async function loadLater(specifier: string): Promise<unknown> {
  return specifier.startsWith("./") ? load(specifier) : import(specifier);
}

/** Runs a program, which the build has made an async function. One that never ends must not exit with 0. */
export async function run(specifier: string): Promise<void> {
  const giveUp = (): void => void (process.exitCode = unsettledExitCode);
  process.once("beforeExit", giveUp);
  await (load(specifier) as () => Promise<void>)();
  process.off("beforeExit", giveUp);
}
