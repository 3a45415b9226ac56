import { fileURLToPath } from "node:url";

/** The path of a file shipped in this package. This module lies one folder deep, bundled or not. */
export function packagePath(relativePath: string): string {
  return fileURLToPath(new URL(`../${relativePath}`, import.meta.url));
}
