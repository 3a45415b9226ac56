import { readFileSync } from "node:fs";
import type { Metafile } from "esbuild";
import glob from "fast-glob";

/** The licences of the packages that went into a bundle, which must travel with their code. */
export function licenceNotices({ inputs }: Metafile): string {
  const folders = Object.keys(inputs).flatMap((path) => /^.*node_modules\/[^/]+/.exec(path) ?? []);
  return [...new Set(folders)]
    .flatMap((folder) => glob.sync("licen[cs]e*", { cwd: folder, absolute: true, caseSensitiveMatch: false }))
    .map((path) => `${path.split("/").at(-2)}\n\n${readFileSync(path, "utf8")}`)
    .join("\n");
}
