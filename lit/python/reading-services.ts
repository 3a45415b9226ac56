// What `lit.TestRunner` asks of the parser and the substitutions.
import { readFileSync } from "node:fs";
import { escapeRegex } from "../../support/escape-regex.ts";
import type { Substitution, TestConfig } from "../config/suite.ts";
import {
  keywords as standardKeywords,
  parseDirectives,
  type Condition,
  type Directives,
  type Step,
} from "../script/directives.ts";
import { evaluate as evaluateExpression, parseExpression } from "../script/expression.ts";
import { pathSubstitutions as substitutionsOfPaths } from "../script/path-substitutions.ts";
import { findReasonToSkip } from "../script/prepare.ts";
import { scanKeywords, type KeywordLine } from "../script/scan.ts";
import { ScriptError } from "../script/script-error.ts";
import { Substituter } from "../script/substitute.ts";
import { splitLabel } from "./labels.ts";

interface Paths {
  readonly source: string;
  readonly tempBase: string;
}

function literally(words: readonly string[]): string[] {
  return words.map(escapeRegex);
}

export function scan({ path, keywords }: { path: string; keywords: string[] }): KeywordLine[] {
  if (keywords.length === 0) return [];
  return [...scanKeywords(readFileSync(path, "latin1"), new RegExp(literally(keywords).join("|"), "g"))];
}

/** The lines that have one of the format's own keywords are given back apart, and are no directives. */
export function parse(request: {
  path: string;
  keywords: string[];
  requireRun: boolean;
}): Directives & { otherLines: KeywordLine[] } {
  const { path, keywords, requireRun } = request;
  const standard = new RegExp(`^(?:${standardKeywords.source})$`);
  const taken = keywords.find(
    (keyword, index) => standard.test(keyword) || keywords.indexOf(keyword) < index,
  );
  if (taken) throw new ScriptError(`Parser for keyword '${taken}' already exists`);

  const source = readFileSync(path, "latin1");
  const lines = source.split("\n");
  const otherLines: KeywordLine[] = [];
  for (const found of scanKeywords(
    source,
    new RegExp([standardKeywords.source, ...literally(keywords)].join("|"), "g"),
  )) {
    if (found.keyword === "END." && found.text.trim() === "") break;
    if (standard.test(found.keyword)) continue;
    otherLines.push(found);
    lines[found.line - 1] = "";
  }
  return { ...parseDirectives(lines.join("\n"), { requireRun }), otherLines };
}

/** Reads the lines of a format's own keyword as one standard directive with its continuations. */
export function joinStep({
  keyword,
  lines,
}: {
  keyword: string;
  lines: [line: number, text: string][];
}): Step {
  const source: string[] = [];
  for (const [line, text] of lines) source[Math.max(line - 1, source.length)] = keyword + text;
  return parseDirectives(Buffer.from(source.join("\n")).toString("latin1"), { requireRun: false }).steps[0];
}

export function defaultEnvironment(_: object, { config }: { config: TestConfig }): TestConfig["environment"] {
  return config.environment;
}

export function evaluate({ text, features }: { text: string; features: string[] }): boolean {
  return evaluateExpression(parseExpression(text), features);
}

export function reasonToSkip(
  request: Pick<TestConfig, "features" | "limitToFeatures"> & { requires: string[]; unsupported: string[] },
): string | undefined {
  const conditionOf = (text: string): Condition => ({ line: 0, text, expression: parseExpression(text) });
  const conditions = {
    "XFAIL:": [],
    "REQUIRES:": request.requires.map(conditionOf),
    "UNSUPPORTED:": request.unsupported.map(conditionOf),
  };
  return findReasonToSkip({ conditions }, request)?.message;
}

export function pathSubstitutions(paths: Paths): [key: string, value: string][] {
  return substitutionsOfPaths.map(([key, value]) => [key, value({ ...paths, cwd: "" })]);
}

interface SubstituteRequest {
  readonly steps: readonly Step[];
  readonly substitutions: readonly Substitution[];
  readonly features: readonly string[];
  readonly limit: number | null;
  /** Without these, `%s` and its kin are replaced only if they are among the substitutions. */
  readonly paths?: Paths;
}

/** Gives the commands, each with the label that it had. */
export function substitute(request: SubstituteRequest, { config }: { config: TestConfig }): string[] {
  const { steps, substitutions, features, limit, paths } = request;
  const substituter = new Substituter(
    { ...config, format: undefined, substitutions, features, recursiveExpansionLimit: limit ?? undefined },
    paths && { ...paths, cwd: "" },
  );
  return steps.flatMap((step) => {
    if (step.keyword !== "RUN:") {
      substituter.define(step);
      return [];
    }
    const { label, command } = splitLabel(step.text);
    return (label === undefined ? "" : `%dbg(${label}) `) + substituter.expand(command);
  });
}
