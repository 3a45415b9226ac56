// The checks of clang's IR go above each function of the source.
import { decodeText } from "../../../support/bytes.ts";
import { groupBy } from "../../../support/group-by.ts";
import { appendAll } from "../../../support/lines.ts";
import type { Substitution } from "../../config/suite.ts";
import { quote } from "../../../support/quote.ts";
import { PythonPattern } from "../../script/python/pattern.ts";
import type { Job, Mode, SourceLine } from "../mode.ts";
import type { TestShell } from "../test-shell.ts";
import { sourceFunctions, type SourceFunction } from "./clang-functions.ts";
import { FunctionChecks } from "./function-checks.ts";
import type { GlobalChecks } from "./global-checks.ts";
import { irStyle, type IrFunction } from "./ir-style.ts";
import { generateIr } from "./opt-mode.ts";
import { isGlobalsSpacer, rewrite } from "./source-lines.ts";

/** For files outside clang's own suite, whose configuration has replaced these already. */
async function substitutions(shell: TestShell, lines: readonly string[]): Promise<Substitution[]> {
  const usesFrontEnd = lines.some((line) => line.includes("%clang_cc1"));
  const headers = usesFrontEnd ? await shell.outputOf("clang -print-file-name=include").catch(() => "") : "";
  return [
    {
      pattern: "%clang_cc1\\b",
      replacement: `clang -cc1 -internal-isystem ${quote(decodeText(headers).trim())} -nostdsysteminc`,
    },
    { pattern: "%clangxx\\b", replacement: "clang --driver-mode=g++" },
    { pattern: "%clang\\b", replacement: "clang" },
  ];
}

function symbolsOn({ text, format }: SourceLine, candidates: readonly SourceFunction[]): Set<string> {
  // A header's function can have the number of any line, and a short name occurs in any comment.
  if (text.trimStart().startsWith("//")) return new Set();
  const isWanted = ({ spelling }: SourceFunction): boolean =>
    format.functions.length === 0 ||
    format.functions.some((source) => PythonPattern.of(source).occursIn(spelling));
  return new Set(
    candidates
      .filter((found) => text.includes(found.landmark) && isWanted(found))
      .map(({ symbol }) => symbol),
  );
}

function inPlace(
  job: Job,
  byLine: ReadonlyMap<number, SourceFunction[]>,
  functions: FunctionChecks<IrFunction>,
  globals: GlobalChecks,
): string[] {
  let hasMetFunction = false;
  /** The old checks just above, which stay if their function is not among the chosen ones. */
  let held: string[] = [];
  return rewrite(job, (line, output) => {
    const { text, index, format } = line;
    if (isGlobalsSpacer(text, "//")) return void (held = []);
    if (job.checks.has(text)) return void held.push(text);
    const candidates = byLine.get(index + 1) ?? [];
    const symbols = [...symbolsOn(line, candidates)];
    if (symbols.length === 0 && format.functions.length > 0) {
      if (text.trim() === "//" && held.length > 0) return void held.push(text);
      appendAll(output, held);
    }
    held = [];
    for (const symbol of symbols) {
      while (output.at(-1)?.trim() === "//") output.pop();
      if (!hasMetFunction) appendAll(output, globals.checksAt("before functions", job.format));
      hasMetFunction = true;
      if (symbol !== symbols[0]) output.push("//");
      appendAll(output, functions.checksFor(symbol, format));
    }
    output.push(text);
  });
}

async function generate(job: Job): Promise<string[]> {
  const found: SourceFunction[][] = [];
  for (const run of job.format["include-generated-funcs"] ? [] : job.runs)
    found.push(await sourceFunctions(run, job));
  const byLine = groupBy(found.flat(), ({ line }) => line);
  const functions = new FunctionChecks(job, irStyle(job));
  return generateIr(job, functions, (globals) => inPlace(job, byLine, functions, globals));
}

export const ccMode: Mode = {
  generator: "utils/update_cc_test_checks.py",
  options: ["functions", "x86_extra_scrub", "function-signature", "check-attributes", "check-globals"],
  tool: /^%?clang(\+\+|xx|_cc1)?(-\d+)?$/,
  accepts: (stages, isTool) => stages.slice(0, 1).some((stage) => isTool(stage) && !stage.isNegated),
  substitutions,
  comment: () => "//",
  // Line numbers reach the IR through debug information, sanitizers, OpenMP and `__LINE__`.
  mayFollowFile: () => true,
  generate,
};
