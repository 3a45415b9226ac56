// Links are followed, and a path that cannot be examined is neither a file nor a folder.
import { existsSync, statSync } from "node:fs";

export function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}

export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}
