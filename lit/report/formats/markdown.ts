// A summary in GitHub's Markdown. Users' text goes into HTML elements, in which Markdown has no meaning.
import { printable } from "../../../support/printable.ts";
import { explanationText } from "../../explain/layout.ts";
import { isFailure, kindOf, type TestResult } from "../../run/result.ts";
import type { RunSummary } from "../events.ts";
import { fixed } from "../decimals.ts";
import { cut, logOfEveryAttempt } from "../logs.ts";
import { groupByCode, headlineOf } from "../summary.ts";

const longestLog = 8000;
/** GitHub refuses a summary of more than 1 MiB. */
const mostBytes = 900_000;

/** Line breaks are escaped too: a blank line would end the HTML, and what follows would be Markdown again. */
function inline(text: string): string {
  return printable(text).replace(/[&<>"'\n]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function renderDetails(result: TestResult, cwd: string): string {
  const texts = [
    result.explanation && explanationText(result.explanation, cwd),
    logOfEveryAttempt(result),
  ].flatMap((text) => (text ? `<pre>${inline(cut(text, longestLog))}</pre>` : []));
  const title = `${inline(result.code)}: <code>${inline(result.test.name)}</code>`;
  return `<details><summary>${title}</summary>${texts.join("")}</details>\n\n`;
}

export function renderMarkdown(
  { results, elapsed, stopped, shard }: RunSummary,
  { cwd }: { cwd: string },
): string {
  const failures = results.filter(isFailure);
  const rows = groupByCode(results).map(
    (group) =>
      `<tr><td>${inline(kindOf(group).label)}</td><td align="right">${group.results.length}</td></tr>`,
  );
  let text = `## ${headlineOf(results)}${shard ? ` in shard ${shard.index} of ${shard.count}` : ""}\n\n`;
  if (stopped) text += "The run stopped early. Tests that did not run are counted as skipped.\n\n";
  text += `<table>${rows.join("")}</table>\n\nTesting time: ${fixed(elapsed, 2)}s\n\n`;

  const shown = [...failures, ...results.filter((result) => !isFailure(result) && result.earlierOutputs)];
  let bytes = 0;
  for (const [index, result] of shown.entries()) {
    const details = renderDetails(result, cwd);
    bytes += Buffer.byteLength(details);
    if (bytes > mostBytes) return `${text}Truncated: ${shown.length - index} more are left out.\n`;
    text += details;
  }
  return text;
}
