import { accessSync, constants } from "node:fs";
import { delimiter } from "node:path";
import { isFile } from "../../support/file-kinds.ts";
import { pathFrom } from "../../support/tool-files.ts";

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** The file that a command's name stands for. A name with a slash is tried from `cwd` first. */
export function findProgram(name: string, searchPath: string | undefined, cwd: string): string | undefined {
  if (name.includes("/") && isFile(pathFrom(cwd, name))) return pathFrom(cwd, name);
  if (name.startsWith("/")) return undefined;
  for (const folder of searchPath?.split(delimiter) ?? []) {
    const candidate = pathFrom(cwd, `${folder || "."}/${name}`);
    if (isFile(candidate) && isExecutable(candidate)) return candidate;
  }
  return undefined;
}
