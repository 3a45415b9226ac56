import type { Job, Mode } from "../mode.ts";
import { FunctionChecks } from "./function-checks.ts";
import { GlobalChecks } from "./global-checks.ts";
import { layOutIr } from "./ir-layout.ts";
import { irStyle, type IrFunction, type OldPatterns } from "./ir-style.ts";
import {
  commentByExtension,
  definedFunction,
  isGlobalsSpacer,
  unusedPrefixLines,
  withoutChecks,
} from "./source-lines.ts";

/** Each unbroken run of checks after a label. What continues the label's line is left out. */
function readOldPatterns({ source, checks, resetsNames }: Job): OldPatterns {
  const patterns = new Map<string, string[]>();
  let current: { prefix: string; patterns: string[] } | undefined;
  for (const { text } of resetsNames ? [] : source) {
    const check = checks.parse(text);
    if (!check || check.prefix !== current?.prefix) current = undefined;
    if (check?.suffix === "-LABEL") {
      const name = /^(?:define\s[^@]*)?@"?([\w.$-]+)"?\s*\(/.exec(check.pattern)?.[1];
      current = name === undefined ? undefined : { prefix: check.prefix, patterns: [] };
      if (current) patterns.set(`${check.prefix} ${name}`, current.patterns);
    } else if (check && check.suffix !== "-SAME") {
      current?.patterns.push(check.pattern);
    }
  }
  return (name, prefix) => patterns.get(`${prefix} ${name}`);
}

function reindent(text: string): string {
  return text.replace(/^[ \t]+(#dbg_)?/, (_, record?: string) => (record ? `    ${record}` : "  "));
}

function inPlace(job: Job, functions: FunctionChecks<IrFunction>, globals: GlobalChecks): string[] {
  let hasMetFunction = false;
  return layOutIr(job, functions, {
    inside: reindent,
    outside({ text, format }, previousWasDropped) {
      // A check outside functions is the author's, unless it looks like one of a global or follows one.
      const isGenerated = job.checks.has(text) && (previousWasDropped || /\[\[|@/.test(text));
      if (isGenerated || isGlobalsSpacer(text, ";")) return [];
      if (hasMetFunction || definedFunction(text) === undefined) return [reindent(text)];
      hasMetFunction = true;
      return [...globals.checksAt("before functions", format), reindent(text)];
    },
  });
}

/** The new lines of a file whose output is IR. `layOut` places the checks, unless all go at the end. */
export function generateIr(
  job: Job,
  functions: FunctionChecks<IrFunction>,
  layOut: (globals: GlobalChecks) => string[],
): string[] {
  const { format, source } = job;
  const globals = new GlobalChecks(job, functions);
  const atEnd = format["include-generated-funcs"];
  const lines = atEnd
    ? [
        ...withoutChecks(job),
        ...globals.checksAt("before functions", format),
        ...functions.checksForAll(format),
      ]
    : layOut(globals);
  functions.reportLosses();
  const lastFormat = atEnd ? format : (source.findLast((line) => !line.format.disable)?.format ?? format);
  return [
    ...lines,
    ...globals.checksAt("after functions", lastFormat),
    ...unusedPrefixLines(job, functions.usedPrefixes),
  ];
}

export const optMode: Mode = {
  generator: "utils/update_test_checks.py",
  options: [
    "tool",
    "function",
    "preserve-names",
    "function-signature",
    "scrub-attributes",
    "check-attributes",
    "check-globals",
  ],
  tool: /^(ts-)?(clspv-)?opt(-\d+)?$/,
  comment: commentByExtension,
  generate(job) {
    const functions = new FunctionChecks(job, irStyle(job, readOldPatterns(job)));
    return generateIr(job, functions, (globals) => inPlace(job, functions, globals));
  },
};
