import { basename } from "node:path";
import type { Finding } from "../../filecheck/lint/finding.ts";
import { decodeText } from "../../support/bytes.ts";
import type { ToolContext } from "../../support/tool.ts";
import { sourcePath, type Test } from "../config/suite.ts";
import { discover } from "../discovery/index.ts";
import { distinct } from "../explain/annotation-reporter.ts";
import { renderAnnotations } from "../explain/console.ts";
import { History } from "../run/history.ts";
import type { RunOptions } from "../run/options.ts";
import type { Annotation } from "../run/result.ts";
import { noTestsDiscovered } from "../run/run-error.ts";
import { applyFilters, candidatesOf } from "../run/selection.ts";
import { readDirectives } from "../script/directives.ts";
import { readTest } from "../script/read-test.ts";
import { ScriptError } from "../script/script-error.ts";
import { fixTest } from "./fix.ts";
import { lintTest } from "./lint-test.ts";
import { annotationOf } from "./verdict.ts";

function counted(count: number, noun: string): string {
  return `${count === 0 ? "No" : count} ${noun}${count === 1 ? "" : "s"}`;
}

function describeFix(finding: Finding): Annotation {
  const message = `fixed: now '${decodeText(finding.fix?.text ?? "")}'`;
  return annotationOf({ ...finding, message }, "note");
}

/** Such a file is never run, and nothing else would say so. */
function hasMisspeltRunLine(test: Test): boolean {
  const name = basename(test.pathInSuite);
  if (name.startsWith(".") || test.config.excludes.includes(name)) return false;
  const isText = readTest(sourcePath(test))?.includes("\0") === false;
  return (
    isText && lintTest(test).some(({ rule, fix }) => rule === "misspelt-keyword" && fix?.text === "RUN:")
  );
}

/** A test that the runner cannot read has not been linted either, and must not seem clean. */
function unreadable(test: Test): Annotation[] {
  const path = sourcePath(test);
  try {
    if (test.config.format) readDirectives(path, { requireRun: false });
    return [];
  } catch (error) {
    if (!(error instanceof ScriptError)) throw error;
    return [
      { severity: "error", path, line: error.line ?? 1, message: error.message.replaceAll("\n", "; ") },
    ];
  }
}

/** `--lint` and `--fix`. The exit code is 1 if a finding is left. */
export async function lintSuites(options: RunOptions, fixes: boolean, context: ToolContext): Promise<number> {
  const { stdout, stderr } = context;
  const discovery = await discover(options.paths, {
    ...options,
    stdout,
    stderr,
    isAlsoTest: hasMisspeltRunLine,
  });
  discovery.close();
  if (discovery.tests.length === 0) throw noTestsDiscovered();
  const tests = applyFilters(candidatesOf(discovery.tests, new History()), options)
    .map(({ test }) => test)
    .filter(({ python }) => !python?.hasParts);

  const outcomes = tests.map((test) => (fixes ? fixTest(test) : { mended: [], left: lintTest(test) }));
  const mended = outcomes.flatMap((outcome) => outcome.mended).map(describeFix);
  const findings = outcomes.flatMap((outcome) => outcome.left);
  const left = distinct([
    ...findings.map((finding) => annotationOf(finding, options.strict ? "error" : "warning")),
    ...tests.flatMap(unreadable),
  ]);
  const fixable = distinct(findings.filter(({ fix }) => fix).map(describeFix)).length;

  stdout.write(renderAnnotations([...mended, ...left], stdout, context));
  const remark = fixes ? `, after fixing ${mended.length}` : fixable > 0 ? `; --fix mends ${fixable}` : "";
  stdout.write(
    `${counted(left.length, "finding")} in ${counted(tests.length, "test").toLowerCase()}${remark}.\n`,
  );
  return left.length > 0 ? 1 : 0;
}
