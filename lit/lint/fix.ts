import { readFileSync } from "node:fs";
import type { Finding, Fix } from "../../filecheck/lint/finding.ts";
import { writeFileAtomically } from "../../support/atomic-write.ts";
import { toBytes } from "../../support/bytes.ts";
import { groupBy } from "../../support/group-by.ts";
import type { Test } from "../config/suite.ts";
import { lintTest } from "./lint-test.ts";

/** Applies the fixes of one file's findings, and gives those that it mended. Of two that overlap, one waits. */
function applyFixes(path: string, findings: readonly Finding[]): Finding[] {
  const fixable = findings.filter((finding): finding is Finding & { fix: Fix } => finding.fix !== undefined);
  if (fixable.length === 0) return [];
  const text = readFileSync(path, "latin1");
  const mended: Finding[] = [];
  let result = "";
  let done = 0;
  for (const finding of fixable.sort((a, b) => a.fix.start - b.fix.start)) {
    const { fix } = finding;
    if (fix.start < done) continue;
    result += text.slice(done, fix.start) + fix.text;
    done = fix.end;
    mended.push(finding);
  }
  writeFileAtomically(path, toBytes(result + text.slice(done)));
  return mended;
}

/** A fix can bring another slip of its line to light, but not without end. */
const mostRounds = 4;

/** Mends what can be mended in a test and its check files. */
export function fixTest(test: Test): { mended: Finding[]; left: Finding[] } {
  const rounds: Finding[][] = [];
  let left = lintTest(test);
  while (rounds.length < mostRounds && left.some(({ fix }) => fix)) {
    rounds.push([...groupBy(left, ({ file }) => file)].flatMap(([path, own]) => applyFixes(path, own)));
    left = lintTest(test);
  }
  return { mended: rounds.flat(), left };
}
