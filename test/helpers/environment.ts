import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { execa, execaSync, type Options } from "execa";
import manifest from "../../package.json" with { type: "json" };
import { packagePath } from "../../support/package-path.ts";

export const llvmBin = process.env.LLVM_BIN ?? "/usr/lib/llvm-22/bin";

/** tap options that skip a test, with the reason, when what it needs is missing. CI allows no skip. */
export function needs(what: string, present: boolean) {
  return { skip: present || process.env.TSLIT_NO_SKIPS ? false : `needs ${what}` };
}

export const needsLlvm = needs("LLVM 22", existsSync(join(llvmBin, "FileCheck")));
export const needsPython = needs("Python", !execaSync("python3", ["--version"], { reject: false }).failed);

const scratchRoot = realpathSync(mkdtempSync(join(tmpdir(), "tslit-test-")));
process.on("exit", () => rmSync(scratchRoot, { recursive: true, force: true }));

/** A fresh folder outside the repository that holds the given files. */
export function folderWith(files: Record<string, string | Uint8Array>) {
  const folder = mkdtempSync(join(scratchRoot, "case-"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export function commandPath(name: keyof typeof manifest.bin) {
  return packagePath(manifest.bin[name]);
}

/** Runs a program to its end, whatever its exit code. */
export async function run(program: string, args: string[], options: Options = {}) {
  const defaults = { input: "", timeout: 120_000, reject: false, stripFinalNewline: false };
  const result = await execa(program, args, { ...defaults, ...options });
  return { exitCode: result.exitCode, stdout: String(result.stdout), stderr: String(result.stderr) };
}

/** Runs one of our built commands. */
export function runCommand(name: keyof typeof manifest.bin, args: string[], options: Options = {}) {
  return run(process.execPath, [commandPath(name), ...args], options);
}
