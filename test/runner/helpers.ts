import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { folderWith, runCommand } from "../helpers/environment.ts";

/** A suite called "demo", with the given source text for its in-process tools. */
export function suiteWith(files: Record<string, string>, tools = "") {
  const config = `export default { name: "demo", suffixes: [".test"], tools: { ${tools} } };\n`;
  return folderWith({ "tslit.config.ts": config, ...files });
}

export function verdictsIn(stdout: string) {
  const lines = stdout.matchAll(/^([A-Z]+): .* :: (.*) \(\d+ of \d+/gm);
  return Object.fromEntries([...lines].map(([, code, path]) => [path, code]));
}

/** Runs the command on a whole suite, in order of name. */
export async function tslit(suite: string, args: string[] = [], env: Record<string, string> = {}) {
  const result = await runCommand("tslit", ["-j1", "--order=lexical", ".", ...args], { cwd: suite, env });
  return { ...result, verdicts: verdictsIn(result.stdout) };
}

export async function eventually(condition: () => boolean) {
  for (let tries = 0; tries < 1000 && !condition(); tries++) await sleep(20);
  return condition();
}

/** Whether the process whose number is in the file has ended. */
export function hasEnded(folder: string, pidFile: string) {
  const pid = readFileSync(join(folder, pidFile), "utf8").trim();
  try {
    return /\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return true;
  }
}
