import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { bytecodeFolderIn, compile } from "../../support/loader.ts";

/** Compiles every function of each file, for the loader to read back. */
export function writeBytecode(dist: string, names: readonly string[]): void {
  setFlagsFromString("--no-lazy");
  const scripts = names.map((name) => compile(dist, name));
  // Bytecode is accepted only under the flags that it was written with.
  setFlagsFromString("--lazy");
  const folder = bytecodeFolderIn(dist);
  mkdirSync(folder, { recursive: true });
  scripts.forEach((script, index) =>
    writeFileSync(join(folder, `${names[index]}.bin`), script.createCachedData()),
  );
}
