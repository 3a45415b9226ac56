import { splitLines } from "../../../support/lines.ts";
import type { CheckRun } from "../capture.ts";
import { escapeSpecialText } from "../escapes.ts";
import { leavesGaps } from "../filters.ts";
import type { Job, Mode } from "../mode.ts";
import { UpdateError } from "../update-error.ts";
import { dialectOf, selectionDags, type Dialect } from "./assembly-dialects.ts";
import { checkEachLine, FunctionChecks, type Site, type Style } from "./function-checks.ts";
import type { OutputFunction } from "./function-table.ts";
import { layOutIr } from "./ir-layout.ts";
import { checkedPart, filterBody, tidyAssembly } from "./scrub.ts";
import { commentByExtension, unusedPrefixLines, withoutChecks } from "./source-lines.ts";
import { assemblyVocabulary } from "./value-kinds.ts";

interface AssemblyFunction extends OutputFunction {
  readonly label: string;
  /** The body, scrubbed so far that another target may have the same. */
  sharedBody(): string;
}

function dialectFor({ from, lineNumber }: CheckRun, { source, format }: Job): Dialect {
  const command = from.producers.at(-1)?.words.join(" ") ?? "";
  if (/-debug-only[= ]isel( |$)/.test(command)) return selectionDags;
  const inModule = source.find(({ text }) => /^\s*target\s+triple\s*=/.test(text))?.text.split('"')[1];
  const triple = /-m?triple[= ](\S+)/.exec(command)?.[1] ?? inModule;
  const architecture = /-march[= ](\S+)/.exec(command)?.[1] ?? format["default-march"] ?? "";
  const dialect = triple ? dialectOf(triple) : (dialectOf(architecture) ?? dialectOf("x86"));
  if (!dialect)
    throw new UpdateError(`the assembly of '${triple}' is not known; see --mode=generic`, lineNumber);
  return dialect;
}

function read(run: CheckRun, job: Job): AssemblyFunction[] {
  const { opening, closing, afterName = ":", scrub = (body: string) => body } = dialectFor(run, job);
  const output = job.isRepair ? escapeSpecialText(run.output) : run.output;
  const matches = output.matchAll(new RegExp(`${opening}(?<body>[^]*?)${closing}`, "gm"));
  return [...matches].map(({ groups: { name, body } = {} }) => {
    const tidy = tidyAssembly(filterBody(body, job.format));
    return {
      name,
      label: name + afterName,
      body: checkedPart(name, scrub(tidy, job.format, false)),
      sharedBody: () => scrub(tidy, job.format, true),
    };
  });
}

function merge(first: AssemblyFunction, second: AssemblyFunction): AssemblyFunction | undefined {
  if (first.body === second.body) return first;
  const body = first.sharedBody();
  return body === second.sharedBody() ? { ...first, body } : undefined;
}

function write({ label, body }: AssemblyFunction, site: Site, { isRepair }: Job): string[] {
  const lines = splitLines(body).filter((line) => line !== "" || !(isRepair && leavesGaps(site.format)));
  // Directives may stand between the label and the body.
  const first = leavesGaps(site.format)
    ? []
    : lines.splice(0, 1).map((line) => `${site.lead}:       ${line}`);
  const rest = body.includes("<MC") ? site.scope.generalize(lines, assemblyVocabulary) : lines;
  return [`${site.lead}-LABEL: ${label}`, ...first, ...checkEachLine(rest, site)];
}

function generate(job: Job): string[] {
  // In a MIR file the checks go into the IR, which is indented.
  const inner = { ...job, comment: job.path.endsWith(".mir") ? "  ;" : ";" };
  const style: Style<AssemblyFunction> = {
    separator: () => inner.comment,
    read: (run) => read(run, job),
    merge,
    write: (printed, site) => write(printed, site, job),
  };
  const functions = new FunctionChecks(inner, style);
  const lines = job.format["include-generated-funcs"]
    ? [...withoutChecks(job), ...functions.checksForAll(job.format)]
    : layOutIr(job, functions);
  functions.reportLosses();
  return [...lines, ...unusedPrefixLines(job, functions.usedPrefixes)];
}

export const llcMode: Mode = {
  generator: "utils/update_llc_test_checks.py",
  options: [
    "function",
    "extra_scrub",
    "no_x86_scrub_sp",
    "x86_scrub_rip",
    "no_x86_scrub_mem_shuffle",
    "tool",
    "default-march",
  ],
  tool: /^(ts-)?llc(-\d+)?$/,
  comment: commentByExtension,
  generate,
};
