import { isUtf16, type ByteString } from "../../support/bytes.ts";
import { parseDefinition } from "./definitions.ts";
import { parseExpression, type Expression } from "./expression.ts";
import { readThroughKeywords } from "./read-test.ts";
import { scanKeywords, type KeywordLine } from "./scan.ts";
import { ScriptError, withContext } from "./script-error.ts";

/** A RUN, DEFINE or REDEFINE directive, with its continuation lines joined and `%(line)` replaced. */
export interface Step {
  readonly keyword: "RUN:" | "DEFINE:" | "REDEFINE:";
  readonly line: number;
  readonly lastLine: number;
  readonly text: string;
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
  if (isUtf16(source) && !collector.hasStep()) {
    throw new ScriptError("Test has no 'RUN:' line that can be read: save it as UTF-8, not UTF-16");
  }
  if (requireRun && !collector.hasStep("RUN:")) {
    throw new ScriptError("Test has no 'RUN:' line");
  }
  return collector.finish();
}

export function describeLines({ line, lastLine }: Pick<Step, "line" | "lastLine">): string {
  return line === lastLine ? `at line ${line}` : `from line ${line} to ${lastLine}`;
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

/** A step that may go on. Its lines are joined at the end, since doing so for each would take quadratic time. */
interface OpenStep extends Pick<Step, "keyword" | "line"> {
  lastLine: number;
  readonly pieces: string[];
}

function awaitsLine({ pieces }: OpenStep): boolean {
  return pieces.at(-1)?.endsWith("\\") ?? false;
}

class Collector {
  private readonly steps: OpenStep[] = [];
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

  hasStep(keyword?: Step["keyword"]): boolean {
    return this.steps.some((step) => keyword === undefined || step.keyword === keyword);
  }

  finish(): Directives {
    const open = this.steps.find(awaitsLine);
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
    const steps = this.steps.map(({ keyword, line, lastLine, pieces }) => ({
      keyword,
      line,
      lastLine,
      text: pieces.join(""),
    }));
    return { steps, conditions: this.conditions, allowedRetries: first?.count };
  }

  private addStep(keyword: Step["keyword"], text: string, line: number): void {
    let step = this.steps.at(-1);
    if (step?.keyword === keyword && awaitsLine(step)) {
      if (keyword !== "RUN:" && text === "") throw new ScriptError("Substitution's continuation is empty");
      const before = step.pieces.pop()?.slice(0, -1) ?? "";
      const pieces = keyword === "RUN:" ? [before, text] : [before.trimEnd(), ` ${text.trimStart()}`];
      step.pieces.push(...pieces.filter((piece) => piece !== ""));
      step.lastLine = line;
    } else {
      step = { keyword, line, lastLine: line, pieces: [text] };
      this.steps.push(step);
    }
    if (keyword !== "RUN:" && !awaitsLine(step)) parseDefinition(step.pieces.join(""));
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
