// What every benchmark and conformance script needs: the reference tools, the corpus and our commands.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execaSync } from "execa";
import manifest from "../package.json" with { type: "json" };
import { packagePath } from "../support/package-path.ts";

// Extra certificates add tens of milliseconds to each start of Node, and nothing here uses the network.
delete process.env.NODE_EXTRA_CA_CERTS;

export const llvmBin: string = process.env.LLVM_BIN ?? "/usr/lib/llvm-22/bin";

export function llvmTool(name: string): string {
  return join(llvmBin, name);
}

export function ourCommand(name: keyof typeof manifest.bin): string {
  return packagePath(manifest.bin[name]);
}

const scratchRoot = mkdtempSync(join(tmpdir(), "tslit-bench-"));
process.once("exit", () => rmSync(scratchRoot, { recursive: true, force: true }));

/** A fresh folder that is removed when the script ends. */
export function scratchFolder(): string {
  return mkdtempSync(join(scratchRoot, "case-"));
}

let corpusRoot = process.env.CORPUS;

/** A path within the unpacked corpus, such as `tests/opt` or `updates/before`. */
export function corpusPath(relativePath: string): string {
  if (corpusRoot === undefined) {
    corpusRoot = scratchFolder();
    execaSync(packagePath("../shared/corpus/unpack"), [corpusRoot]);
  }
  return join(corpusRoot, relativePath);
}
