import { writeFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { compile } from "../../support/loader.ts";

/** Compiles every function of each file, for the loader to read back. */
export function writeBytecode(paths: readonly string[]): void {
  setFlagsFromString("--no-lazy");
  const scripts = paths.map((path) => compile(path));
  // Bytecode is accepted only under the flags that it was written with.
  setFlagsFromString("--lazy");
  scripts.forEach((script, index) => writeFileSync(`${paths[index]}.bytecode`, script.createCachedData()));
}
