import { appendAll, splitLines } from "../../../support/lines.ts";
import { indentOf, stripEnd } from "../blanks.ts";
import type { CheckRun } from "../capture.ts";
import { escapeSpecialText } from "../escapes.ts";
import type { Job, Mode, SourceLine } from "../mode.ts";
import { FunctionChecks, type Site } from "./function-checks.ts";
import type { OutputFunction } from "./function-table.ts";
import { llcMode } from "./llc-mode.ts";
import { withRegisterVariables } from "./mir-registers.ts";
import { commentByExtension, trimmedSource, unusedPrefixLines } from "./source-lines.ts";

interface MachineFunction extends OutputFunction {
  readonly fixedStack: string;
}

const documents = /^---\n *name: *(?<name>[\w.-]+)$(?<header>[^]*?)^ *body: *\|\n(?<body>[^]*?)\n\.\.\.$/gm;
const nameField = /^ *name: *([\w.-]+)/;

/** Metadata that has no number is printed as its address, which differs from run to run. */
function withoutAddresses(body: string): string {
  return body.replace(/<0x[0-9a-f]{7,}>/g, "<0x{{[0-9a-f]+}}>");
}

function read({ output }: CheckRun, { isRepair }: Job): MachineFunction[] {
  return [...output.matchAll(documents)].map(({ groups: { name, header, body } = {} }) => ({
    name,
    body: withRegisterVariables(splitLines(withoutAddresses(isRepair ? escapeSpecialText(body) : body))).join(
      "\n",
    ),
    fixedStack: /^ *fixedStack: *(?:\[\])? *\n([^]*?)^ *stack:/m.exec(header)?.[1] ?? "",
  }));
}

function write(
  { name, body, fixedStack }: MachineFunction,
  { prefix, format }: Site,
  skipsBlockLabel: boolean,
): string[] {
  const lines = body.split("\n").slice(skipsBlockLabel ? 1 : 0);
  if (lines.length === 0) return [];
  const indent = indentOf(lines[0]);
  const lead = `${indent}; ${prefix}`;
  const checks = [`${lead}-LABEL: name: ${name}`];
  if (format["print-fixed-stack"]) {
    checks.push(`${lead}: fixedStack:`, ...splitLines(fixedStack).map((line) => `${lead}-NEXT: ${line}`));
  }
  const first = lines.findIndex((line) => line.trim() !== "");
  for (const [index, line] of lines.entries()) {
    // A blank line is indented, so EMPTY would not match it.
    if (line.trim() === "") checks.push(`${lead}-NEXT: {{${line}$}}`);
    else checks.push(stripEnd(`${lead}${index === first ? "" : "-NEXT"}: ${line.slice(indent.length)}`));
  }
  return checks;
}

/** The checks of these go inside the block. */
function singleBlockFunctions(source: readonly SourceLine[]): Set<string> {
  const counts: { name: string; blocks: number }[] = [];
  for (const { text } of source) {
    const name = nameField.exec(text)?.[1];
    if (name) counts.push({ name, blocks: 0 });
    else if (counts.length > 0 && /^ *bb\.\d+.*:$/.test(text)) counts[counts.length - 1].blocks++;
  }
  return new Set(counts.flatMap(({ name, blocks }) => (blocks === 1 ? name : [])));
}

type Place = "outside" | "document" | "header" | "block heading" | "body" | "IR heading" | "IR body";

/** The lines that stay above the checks, in the places that end where these go. */
const headings: Partial<Record<Place, RegExp>> = {
  "block heading": /^ *(;|bb.\d.*: *$|[a-z]+:( |$)|$)/,
  "IR heading": /^ *(;|$)/,
};

function layOut(
  job: Job,
  source: readonly SourceLine[],
  singleBlock: ReadonlySet<string>,
  functions: FunctionChecks<MachineFunction>,
): string[] {
  const output = [job.note];
  // A run prefers the prefixes that most others have too.
  const uses = (prefix: string): number =>
    job.runs.filter(({ prefixes }) => prefixes.includes(prefix)).length;
  const prefixLists = job.runs.map(({ prefixes }) => prefixes.toSorted((a, b) => uses(b) - uses(a)));
  let place: Place = "outside";
  let name = "";
  for (const { text, format } of source) {
    if (text === job.note) continue;
    const addChecks = (next: Place): Place => {
      if (!format.disable) appendAll(output, functions.checksFor(name, format, prefixLists));
      return next;
    };
    if (headings[place]?.test(text) === false) place = addChecks(place === "IR heading" ? "IR body" : "body");
    const isGenerated =
      place !== "outside" && !format.disable && (job.checks.has(text) || text.trim() === ";");
    if (!isGenerated) output.push(text);

    if (place === "outside") {
      name = /^\s*define\s[^@]*@([\w.]+)\s*\(/.exec(text)?.[1] ?? "";
      place = name ? "IR heading" : /^---[| ]*$/.test(text) ? "document" : place;
    } else if (place === "header") {
      if (/^ *body: *\|/.test(text)) place = singleBlock.has(name) ? "block heading" : addChecks("body");
    } else if (text.trim() === (place === "IR body" ? "}" : "...")) {
      place = "outside";
    } else if (place === "document") {
      name = nameField.exec(text)?.[1] ?? "";
      if (name) place = "header";
    }
  }
  return output;
}

function generate(job: Job): string[] {
  const source = trimmedSource(job);
  const singleBlock = singleBlockFunctions(source);
  const functions = new FunctionChecks<MachineFunction>(job, {
    separator: (previous) => `${indentOf(previous)};`,
    read: (run) => read(run, job),
    merge: (first, second) =>
      first.body === second.body && first.fixedStack === second.fixedStack ? first : undefined,
    write: (printed, site) => write(printed, site, singleBlock.has(printed.name)),
  });
  const lines = layOut(job, source, singleBlock, functions);
  functions.reportLosses();
  return job.isRepair ? [...lines, ...unusedPrefixLines(job, functions.usedPrefixes)] : lines;
}

export const mirMode: Mode = {
  generator: "utils/update_mir_test_checks.py",
  options: ["print-fixed-stack"],
  tool: llcMode.tool,
  accepts: (stages, isTool) => stages.length === 1 && isTool(stages[0]) && !stages[0].isNegated,
  comment: commentByExtension,
  generate,
};
