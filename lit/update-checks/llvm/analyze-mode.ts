import { escapeRegex } from "../../../support/escape-regex.ts";
import { splitLines } from "../../../support/lines.ts";
import type { CheckRun } from "../capture.ts";
import { escapeSpecialText } from "../escapes.ts";
import type { Job, Mode } from "../mode.ts";
import { checkEachLine, FunctionChecks } from "./function-checks.ts";
import type { OutputFunction } from "./function-table.ts";
import { layOutIr } from "./ir-layout.ts";
import { optMode } from "./opt-mode.ts";
import { checkedPart, filterBody, tidyIr } from "./scrub.ts";
import { commentByExtension, unusedPrefixLines } from "./source-lines.ts";
import { analysisVocabulary } from "./value-kinds.ts";

/** The kinds of report: what starts each function's part, and the rest of that line. */
const reports = [
  { start: /Printing analysis /, heading: /^\s*'[\w\s-]+'\s+for\s+function\s+'([\w.$-]+)':\s*\n/ },
  { start: /(?:LV|LDist|HashRecognize): Checking a loop in /, heading: /^\s*'([\w.$-]+)'.*\s*\n/ },
];

function read({ output }: CheckRun, { format }: Job): OutputFunction[] {
  const report = reports.find(({ start }) => start.test(output));
  return (report ? output.split(report.start) : []).flatMap((part) => {
    const [heading, name] = report?.heading.exec(part) ?? [];
    return heading
      ? { name, body: checkedPart(name, tidyIr(filterBody(part.slice(heading.length), format))) }
      : [];
  });
}

function escapeBraces(line: string): string {
  return line.replace(/\{\{+|\}\}+/g, (run) => `{{${escapeRegex(run)}}}`);
}

function generate(job: Job): string[] {
  const escape = job.isRepair ? escapeSpecialText : escapeBraces;
  const functions = new FunctionChecks(job, {
    terminator: ";",
    read: (run) => read(run, job),
    merge: (first, second) => (first.body === second.body ? first : undefined),
    write: ({ name, body }, site) => [
      `${site.lead}-LABEL: '${name}'`,
      ...checkEachLine(site.scope.generalize(splitLines(body).map(escape), analysisVocabulary), site),
    ],
  });
  const lines = layOutIr(job, functions, { inside: (text) => text.replace(/^[ \t]+/, "  ") });
  functions.reportLosses();
  return [...lines, ...unusedPrefixLines(job, functions.usedPrefixes)];
}

export const analyzeMode: Mode = {
  generator: "utils/update_analyze_test_checks.py",
  options: ["function"],
  tool: optMode.tool,
  comment: commentByExtension,
  generate,
};
