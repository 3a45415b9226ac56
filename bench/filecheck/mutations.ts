// Damages a job's input as a faulty compiler might.
import type { ByteString } from "../../support/bytes.ts";
import { Random } from "./random.ts";
import type { Job } from "./runs.ts";

/** Replaces a word with another from the text, or puts a stray character after it. */
function edit(lines: ByteString[], index: number, random: Random): number {
  const parts = lines[index].split(/\b/);
  const at = random.below(parts.length);
  const word = random.pick(random.pick(lines).match(/\w+/g) ?? ["x"]);
  parts[at] = word !== parts[at] && random.below(2) === 0 ? word : parts[at] + random.pick("0x_,");
  lines[index] = parts.join("");
  return index;
}

function move(lines: ByteString[], index: number, random: Random): number {
  const distance = 1 + random.below(random.pick([1, 5, lines.length]));
  const target = (index + distance) % lines.length;
  lines.splice(target, 0, ...lines.splice(index, 1));
  return target;
}

function insert(lines: ByteString[], index: number, line: ByteString): number {
  lines.splice(index, 0, line);
  return index;
}

function drop(lines: ByteString[], index: number): number {
  lines.splice(index, 1);
  return index;
}

/** Each gives the index at which the damage now is. */
const mutators = {
  dropped: drop,
  doubled: (lines, index) => insert(lines, index, lines[index]),
  added: (lines, index, random) => insert(lines, index, random.pick(lines)),
  moved: move,
  edited: edit,
} satisfies Record<string, (lines: ByteString[], index: number, random: Random) => number>;

type Mutation = keyof typeof mutators;

export const mutations = Object.keys(mutators) as Mutation[];

export interface Mutant<Original extends Job> extends Job {
  readonly original: Original;
  readonly mutation: Mutation;
  /** The damaged line of the original input, from 1. */
  readonly line: number;
  /** Where that line, or the one that was added, is in the damaged input. */
  readonly newLine: number;
}

function mutate<Original extends Job>(
  original: Original,
  mutation: Mutation,
  random: Random,
): Mutant<Original> {
  const lines = original.input.split("\n");
  const filled = [...lines.keys()].filter((index) => lines[index].trim() !== "");
  const index = random.pick(filled) ?? 0;
  const newLine = 1 + mutators[mutation](lines, index, random);
  const name = `${original.name}, line ${index + 1} ${mutation}`;
  return { name, args: original.args, input: lines.join("\n"), original, mutation, line: index + 1, newLine };
}

/** The same `count` mutants on every call, spread evenly over the jobs and the kinds of mutation. */
export function* mutants<Original extends Job>(
  jobs: readonly Original[],
  count: number,
): Generator<Mutant<Original>> {
  const random = new Random(1);
  for (let index = 0; index < count; index++) {
    const job = jobs[Math.floor((index * jobs.length) / count)];
    yield mutate(job, mutations[index % mutations.length], random);
  }
}
