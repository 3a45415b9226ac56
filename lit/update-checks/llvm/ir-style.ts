// The checks of a function in LLVM IR.
import { escapeRegex } from "../../../support/escape-regex.ts";
import { splitLines } from "../../../support/lines.ts";
import { PythonPattern } from "../../script/python/pattern.ts";
import type { CheckRun } from "../capture.ts";
import { escapeSpecialText } from "../escapes.ts";
import { leavesGaps } from "../filters.ts";
import type { Format } from "../format-options.ts";
import type { Job } from "../mode.ts";
import type { Site, Style } from "./function-checks.ts";
import type { OutputFunction } from "./function-table.ts";
import { checkedPart, filterBody, tidyIr } from "./scrub.ts";
import { functionVocabulary } from "./value-kinds.ts";

export interface IrFunction extends OutputFunction {
  /** The body before names were replaced with the user's regular expressions. */
  readonly plainBody: string;
  /** From the comment above it, if that is checked. */
  readonly attributes: string;
  /** What stands between `define` and the name, if signatures are checked. */
  readonly result: string;
  /** From the opening parenthesis on, or that alone. */
  readonly signature: string;
}

/** The patterns of a function's existing checks, whose variable names are to be kept. */
export type OldPatterns = (name: string, prefix: string) => readonly string[] | undefined;

const definitions =
  /^(?:; Function Attrs: (?<attributes>[\w ():,]+)\n)?[ \t]*define\s+(?<result>[^@\n]*)@(?<name>[\w.$-]+)\s*(?<signature>\(.*\{)\n(?<body>[^]*?)^\}$/gm;

/** Writes each match of a user's expression as that expression, with the text of its groups filled in. */
function withExpressions(text: string, format: Format, where: "anywhere" | "at the start"): string {
  for (const source of format["replace-value-regex"]) {
    const all = PythonPattern.of(source).matchesIn(text);
    const matches = where === "anywhere" ? all : all.filter(({ index }) => index === 0);
    const filled = matches.map(([, ...groups]) =>
      source.replace(/\(.*?\)/g, (group) =>
        groups.length > 0 ? escapeAsPython(groups.shift() ?? "") : group,
      ),
    );
    for (const expression of new Set(filled))
      text = PythonPattern.of(expression).replacer(`{{${expression}}}`)(text);
  }
  return text;
}

function escapeAsPython(text: string): string {
  return escapeRegex(text).replace(/[-&~# ]/g, "\\$&");
}

function read({ output }: CheckRun, { format, isRepair }: Job): IrFunction[] {
  const hasSignature = format["function-signature"];
  return [...(isRepair ? escapeSpecialText(output) : output).matchAll(definitions)].map(({ groups = {} }) => {
    const tidy = tidyIr(filterBody(groups.body, format));
    const plainBody = format["scrub-attributes"] ? tidy.replace(/(?: |#\d+)+$/gm, "") : tidy;
    return {
      name: withExpressions(groups.name, format, "at the start"),
      body: withExpressions(checkedPart(groups.name, plainBody), format, "anywhere"),
      plainBody,
      attributes: (format["check-attributes"] && groups.attributes) || "",
      result: hasSignature ? groups.result : "",
      signature: hasSignature ? tidyIr(groups.signature) : "(",
    };
  });
}

function withoutComments(text: string): string {
  return text.includes(";") ? text.replace(/(?<!\s)\s*;.*/g, "") : text;
}

/** Functions that differ only in comments and in the names of their arguments share their checks. */
function merge(first: IrFunction, second: IrFunction, { version }: Format): IrFunction | undefined {
  if (first.attributes !== second.attributes || first.result !== second.result) return undefined;
  if (first.body === second.body && first.signature === second.signature) return first;

  const argumentNames = new Set<string>();
  const anonymous = (text: string, isSignature: boolean): string => {
    const { texts, values } = functionVocabulary(version).cut(text);
    const spelt = values.map(({ kind, before, name, after }) => {
      if (kind.sigil === "%" && isSignature) argumentNames.add(name);
      return kind.sigil === "%" && argumentNames.has(name) ? "" : before + name + after;
    });
    return withoutComments(texts.map((part, index) => part + (spelt[index] ?? "")).join(""));
  };
  const isSame =
    anonymous(first.signature, true) === anonymous(second.signature, true) &&
    anonymous(first.plainBody, false) === anonymous(second.plainBody, false);
  return isSame ? { ...first, body: second.plainBody, signature: second.signature } : undefined;
}

/** Drops the comment, and spells out a leading dot, which LLVM's variable names do. */
export function prepareIrLine(line: string, keepsDots = false): string {
  return withoutComments(keepsDots ? line : line.replaceAll("%.", "%dot"));
}

function heading(
  { name, attributes, result }: IrFunction,
  signature: string,
  { lead, format }: Site,
): string[] {
  const lines = attributes ? [`${lead}: Function Attrs: ${attributes}`] : [];
  const define = !format["function-signature"]
    ? ""
    : format.version > 1
      ? `define ${result}`
      : "define {{[^@]+}}";
  const label = `${lead}-LABEL: ${define}@${name}`;
  if (!signature.includes("[[")) return [...lines, label + signature];
  // A label can hold no variable.
  const cut = format.version >= 3 ? 1 : 0;
  return [...lines, label + signature.slice(0, cut), `${lead}-SAME: ${signature.slice(cut)}`];
}

function write(printed: IrFunction, site: Site, job: Job, oldPatterns: OldPatterns): string[] {
  const { lead, prefix, scope } = site;
  const keepsNames = site.format["preserve-names"] && !job.format["include-generated-funcs"];
  const prepare = (line: string): string => prepareIrLine(line, keepsNames && job.isRepair);
  const generalize = (lines: string[], old?: readonly string[]): string[] =>
    keepsNames ? lines : scope.generalize(lines, functionVocabulary(job.format.version), old);

  let signature = prepare(printed.signature);
  if (job.format["check-globals"] === "none")
    signature = signature.replace(/(?:!(?!dbg\b)[a-zA-Z_]\w*(?:\s+!\d+)?\s*)+/g, "{{.*}}");
  const lines = heading(printed, generalize([signature])[0], site);

  const next = leavesGaps(job.format) ? `${lead}:  ` : `${lead}-NEXT:  `;
  let followsBlank = false;
  for (const line of generalize(splitLines(printed.body).map(prepare), oldPatterns(printed.name, prefix))) {
    if (line !== "") lines.push((followsBlank ? `${lead}:       ` : next) + line);
    followsBlank = line === "";
  }
  return lines;
}

export function irStyle(job: Job, oldPatterns: OldPatterns = () => undefined): Style<IrFunction> {
  return {
    terminator: job.comment,
    read: (run) => read(run, job),
    merge: (first, second) => merge(first, second, job.format),
    write: (printed, site) => write(printed, site, job, oldPatterns),
  };
}
