// Each line of the test is assembled or disassembled by itself, and gets its checks just below.
import type { CheckRun } from "../capture.ts";
import type { Job, Mode } from "../mode.ts";
import { generatorOf } from "../note.ts";
import { choosePrefixes, conflictError, describeConflict } from "../shared-prefixes.ts";
import { escapeSpecialText, splitLines } from "../text.ts";
import { isSpacer, rewrite, trimmedSource, unusedPrefixLines } from "./source-lines.ts";

const diagnostic = /:\d+: (?:warning|error): .*/;
const runLine = /^\s*(?:\/\/|[;#])\s*RUN:/;

function isInstruction(line: string, comment: string): boolean {
  return line.trim() !== "" && !line.trim().startsWith(comment) && !/^\s*(?:\/\/|[;#])[^:]+:/.test(line);
}

/** The first diagnostic about an instruction, or else what it becomes. */
async function outcomeOf(instruction: string, run: CheckRun, { shell }: Job): Promise<string> {
  const output = await shell.outputOn(`${instruction}\n`, run);
  const lines = splitLines(output).filter((line) => line.trim() !== "" && !/.text/.test(line));
  return diagnostic.exec(output)?.[0] ?? lines.map((line) => line.replace(/^[ \t]+/, "")).join("\n");
}

async function checksFor(
  instruction: string,
  job: Job,
  used: Set<string>,
  hadChecks: boolean,
): Promise<string[]> {
  const outcomes = new Map<CheckRun, string>();
  for (const run of job.runs) outcomes.set(run, await outcomeOf(instruction, run, job));
  const { chosen, conflict } = choosePrefixes(job.runs, (run) => outcomes.get(run));
  if (conflict && chosen.length === 0 && hadChecks) throw conflictError(`'${instruction}'`, conflict);
  if (conflict) job.warn(describeConflict(`'${instruction}'`, conflict));

  const checks: string[] = [];
  for (const { prefix, run } of chosen) {
    const outcome = outcomes.get(run) ?? "";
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
  if (format.sort) paragraphs.sort((a, b) => (a.order < b.order ? -1 : Number(a.order > b.order)));
  return paragraphs
    .map(({ text }) => text)
    .join("\n\n")
    .split("\n");
}

async function generate(job: Job): Promise<string[]> {
  const { comment, format } = job;
  const source = trimmedSource(job);
  const used = new Set<string>();
  const checks = new Map<string, string[]>();
  for (const [index, line] of source.entries()) {
    if (line.format.disable || checks.has(line.text) || !isInstruction(line.text, comment)) continue;
    const hadChecks = job.checks.has(source[index + 1]?.text ?? "");
    checks.set(line.text, await checksFor(line.text, job, used, hadChecks));
  }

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
