import type { Finding } from "../../filecheck/lint/finding.ts";
import { isFailure, type Annotation, type Verdict } from "../run/result.ts";

export function annotationOf(
  { file, line, column, message, rule, excerpt }: Finding,
  severity: Annotation["severity"],
): Annotation {
  return { severity, path: file, line, column, message: `${message} [${rule}]`, excerpt };
}

/** As errors, the findings fail the test, and the log starts with them. */
export function withFindings(
  verdict: Verdict,
  findings: readonly Finding[],
  severity: "warning" | "error",
): Verdict {
  if (findings.length === 0) return verdict;
  const found = findings.map((finding) => annotationOf(finding, severity));
  const annotations = [...(verdict.annotations ?? []), ...found];
  if (severity === "warning" || verdict.code === "EXCLUDED") return { ...verdict, annotations };
  const errors = found.map(
    ({ path, line, column, message }) => `${path}:${line}:${column}: error: ${message}\n`,
  );
  const code = isFailure(verdict) ? verdict.code : "FAIL";
  return { ...verdict, code, annotations, output: errors.join("") + verdict.output };
}
