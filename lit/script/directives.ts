import { isUtf16, type ByteString } from "../../support/bytes.ts";
import { parseExpression, type Expression } from "./expression.ts";
import { readThroughKeywords } from "./read-test.ts";
import { scanKeywords, type KeywordLine } from "./scan.ts";
import { ScriptError, withContext } from "./script-error.ts";

/** A RUN, DEFINE or REDEFINE directive, with its continuation lines joined and `%(line)` replaced. */
export interface Step {
  readonly keyword: "RUN:" | "DEFINE:" | "REDEFINE:";
  readonly line: number;
  lastLine: number;
  text: string;
}

/** One of the comma-separated parts of an XFAIL, REQUIRES or UNSUPPORTED line. */
export interface Condition {
  readonly line: number;
  readonly text: string;
  /** Absent for `*`. */
  readonly expression?: Expression;
}

export type ConditionKeyword = "XFAIL:" | "REQUIRES:" | "UNSUPPORTED:";

export interface Directives {
  readonly steps: readonly Step[];
  readonly conditions: Readonly<Record<ConditionKeyword, readonly Condition[]>>;
  readonly allowedRetries?: number;
}

export interface Definition {
  readonly name: string;
  readonly value: string;
}

export const keywords = /RUN:|XFAIL:|REQUIRES:|UNSUPPORTED:|ALLOW_RETRIES:|END\.|DEFINE:|REDEFINE:/g;

/** Throws a `ScriptError` when the file cannot be read or a directive is malformed. */
export function readDirectives(path: string, options?: { requireRun: boolean }): Directives {
  return parseDirectives(readThroughKeywords(path, keywords), options);
}

/** Finds the directives in a test's text. Throws a `ScriptError`, in lit's words, for a malformed one. */
export function parseDirectives(source: ByteString, { requireRun = true } = {}): Directives {
  const collector = new Collector();
  for (const found of scanKeywords(source, keywords)) {
    const { keyword, line, text } = found;
    if (keyword === "END." && text.trim() === "") break;
    withContext(
      () => collector.add(found),
      (message) => new ScriptError(`${message}\nin ${keyword} directive on test line ${line}`, line),
    );
  }
  if (isUtf16(source) && collector.steps.length === 0) {
    throw new ScriptError("Test has no 'RUN:' line that can be read: save it as UTF-8, not UTF-16");
  }
  if (requireRun && !collector.steps.some((step) => step.keyword === "RUN:")) {
    throw new ScriptError("Test has no 'RUN:' line");
  }
  return collector.finish();
}

export function describeLines({ line, lastLine }: Step): string {
  return line === lastLine ? `at line ${line}` : `from line ${line} to ${lastLine}`;
}

export function parseDefinition(text: string): Definition {
  const equals = text.indexOf("=");
  if (equals < 0) throw new ScriptError("Substitution's definition does not contain '='");
  const name = text.slice(0, equals).trim();
  if (!/^%\{[a-zA-Z_][-:\w]*\}$/.test(name)) {
    throw new ScriptError(
      `Substitution name '${name}' is malformed as it must start with '%{', it must end with '}', and the rest ` +
        "must start with a letter or underscore and contain only alphanumeric characters, hyphens, underscores, " +
        "and colons",
    );
  }
  return { name, value: text.slice(equals + 1).trim() };
}

function isContinued(directive: { readonly text: string } | undefined): boolean {
  return directive !== undefined && directive.text.endsWith("\\");
}

function withLineNumbers(text: string, line: number): string {
  if (!text.includes("%(line")) return text;
  return text.replace(/%\(line(?: *([+-]) *(\d+))?\)/g, (_, sign = "+", distance = "0") =>
    String(line + Number(sign + distance)),
  );
}

function parseCondition(text: string, line: number): Condition {
  return text === "*" || text.endsWith("\\")
    ? { line, text }
    : { line, text, expression: parseExpression(text) };
}

class Collector {
  readonly steps: Step[] = [];
  private readonly conditions: Record<ConditionKeyword, Condition[]> = {
    "XFAIL:": [],
    "REQUIRES:": [],
    "UNSUPPORTED:": [],
  };
  private readonly retries: { count: number; line: number }[] = [];

  add({ keyword, text, line }: KeywordLine): void {
    switch (keyword) {
      case "RUN:":
      case "DEFINE:":
      case "REDEFINE:":
        return this.addStep(keyword, withLineNumbers(text, line).trimEnd(), line);
      case "XFAIL:":
      case "REQUIRES:":
      case "UNSUPPORTED:":
        return this.addConditions(this.conditions[keyword], text, line);
      case "ALLOW_RETRIES:":
        return this.addRetries(text, line);
    }
  }

  finish(): Directives {
    const open = this.steps.find(isContinued);
    if (open) {
      const message = `Test has unterminated '${open.keyword}' directive (with '\\') ${describeLines(open)}`;
      throw new ScriptError(message, open.lastLine);
    }
    for (const [keyword, conditions] of Object.entries(this.conditions)) {
      const line = conditions.find(isContinued)?.line;
      if (line) throw new ScriptError(`Test has unterminated '${keyword}' lines (with '\\')`, line);
    }
    const [first, second] = this.retries;
    if (second) throw new ScriptError("Test has more than one ALLOW_RETRIES lines", second.line);
    return { steps: this.steps, conditions: this.conditions, allowedRetries: first?.count };
  }

  private addStep(keyword: Step["keyword"], text: string, line: number): void {
    let step = this.steps.at(-1);
    if (step?.keyword === keyword && isContinued(step)) {
      const before = step.text.slice(0, -1);
      if (keyword !== "RUN:" && text === "") throw new ScriptError("Substitution's continuation is empty");
      step.text = keyword === "RUN:" ? before + text : `${before.trimEnd()} ${text.trimStart()}`;
      step.lastLine = line;
    } else {
      step = { keyword, line, lastLine: line, text };
      this.steps.push(step);
    }
    if (keyword !== "RUN:" && !isContinued(step)) parseDefinition(step.text);
  }

  private addConditions(conditions: Condition[], text: string, line: number): void {
    const parts = text.split(",").flatMap((part) => part.trim() || []);
    for (const [index, part] of parts.entries()) {
      const open = index === 0 && isContinued(conditions.at(-1)) ? conditions.pop() : undefined;
      conditions.push(
        open ? parseCondition(open.text.slice(0, -1) + part, open.line) : parseCondition(part, line),
      );
    }
  }

  private addRetries(text: string, line: number): void {
    if (!/^\+?\d+(_\d+)*$/.test(text.trim())) {
      throw new ScriptError(`INTEGER parser requires the input to be an integer (got ${text})`);
    }
    this.retries.push({ count: Number(text.replaceAll("_", "")), line });
  }
}
