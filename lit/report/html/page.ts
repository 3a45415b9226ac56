import { readFileSync } from "node:fs";
import { relative } from "node:path";
import { compareText } from "../../../support/order.ts";
import { printable, printableLine } from "../../../support/printable.ts";
import { plainText } from "../../../filecheck/display/styled-text.ts";
import { packagePath } from "../../../support/package-path.ts";
import type { Explanation } from "../../explain/explanation.ts";
import { layOutExplanation } from "../../explain/layout.ts";
import { isFailure, isSkip, kindOf, type TestResult } from "../../run/result.ts";
import type { RunSummary } from "../events.ts";
import { fixed } from "../decimals.ts";
import { skipReason } from "../logs.ts";
import { sortedMetrics } from "../metrics.ts";
import { groupByCode, headlineOf } from "../summary.ts";
import type { Render } from "../table.ts";
import type { PageData, Row, Section, Tone } from "./data.ts";
import { styles } from "./styles.ts";

function toneOf(result: Pick<TestResult, "code" | "customKind">): Tone {
  return isFailure(result) ? "failed" : isSkip(result) ? "skipped" : "passed";
}

function explanationSection(explanation: Explanation, cwd: string): Section {
  const lines = layOutExplanation(explanation, { width: Infinity, isStyled: true, cwd });
  return {
    title: "What went wrong",
    text: plainText(lines),
    segments: lines.flatMap((line) => [...line, { text: "\n" }]),
  };
}

function sectionsOf(result: TestResult, { stopped }: RunSummary, cwd: string): Section[] {
  const { annotations = [], earlierOutputs = [], hints = [], explanation, output } = result;
  const places = annotations.map(
    ({ path, line, severity, message, excerpt }) =>
      `${relative(cwd, path)}:${line}: ${severity}: ${message}${excerpt ? `\n  ${excerpt.trim()}` : ""}`,
  );
  const showsLog = isFailure(result) || earlierOutputs.length > 0;
  const sections: [title: string, text: string | undefined][] = [
    ["Why it did not run", isSkip(result) ? skipReason(result, stopped !== undefined) : undefined],
    ["Where", places.join("\n")],
    ["Hints", hints.join("\n")],
    [
      "Metrics",
      sortedMetrics(result.metrics)
        .map(([name, { text }]) => `${name}: ${text}`)
        .join("\n"),
    ],
    ...earlierOutputs.map((log, index): [string, string] => [`Attempt ${index + 1}`, log]),
    [earlierOutputs.length > 0 ? "Last attempt" : "Commands and output", showsLog ? output : undefined],
  ];
  const plain = sections.flatMap(([title, text]) => (text ? [{ title, text: printable(text) }] : []));
  return explanation ? [explanationSection(explanation, cwd), ...plain] : plain;
}

function dataOf(summary: RunSummary, cwd: string): PageData {
  const { results, elapsed, stopped } = summary;
  const rows = results
    .toSorted((a, b) => Number(isFailure(b)) - Number(isFailure(a)) || compareText(a.test.name, b.test.name))
    .map((result): Row => ({
      name: printableLine(result.test.name),
      code: result.code,
      seconds: result.timing && Number(result.timing.elapsed.toFixed(4)),
      sections: sectionsOf(result, summary, cwd),
    }));
  return {
    heading: headlineOf(results),
    remark: `${results.length} tests in ${fixed(elapsed, 2)}s.${stopped ? " The run stopped early." : ""}`,
    groups: groupByCode(results).map((group) => ({
      code: group.code,
      label: kindOf(group).label,
      count: group.results.length,
      tone: toneOf(group),
    })),
    rows,
  };
}

/** One page that needs no other file. Results are data in it, which its script only ever shows as text. */
export const renderPage: Render = (summary, { cwd }) => `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>Test results</title>
<style>${styles}</style>
</head>
<body>
<h1 id="heading"></h1>
<p id="remark"></p>
<noscript>This report needs JavaScript.</noscript>
<div class="controls">
<input id="search" type="search" placeholder="Search names and logs" aria-label="Search names and logs">
<select id="order" aria-label="Order"><option value="failures">Failures first</option><option value="time">Slowest first</option></select>
</div>
<div id="filters" class="controls" role="group" aria-label="Results to show"></div>
<p id="count" role="status"></p>
<main id="tests"></main>
<button id="more" type="button">Show more</button>
<script id="data" type="application/json">${JSON.stringify(dataOf(summary, cwd)).replaceAll("<", "\\u003c")}</script>
<script type="module">${readFileSync(packagePath("dist/report-page.js"), "utf8")}</script>
</body>
</html>
`;
