import { existsSync, readdirSync, realpathSync } from "node:fs";
import { isFolder } from "../../support/file-kinds.ts";
import type { Folder } from "../config/scope.ts";
import { pathUnder } from "../config/suite.ts";

export interface Listing extends Folder {
  readonly realPath: string;
  /** Everything that is not a folder, broken links included. */
  readonly files: readonly string[];
  readonly folders: readonly { readonly name: string; readonly realPath: string }[];
}

/** A folder of which only a few names will be asked. It need not exist. */
export function folderAt(path: string): Folder {
  return { path, has: (name) => existsSync(pathUnder(path, name)) };
}

/** Whether a name that `listFolder` gave has lost bytes that were not UTF-8, so that it opens nothing. */
export function isGarbled(path: string): boolean {
  return path.includes("\ufffd") && !existsSync(path);
}

/** Reads a folder, examining only the entries that are links. */
export function listFolder(path: string, realPath: string): Listing {
  const entries = readdirSync(path, { withFileTypes: true });
  const files: string[] = [];
  const folders: { name: string; realPath: string }[] = [];
  for (const entry of entries) {
    const { name } = entry;
    if (entry.isDirectory()) {
      folders.push({ name, realPath: pathUnder(realPath, name) });
    } else if (entry.isSymbolicLink() && isFolder(pathUnder(path, name))) {
      folders.push({ name, realPath: realpathSync.native(pathUnder(path, name)) });
    } else {
      files.push(name);
    }
  }
  return { path, realPath, files, folders, has: (name) => files.includes(name) };
}
