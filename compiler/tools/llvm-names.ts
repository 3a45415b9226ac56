import { readFileSync } from "node:fs";
import { packagePath } from "../../support/package-path.ts";

/** Whether LLVM has a pass or an option of this name. The table is from scripts/generate-llvm-names.ts. */
export function llvmHas(kind: "pass" | "option", name: string): boolean {
  return readFileSync(packagePath("compiler/tools/llvm-names.tsv"), "latin1")
    .split("\n")
    .includes(`${kind}\t${name}`);
}
