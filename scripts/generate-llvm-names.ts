// Writes the names of LLVM's passes and options, so that ours can tell "unsupported" from "unknown".
import { writeFileSync } from "node:fs";
import { execaSync } from "execa";
import { llvmTool } from "../bench/setup.ts";
import { packagePath } from "../support/package-path.ts";

function listed(tool: string, option: string, pattern: RegExp): string[] {
  return [...execaSync(llvmTool(tool), [option]).stdout.matchAll(pattern)].map(([, name]) => name);
}

const passes = listed("opt", "--print-passes", /^ {2}([\w-]+)/gm);
const options = ["opt", "llc"].flatMap((tool) => listed(tool, "--help-hidden", /^ +--?(\w[\w.-]*)/gm));
const rows = new Set([
  ...passes.map((name) => `pass\t${name}\n`),
  ...options.map((name) => `option\t${name}\n`),
]);
writeFileSync(packagePath("compiler/tools/llvm-names.tsv"), [...rows].sort().join(""));
