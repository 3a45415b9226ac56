// Judges whether a report of a failure points at the line that was damaged.
import { explainCall } from "../../filecheck/explain/explain-call.ts";
import { toBytes } from "../../support/bytes.ts";
import type { Mutant } from "./mutations.ts";
import type { RealJob } from "./real-jobs.ts";
import { runOurs } from "./runs.ts";

/** The directive and the line of the input that a report blames first. */
interface Pointer {
  readonly checkLine?: number;
  readonly inputLines: readonly number[];
}

export async function ourPointer({ args, input }: Mutant<RealJob>): Promise<Pointer> {
  const { mismatches } = await explainCall({ args, cwd: "/", env: {}, input: toBytes(input) });
  const [{ place, inputLine }] = mismatches;
  return { checkLine: place?.line, inputLines: inputLine === undefined ? [] : [inputLine] };
}

/** FileCheck is given the benefit of every line that it names in its first error, but where it only resumes. */
export function fileCheckPointer(stderr: string): Pointer {
  const [, checkLine, notes = ""] =
    /:(\d+):\d+: error: (.*?)(?:: error: |\nInput file: |$)/s.exec(stderr) ?? [];
  const named = notes.matchAll(
    /^<stdin>:(\d+):\d+: note: (?:possible intended|found here|non-matching|'next' match)/gm,
  );
  return { checkLine: Number(checkLine), inputLines: [...named].map(([, line]) => Number(line)) };
}

const traces = new WeakMap<RealJob, Map<number, number[]>>();

/** For each line of the undamaged input, the lines of the directives that match on it. */
async function directivesByLine(job: RealJob): Promise<Map<number, number[]>> {
  let byLine = traces.get(job);
  if (byLine) return byLine;
  traces.set(job, (byLine = new Map<number, number[]>()));
  const { stderr } = await runOurs({ ...job, args: [...job.args, "-v", "--dump-input=never"] });
  for (const [, check, input] of stderr.matchAll(/:(\d+):\d+: remark: .*\n(?:.*\n){1,2}<stdin>:(\d+):/g))
    byLine.set(Number(input), [...(byLine.get(Number(input)) ?? []), Number(check)]);
  return byLine;
}

/** The line, and those next to it with the same text: nothing can tell them apart. */
function withTwins(text: string, line: number): number[] {
  const lines = text.split("\n");
  let [first, last] = [line, line];
  while (first > 1 && lines[first - 2] === lines[line - 1]) first--;
  while (last < lines.length && lines[last] === lines[line - 1]) last++;
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}

/** A line that is there must be named in the input, and one that is gone by its directive. A moved one is both. */
export async function pointsAtDamage(pointer: Pointer, mutant: Mutant<RealJob>): Promise<boolean> {
  const { mutation, original, line, newLine } = mutant;
  // Two neighbours that trade places have both moved.
  const isSwap = mutation === "moved" && Math.abs(line - newLine) === 1;
  const before = isSwap ? [line, newLine] : [line];
  const after = isSwap ? before : [newLine];
  const byLine = await directivesByLine(original);
  const namesDirective = before
    .flatMap((each) => withTwins(original.input, each))
    .some((each) => byLine.get(each)?.includes(pointer.checkLine ?? 0));
  const namesLine = after
    .flatMap((each) => withTwins(mutant.input, each))
    .some((each) => pointer.inputLines.includes(each));
  return mutation === "dropped" ? namesDirective : namesLine || (mutation === "moved" && namesDirective);
}
