import { join } from "node:path";

/** The path of a file shipped in this package. This module lies one folder deep, bundled or not. */
export function packagePath(relativePath: string): string {
  return join(import.meta.dirname, "..", relativePath);
}
