// A compiled configuration ends with a list of the files that went into it, for `--watch` to read.
import { readFileSync } from "node:fs";

const marker = "\n// tslit compiled this from: ";

export function withSources(code: string, sources: readonly string[]): string {
  return `${code}${marker}${JSON.stringify(sources)}\n`;
}

/** Undefined for a module that is not a compiled configuration. */
export function sourcesOfCompiled(path: string): string[] | undefined {
  if (!/\/config\/[\da-f]{64}\.mjs$/.test(path)) return undefined;
  const [, list = "[]"] = readFileSync(path, "utf8").split(marker);
  return JSON.parse(list) as string[];
}
