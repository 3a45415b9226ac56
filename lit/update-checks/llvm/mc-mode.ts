// Each line of the test is assembled or disassembled by itself, and gets its checks just below.
import { splitLines } from "../../../support/lines.ts";
import { compareText } from "../../../support/order.ts";
import type { CheckRun } from "../capture.ts";
import { escapeSpecialText } from "../escapes.ts";
import type { Job, Mode, SourceLine } from "../mode.ts";
import { generatorOf } from "../note.ts";
import { choosePrefixes, conflictError, describeConflict } from "../shared-prefixes.ts";
import { diagnostic, outcomesOf } from "./mc-outcomes.ts";
import { isSpacer, rewrite, trimmedSource, unusedPrefixLines } from "./source-lines.ts";

const runLine = /^\s*(?:\/\/|[;#])\s*RUN:/;

function isInstruction(line: string, comment: string): boolean {
  return line.trim() !== "" && !line.trim().startsWith(comment) && !/^\s*(?:\/\/|[;#])[^:]+:/.test(line);
}

function checksFor(
  instruction: string,
  outcomeUnder: (run: CheckRun) => string,
  job: Job,
  used: Set<string>,
  hadChecks: boolean,
): string[] {
  const { chosen, conflict } = choosePrefixes(job.runs, outcomeUnder);
  if (conflict && chosen.length === 0 && hadChecks) throw conflictError(`'${instruction}'`, conflict);
  if (conflict) job.warn(describeConflict(`'${instruction}'`, conflict));

  const checks: string[] = [];
  for (const { prefix, run } of chosen) {
    const outcome = outcomeUnder(run);
    const lines = splitLines(job.isRepair ? escapeSpecialText(outcome) : outcome);
    const lead = `${job.comment} ${prefix}`;
    if (lines.length > 0 || !job.isRepair) used.add(prefix);
    if (diagnostic.test(outcome)) checks.push(`${lead}: :[[@LINE-${checks.length + 1}]]${lines[0]}`);
    else checks.push(...lines.map((line, index) => `${lead}${index > 0 ? "-NEXT" : ""}: ${line}`));
  }
  return checks;
}

/** Sorts the paragraphs or drops repeated ones, going by their first instruction or RUN line. */
function rearranged(lines: readonly string[], { format, comment }: Job): string[] {
  const seen = new Set<string | undefined>();
  const paragraphs = lines
    .join("\n")
    .split("\n\n")
    .flatMap((text) => {
      const key = text.split("\n").find((line) => isInstruction(line, comment) || runLine.test(line));
      if (format.unique && key !== undefined && seen.has(key)) return [];
      seen.add(key);
      return { text, order: (runLine.test(key ?? "") ? "0" : "1") + (key ?? text.split("\n")[0]) };
    });
  if (format.sort) paragraphs.sort((a, b) => compareText(a.order, b.order));
  return paragraphs
    .map(({ text }) => text)
    .join("\n\n")
    .split("\n");
}

/** Each instruction once, with whether checks follow its first line. */
function instructionsIn(source: readonly SourceLine[], { comment, checks }: Job): Map<string, boolean> {
  const instructions = new Map<string, boolean>();
  for (const [index, { text, format }] of source.entries()) {
    if (!format.disable && !instructions.has(text) && isInstruction(text, comment))
      instructions.set(text, checks.has(source[index + 1]?.text ?? ""));
  }
  return instructions;
}

async function generate(job: Job): Promise<string[]> {
  const { comment, format } = job;
  const source = trimmedSource(job);
  const instructions = instructionsIn(source, job);
  const outcomes = new Map<CheckRun, ReadonlyMap<string, string>>();
  for (const run of job.runs) outcomes.set(run, await outcomesOf([...instructions.keys()], run, job));
  const used = new Set<string>();
  const checks = new Map<string, string[]>();
  for (const [text, hadChecks] of instructions)
    checks.set(
      text,
      checksFor(text, (run) => outcomes.get(run)?.get(text) ?? "", job, used, hadChecks),
    );

  // LLVM's script puts a blank line after one with no checks, on every run. We do on the first.
  const nothing = generatorOf(source.map(({ text }) => text)) === undefined ? [""] : [];
  const lines = rewrite(job, ({ text }, output) => {
    const own = checks.get(text);
    if (own) output.push(text, ...(own.length > 0 ? own : nothing));
    else if (
      !job.checks.has(text) &&
      !isSpacer(text, comment) &&
      !(comment === "#" && text.includes("# COM: "))
    )
      output.push(text);
  });
  return [
    ...(format.sort || format.unique ? rearranged(lines, job) : lines),
    ...unusedPrefixLines(job, used),
  ];
}

export const mcMode: Mode = {
  generator: "utils/update_mc_test_checks.py",
  options: ["tool", "default-march", "unique", "sort"],
  tool: /^llvm-mc(-\d+)?$/,
  accepts: (stages, isTool) => stages.slice(0, 1).some(isTool),
  comment: (path) => (path.endsWith(".txt") ? "#" : "//"),
  verifiesOnCopy: true,
  generate,
};
