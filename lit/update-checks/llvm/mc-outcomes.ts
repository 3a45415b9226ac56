// What llvm-mc makes of each line of a test, taken by itself.
import { splitLines } from "../../../support/lines.ts";
import type { CheckRun } from "../capture.ts";
import type { Job } from "../mode.ts";
import { UpdateError } from "../update-error.ts";

export const diagnostic = /:\d+: (?:warning|error): .*/;

/** One instruction: no directive, label, assignment, bundle or second statement, which could print more or nothing. */
const plainInstruction = /^\s*(?![\w.$]+\s*:)\w[^;="]*$/;
/** A comment under an instruction, such as one about a fixup. */
const continuation = /^\s*(?:\/\/|[#;@!])\s/;
/** Into how many parts a batch is cut when its output cannot be shared out. */
const batchParts = 8;

/** The first diagnostic, or else what the instruction becomes. */
function outcomeIn(output: string): string {
  const lines = splitLines(output).filter((line) => line.trim() !== "" && !/.text/.test(line));
  return diagnostic.exec(output)?.[0] ?? lines.map((line) => line.replace(/^[ \t]+/, "")).join("\n");
}

/** The output for each line of the input, by its index. If there are diagnostics, only their lines get any. */
function shareOut(output: string, count: number): Map<number, string> {
  const shares = new Map<number, string>();
  for (const [text, line] of output.matchAll(new RegExp(`:(\\d+)${diagnostic.source}`, "g"))) {
    if (!shares.has(Number(line) - 1)) shares.set(Number(line) - 1, text.slice(1 + line.length));
  }
  if (shares.size > 0) return shares;

  const printed: string[] = [];
  for (const line of splitLines(output)) {
    if (printed.length > 0 && continuation.test(line)) printed[printed.length - 1] += `\n${line}`;
    else if (!/^\s*(?:\.text)?$/.test(line)) printed.push(line);
  }
  // Each instruction prints something, so with equal counts each has printed one thing.
  return new Map(printed.length === count ? printed.entries() : []);
}

/** The bytes on a line for the disassembler, as `-show-encoding` prints them. */
function encodingOf(instruction: string): string | undefined {
  if (!/^\s*\d/.test(instruction)) return undefined;
  const bytes = instruction
    .replace(/#.*/, "")
    .trim()
    .split(/[\s,]+/);
  return `[${bytes.map((byte) => `0x${Number(byte).toString(16).padStart(2, "0")}`).join(",")}]`;
}

/** The disassembler passes over bytes that it does not know, so only the encoding shows whose output this is. */
function belongsTo(instruction: string, share: string): boolean {
  return diagnostic.test(share) || share.includes(encodingOf(instruction) ?? "");
}

/** Starting the tool costs far more than an instruction does, so those that can be told apart share a run. */
class Outcomes {
  readonly byInstruction = new Map<string, string>();
  private readonly run: CheckRun;
  private readonly job: Job;

  constructor(run: CheckRun, job: Job) {
    this.run = run;
    this.job = job;
  }

  /** Finds as many as it can without giving any a run of its own. */
  async addTogether(instructions: readonly string[]): Promise<void> {
    if (instructions.length < 2) return;
    const output = await this.outputOn(instructions).catch((error) => {
      if (error instanceof UpdateError) return "";
      throw error;
    });
    // A tool that is allowed to fail may have dropped an instruction, with a complaint that is not in the output.
    const mayHaveGaps = this.run.from.producers[0].isNegated && !diagnostic.test(output);
    if (mayHaveGaps) return;
    const shares = shareOut(output, instructions.length);
    for (const [index, instruction] of instructions.entries()) {
      const share = shares.get(index);
      if (share !== undefined && belongsTo(instruction, share))
        this.byInstruction.set(instruction, outcomeIn(share));
    }
    const left = instructions.filter((instruction) => !this.byInstruction.has(instruction));
    const size = Math.ceil(instructions.length / batchParts);
    for (let start = 0; start < left.length; start += size)
      await this.addTogether(left.slice(start, start + size));
  }

  async addAlone(instruction: string): Promise<void> {
    this.byInstruction.set(instruction, outcomeIn(await this.outputOn([instruction])));
  }

  private outputOn(instructions: readonly string[]): Promise<string> {
    return this.job.shell.outputOn(`${instructions.join("\n")}\n`, this.run.from);
  }
}

export async function outcomesOf(
  instructions: readonly string[],
  run: CheckRun,
  job: Job,
): Promise<ReadonlyMap<string, string>> {
  const outcomes = new Outcomes(run, job);
  // Another command in the pipeline may drop or reorder lines.
  if (!job.isRepair && run.from.producers.length === 1)
    await outcomes.addTogether(instructions.filter((instruction) => plainInstruction.test(instruction)));
  for (const instruction of instructions)
    if (!outcomes.byInstruction.has(instruction)) await outcomes.addAlone(instruction);
  return outcomes.byInstruction;
}
