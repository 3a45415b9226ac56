// GitHub's workflow commands, which put a message on a line of a pull request.
import { relative } from "node:path";
import { printable } from "../../../support/printable.ts";
import { explanationText } from "../../explain/layout.ts";
import { isFailure, kindOf, type Annotation, type TestResult } from "../../run/result.ts";
import { annotationsOf } from "../annotations.ts";
import { cut, logOfEveryAttempt } from "../logs.ts";
import type { Render } from "../table.ts";

const longestDetail = 3000;

function percentEncoded(text: string, special: RegExp): string {
  return printable(text).replace(special, encodeURIComponent);
}

function renderCommand(
  { severity, path, line, column, message }: Annotation,
  title: string,
  root: string,
): string {
  const properties = Object.entries({ file: relative(root, path), line, col: column, title })
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}=${percentEncoded(String(value), /[%\n:,]/g)}`);
  return `::${severity} ${properties.join(",")}::${percentEncoded(message, /[%\n]/g)}\n`;
}

/** The one annotation that stands for a failure or a retry, with the details. */
function headline(result: TestResult, root: string): Annotation[] {
  const { test, explanation, earlierOutputs } = result;
  if (!isFailure(result) && !earlierOutputs) return [];
  const { message, ...place } = annotationsOf(result, "error").at(0) ?? {
    path: test.sourcePath,
    line: 1,
    message: kindOf(result).label,
  };
  const detail = cut(
    explanation && !earlierOutputs ? explanationText(explanation, root) : logOfEveryAttempt(result),
    longestDetail,
  );
  return [
    {
      ...place,
      severity: isFailure(result) ? "error" : "warning",
      message: `${message}\n\n${detail}`.trim(),
    },
  ];
}

export const renderAnnotations: Render = ({ results, stopped }, { cwd, env }) => {
  const root = env.GITHUB_WORKSPACE || cwd;
  const commands = results.flatMap((result) => {
    const [, ...laterErrors] = annotationsOf(result, "error");
    const warnings = annotationsOf(result, "warning");
    const title = `${result.code}: ${result.test.name}`;
    return [...headline(result, root), ...laterErrors, ...warnings].map((annotation) =>
      renderCommand(annotation, title, root),
    );
  });
  const unfinished = results.filter(({ code, timing }) => code === "SKIPPED" && !timing).length;
  return (
    commands.join("") + (stopped ? `::warning::The run stopped early: ${unfinished} tests did not run\n` : "")
  );
};
