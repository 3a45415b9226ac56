// Signs that a tool would not print the same again. A false alarm costs one more run of it.
import { splitLines } from "../../../support/lines.ts";
import type { CheckRun } from "../capture.ts";
import type { TestFile } from "../test-file.ts";

/** Whether the output holds what may be an address, a hash, a time or the number of a process. */
export function looksUnsteady({ output }: CheckRun): boolean {
  return /\d{3}|\d[.:]\d|\d ?[mun]?s\b|[\da-f]{6}/i.test(output);
}

/** Whether the output holds a line of the test, or a number that can be a line's or an offset. */
export function showsFile({ output }: CheckRun, { lines, content }: TestFile): boolean {
  const own = new Set(lines.filter((line) => line !== ""));
  const isPosition = (digits: string): boolean => Number(digits) <= content.length;
  return (
    output.includes("RUN:") ||
    splitLines(output).some((line) => own.has(line)) ||
    (output.match(/\d+/g) ?? []).some(isPosition)
  );
}
