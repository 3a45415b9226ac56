// JUnit XML, laid out as lit does it: scripts read it line by line.
import { posix } from "node:path";
import { groupBy } from "../../../support/group-by.ts";
import { comparePaths, compareText } from "../../../support/order.ts";
import { isFailure, isSkip, kindOf, type TestResult } from "../../run/result.ts";
import { annotationsOf } from "../annotations.ts";
import type { RunSummary } from "../events.ts";
import { fixed } from "../decimals.ts";
import { logOfEveryAttempt } from "../logs.ts";

/** lit's own lacks an attribute that the schema requires, and a failure's message and hints. */
type Dialect = "lit" | "schema";

const entities: Record<string, string> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  "\n": "&#10;",
  "\r": "&#13;",
  "\t": "&#9;",
};

/** XML 1.0 has no way to write these. */
function withoutForbidden(text: string): string {
  return text.replace(/[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]/g, "");
}

function quoted(text: string): string {
  const escaped = withoutForbidden(text).replace(/[&<>\n\r\t]/g, (character) => entities[character]);
  return escaped.includes('"') && !escaped.includes("'")
    ? `'${escaped}'`
    : `"${escaped.replaceAll('"', "&quot;")}"`;
}

function textElement(name: string, text: string, attributes = ""): string {
  return `  <${name}${attributes}><![CDATA[${withoutForbidden(text).replaceAll("]]>", "]]]]><![CDATA[>")}]]></${name}>\n`;
}

function skipMessage({ code, output, missingFeatures = [] }: TestResult): string {
  if (code === "EXCLUDED") return "Test not selected (--filter, --max-tests)";
  if (code === "SKIPPED") return "User interrupt";
  const missing =
    missingFeatures.join(", ") || /^Test requires the following unavailable features: (.*)/.exec(output)?.[1];
  return missing ? `Missing required feature(s): ${missing}` : "Unsupported configuration";
}

function failureAttributes(result: TestResult): string {
  const message = annotationsOf(result, "error").at(0)?.message;
  return ` type=${quoted(result.code)} message=${quoted(message ?? kindOf(result).label)}`;
}

function renderContent(result: TestResult, dialect: Dialect): string {
  const warnings = annotationsOf(result, "warning").map(
    ({ path, line, message }) => `${path}:${line}: warning: ${message}\n`,
  );
  const hints = dialect === "lit" ? [] : (result.hints ?? []);
  const advice = [...warnings, ...hints.map((hint) => `hint: ${hint}\n`)];
  const remarks = advice.length > 0 ? textElement("system-err", advice.join("")) : "";
  if (isFailure(result))
    return (
      textElement("failure", logOfEveryAttempt(result), dialect === "lit" ? "" : failureAttributes(result)) +
      remarks
    );
  if (isSkip(result)) return `  <skipped message=${quoted(skipMessage(result))}/>\n${remarks}`;
  return (result.earlierOutputs ? textElement("system-out", logOfEveryAttempt(result)) : "") + remarks;
}

function renderCase(result: TestResult, suiteName: string, dialect: Dialect): string {
  const { pathInSuite, caseName: name = posix.basename(pathInSuite) } = result.test;
  const folder = pathInSuite.slice(0, -name.length - 1);
  const className = `${suiteName}.${folder.replaceAll(".", "_") || suiteName}`;
  const time = fixed(result.timing?.elapsed ?? 0, 2);
  const content = renderContent(result, dialect);
  const rest = content ? `>\n${content}</testcase>` : "/>";
  return `<testcase classname=${quoted(className)} name=${quoted(name)} time="${time}"${rest}\n`;
}

function renderSuite(results: TestResult[], dialect: Dialect): string {
  const name = results[0].test.suiteName.replaceAll(".", "-");
  const time = results.reduce((sum, { timing }) => sum + (timing?.elapsed ?? 0), 0);
  const errors = dialect === "lit" ? "" : ' errors="0"';
  const counts = `tests="${results.length}" failures="${results.filter(isFailure).length}"${errors} skipped="${results.filter(isSkip).length}"`;
  const cases = results
    .sort((a, b) => comparePaths(a.test.pathInSuite, b.test.pathInSuite))
    .map((result) => renderCase(result, name, dialect));
  return `<testsuite name=${quoted(name)} ${counts} time="${fixed(time, 2)}">\n${cases.join("")}</testsuite>\n`;
}

function render({ results, elapsed }: RunSummary, dialect: Dialect): string {
  const suites = [...groupBy(results, ({ test }) => test.suiteName)]
    .sort(([a], [b]) => compareText(a, b))
    .map(([, members]) => renderSuite(members, dialect));
  return `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites time="${fixed(elapsed, 2)}">\n${suites.join("")}</testsuites>\n`;
}

export const renderJunit = (summary: RunSummary): string => render(summary, "schema");
export const renderXunit = (summary: RunSummary): string => render(summary, "lit");
