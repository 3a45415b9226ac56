import { relative } from "node:path";
import { isFailure, resultCodes, resultKinds, type ResultCode, type TestResult } from "../run/result.ts";
import type { RunSummary } from "./events.ts";
import { compareText, fixed } from "./format.ts";

export interface SummaryOptions {
  /** Leaves out the time, and the counts of tests that did not fail. */
  readonly terseSummary?: boolean;
  /** Codes whose tests are listed although they did not fail. */
  readonly listedCodes?: readonly ResultCode[];
  /** Lists tests by their paths from this folder, not by name. */
  readonly relativeTo?: string;
}

interface Group {
  readonly code: ResultCode;
  readonly results: readonly TestResult[];
}

export const rule = "*".repeat(20);

function renderList({ code, results }: Group, relativeTo: string | undefined): string {
  const lines = results
    .map(({ test }) => test)
    .sort((a, b) => compareText(a.name, b.name))
    .map((test) => `  ${relativeTo === undefined ? test.name : relative(relativeTo, test.sourcePath)}\n`);
  return `${rule}\n${resultKinds[code].label} Tests (${results.length}):\n${lines.join("")}\n`;
}

function renderCounts(groups: readonly Group[], total: number): string {
  const rows = groups.map(({ code, results }) => ({ label: resultKinds[code].label, count: results.length }));
  const labelWidth = Math.max(...rows.map(({ label }) => label.length));
  const countWidth = Math.max(...rows.map(({ count }) => String(count).length));
  return rows
    .map(({ label, count }) => {
      const share = fixed((count / total) * 100, 2);
      return `  ${label.padEnd(labelWidth)}: ${String(count).padStart(countWidth)} (${share}%)\n`;
    })
    .join("");
}

/** The lists of tests and the counts with which lit ends. */
export function renderSummary({ results, elapsed }: RunSummary, options: SummaryOptions): string {
  const groups = resultCodes
    .map((code) => ({ code, results: results.filter((result) => result.code === code) }))
    .filter((group) => group.results.length > 0);
  const listed = groups.filter((group) => isFailure(group) || options.listedCodes?.includes(group.code));
  return (
    listed.map((group) => renderList(group, options.relativeTo)).join("") +
    (options.terseSummary ? "" : `\nTesting Time: ${fixed(elapsed, 2)}s\n`) +
    `\nTotal Discovered Tests: ${results.length}\n` +
    renderCounts(options.terseSummary ? groups.filter(isFailure) : groups, results.length)
  );
}
