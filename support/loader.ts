// Loads the files of dist/ with the bytecode that the build has left beside them: compiling would take most of
// a small run. V8 ignores bytecode from another version of itself. Plain `require` shares the same modules.
import { readFileSync } from "node:fs";
import { createRequire, Module } from "node:module";
import { Script } from "node:vm";

/** Node's exit code when nothing is left that could settle a top-level `await`. */
export const unsettledExitCode = 13;

const require = createRequire(import.meta.filename);

export function compile(path: string, cachedData?: Buffer): Script {
  return new Script(Module.wrap(readFileSync(path, "utf8")), { filename: path, cachedData });
}

/** `require`, for a specifier as the files of dist/ write it. */
export function load(specifier: string): unknown {
  if (!specifier.startsWith("./")) return require(specifier);
  const path = import.meta.dirname + specifier.slice(1);
  if (require.cache[path]) return require.cache[path].exports;
  const module = Object.assign(new Module(path), { filename: path, loaded: true });
  const script = compile(path, readFileSync(`${path}.bytecode`));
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
