// Runs update-checks on copies of the corpus's files.
import { copyFileSync, readdirSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { execa } from "execa";
import { corpusPath, llvmBin, ourCommand, scratchFolder } from "./setup.ts";

export function updateNames(): string[] {
  return readdirSync(corpusPath("updates/before")).sort();
}

export function copyOfUpdates(stage: "before" | "after", names: readonly string[]): string {
  const folder = scratchFolder();
  for (const name of names) copyFileSync(corpusPath(`updates/${stage}/${name}`), join(folder, name));
  return folder;
}

/** With LLVM's tools on PATH. Gives what the command said. */
export async function updateChecks(args: readonly string[]): Promise<string> {
  const env = { PATH: llvmBin + delimiter + process.env.PATH };
  const { stderr } = await execa(ourCommand("update-checks"), ["-j2", ...args], {
    env,
    stdin: "ignore",
    reject: false,
  });
  return stderr;
}

/** Throws unless the command says this of a file, and has no complaint. */
export async function requireUpdate(args: readonly string[], expected: string): Promise<void> {
  const said = await updateChecks(["-v", ...args]);
  if (!said.includes(expected) || /error|warning/.test(said)) throw new Error(`update-checks said:\n${said}`);
}

/** The files that are not what LLVM's scripts wrote. */
export function unlikeAfter(folder: string, names: readonly string[]): string[] {
  return names.filter(
    (name) => !readFileSync(join(folder, name)).equals(readFileSync(corpusPath(`updates/after/${name}`))),
  );
}
