import { relative } from "node:path";
import { groupBy } from "../../support/group-by.ts";
import { compareText } from "../../support/order.ts";
import {
  isFailure,
  kindOf,
  resultCodes,
  type ResultCode,
  type StandardCode,
  type TestResult,
} from "../run/result.ts";
import type { RunSummary } from "./events.ts";
import { fixed } from "./decimals.ts";
import { renderHistogram } from "./histogram.ts";

export interface SummaryOptions {
  /** Leaves out the time, and the counts of tests that did not fail. */
  readonly terseSummary?: boolean;
  /** Codes whose tests are listed although they did not fail. */
  readonly listedCodes?: readonly ResultCode[];
  /** Lists tests by their paths from this folder, not by name. */
  readonly relativeTo?: string;
  /** Starts with the slowest tests and a histogram of all the times. */
  readonly histogram?: boolean;
}

/** The results that have one code. */
export interface Group extends Pick<TestResult, "code" | "customKind"> {
  readonly results: readonly TestResult[];
}

const rule = "*".repeat(20);

/** A log between rules, under a banner if the test failed. */
export function framedLog(result: TestResult, log: string): string {
  const banner = isFailure(result) ? `${rule} TEST '${result.test.name}' FAILED ${rule}\n` : "";
  return `${banner}${log}\n${rule}\n`;
}

/** The outcome of a run, for a heading. */
export function headlineOf(results: readonly TestResult[]): string {
  const failures = results.filter(isFailure).length;
  return failures > 0 ? `${failures} of ${results.length} tests failed` : "No test failed";
}

/** In the order of lit's summary. */
export function groupByCode(results: readonly TestResult[]): Group[] {
  const groups = [...groupBy(results, ({ code }) => code)].map(([code, members]): Group => ({
    code,
    customKind: members[0].customKind,
    results: members,
  }));
  const rank = ({ code, customKind }: Group): number =>
    customKind?.rank ?? resultCodes.indexOf(code as StandardCode);
  return groups.sort((a, b) => rank(a) - rank(b));
}

function renderList(group: Group, relativeTo: string | undefined): string {
  const { results } = group;
  const lines = results
    .map(({ test }) => test)
    .sort((a, b) => compareText(a.name, b.name))
    .map((test) => `  ${relativeTo === undefined ? test.name : relative(relativeTo, test.sourcePath)}\n`);
  return `${rule}\n${kindOf(group).label} Tests (${results.length}):\n${lines.join("")}\n`;
}

function renderCounts(groups: readonly Group[], total: number): string {
  const rows = groups.map((group) => ({ label: kindOf(group).label, count: group.results.length }));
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
  const groups = groupByCode(results);
  const listed = groups.filter((group) => isFailure(group) || options.listedCodes?.includes(group.code));
  return (
    (options.histogram ? renderHistogram(results) : "") +
    listed.map((group) => renderList(group, options.relativeTo)).join("") +
    (options.terseSummary ? "" : `\nTesting Time: ${fixed(elapsed, 2)}s\n`) +
    `\nTotal Discovered Tests: ${results.length}\n` +
    renderCounts(options.terseSummary ? groups.filter(isFailure) : groups, results.length)
  );
}
