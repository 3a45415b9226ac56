import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { findProgram } from "../process/find-program.ts";
import type { Session } from "./session.ts";

/** The Python that evaluates configurations. */
export function findPython({ options: { cwd, env } }: Session): string {
  const name = env.TSLIT_PYTHON || "python3";
  const program = findProgram(name, env.PATH, cwd) ?? name;
  const root = env.PYENV_ROOT;
  if (!root || env.PYENV_DIR || dirname(program) !== join(root, "shims")) return program;

  // A pyenv shim takes longer to choose a Python than the rest of a small run takes, so follow its rule here.
  const version = env.PYENV_VERSION || readVersion(localVersionFile(cwd) ?? join(root, "version"));
  const chosen = join(root, "versions", version, "bin", basename(program));
  return /^\w[\w.-]*$/.test(version) && existsSync(chosen) ? chosen : program;
}

function localVersionFile(folder: string): string | undefined {
  const path = join(folder, ".python-version");
  if (existsSync(path)) return path;
  return folder === dirname(folder) ? undefined : localVersionFile(dirname(folder));
}

function readVersion(path: string): string {
  return existsSync(path) ? readFileSync(path, "utf8").trim() : "";
}
