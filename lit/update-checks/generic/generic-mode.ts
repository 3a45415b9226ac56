import { encodeText } from "../../../support/bytes.ts";
import type { CheckGeneration } from "../../config/suite.ts";
import type { Mode } from "../mode.ts";
import { UpdateError } from "../update-error.ts";
import type { Capture, Language } from "./language.ts";
import { generateLineByLine } from "./line-by-line.ts";
import { looksUnsteady, showsFile } from "./unsteady-output.ts";

/** An unindented line that opens a block. */
const defaultLabel = "^\\w.*[{:]$";

const lineComment = /^(?:\/\/|[#;%!]|--)/;

const classes: Record<string, string> = { d: "0-9", w: "A-Za-z0-9_", s: " \t" };

function compile(source: string, flags = ""): RegExp {
  try {
    return new RegExp(encodeText(source), flags);
  } catch (error) {
    throw new UpdateError(`the configuration's settings for checks: ${(error as Error).message}`);
  }
}

/** FileCheck's regular expressions lack `\d`, `\w`, `\s`, `\b` and `(?:`, and escapes within brackets. */
function inFileCheckSyntax(source: string): string {
  return encodeText(source).replace(/\[(?:\\.|[^\]\\])+\]|\\(.)|\(\?:/g, (part, escaped?: string) => {
    if (part === "(?:") return "(";
    if (escaped) return escaped === "b" ? "" : escaped in classes ? `[${classes[escaped]}]` : part;
    const members = part
      .slice(1, -1)
      .replace(/\\(.)/g, (_, member: string) => classes[member] ?? (member === "-" ? "" : member));
    return `[${members}${part.includes("\\-") ? "-" : ""}]`;
  });
}

function nameFinder(source: string): (line: string) => string | undefined {
  const pattern = compile(source);
  return (line) => {
    const match = pattern.exec(line);
    return match ? (match[1] ?? match[0]) : undefined;
  };
}

function captureFinder(captures: Readonly<Record<string, string>>): (line: string) => Capture[] {
  const kinds = Object.entries(captures).map(([stem, source]) => ({
    stem: stem.replace(/\d$/, "$&_"),
    pattern: inFileCheckSyntax(source),
    // A name is never a part of a longer word.
    finder: compile(`(?:(?<!\\w)|(?!\\w))(?:${source})(?:(?<!\\w)|(?!\\w))`, "g"),
  }));
  return (line) =>
    kinds
      .flatMap(({ finder, ...kind }) =>
        [...line.matchAll(finder)].map(({ 0: text, index }) => ({ ...kind, text, start: index })),
      )
      .filter(({ text }) => text !== "")
      .sort((a, b) => a.start - b.start);
}

function languageOf({ label, sourceLabel = label, captures = {} }: CheckGeneration = {}): Language {
  return {
    labelOf: nameFinder(label ?? defaultLabel),
    sourceLabelOf: sourceLabel === undefined ? () => undefined : nameFinder(sourceLabel),
    capturesIn: captureFinder(captures),
    isExact: true,
  };
}

/** Whatever stands before the first RUN line's keyword. */
function commentOfRunLine(_path: string, lines: readonly string[]): string {
  return (
    lines
      .find((line) => line.includes("RUN:"))
      ?.split("RUN:")[0]
      .trim() ?? ""
  );
}

export const genericMode: Mode = {
  generator: "update-checks --mode=generic",
  options: [],
  comment: commentOfRunLine,
  mayVary: looksUnsteady,
  // An unusual mark may be a part of a block comment, outside which the checks would be code.
  mayFollowFile: (run, file) =>
    showsFile(run, file) || !lineComment.test(commentOfRunLine(file.path, file.lines)),
  generate: (job) => generateLineByLine(job, languageOf(job.config.updateChecks)),
};
