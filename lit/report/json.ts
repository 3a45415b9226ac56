import type { RunSummary } from "./events.ts";
import { asciiJson } from "./format.ts";

/** The release of lit whose behaviour and formats we follow. */
export const litVersion = [22, 1, 8];

/** The file that `lit -o` writes. */
export function renderJson({ results, elapsed }: RunSummary): string {
  const tests = results
    .filter(({ code }) => code !== "EXCLUDED" && code !== "SKIPPED")
    .map(({ code, timing, test, output }) => ({ code, elapsed: timing?.elapsed, name: test.name, output }));
  return `${asciiJson({ __version__: litVersion, elapsed, tests })}\n`;
}
