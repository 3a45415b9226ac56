// Where each 32-bit word of each register holds a value.
import type { MachineBlock, MachineFunction } from "../mir/function.ts";
import type { MachineInstruction } from "../mir/instruction.ts";
import { State, type RegisterOperand } from "../mir/operands.ts";

/** Sorted, disjoint spans of positions. Each has its start and then its end, which is not in it. */
export class Ranges {
  readonly bounds: number[] = [];

  /** The index of the first bound after the position. It is odd if the position is within a span. */
  private search(position: number): number {
    let [low, high] = [0, this.bounds.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.bounds[middle] <= position) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  add(start: number, end: number): void {
    const [first, last] = [this.search(start - 1), this.search(end)];
    this.bounds.splice(
      first,
      last - first,
      ...(first % 2 === 0 ? [start] : []),
      ...(last % 2 === 0 ? [end] : []),
    );
  }

  addAll({ bounds }: Ranges): void {
    for (let index = 0; index < bounds.length; index += 2) this.add(bounds[index], bounds[index + 1]);
  }

  overlaps({ bounds }: Ranges): boolean {
    for (let index = 0; index < bounds.length; index += 2) {
      const next = this.search(bounds[index]);
      if (next % 2 === 1 || this.bounds[next] < bounds[index + 1]) return true;
    }
    return false;
  }

  get length(): number {
    return this.bounds.reduce((sum, bound, index) => (index % 2 === 1 ? sum + bound : sum - bound), 0);
  }
}

/** The words that an operand names, each as the `Ranges` to fill. It is empty for those that do not matter. */
export type WordsOf = (operand: RegisterOperand) => readonly Ranges[];

interface Summary {
  readonly start: number;
  readonly end: number;
  readonly written: Set<Ranges>;
  readonly liveIn: Set<Ranges>;
  readonly liveOut: Set<Ranges>;
}

const isRead = (operand: RegisterOperand): boolean => !operand.has(State.def | State.undef);

function summarise(fn: MachineFunction, wordsOf: WordsOf): Map<MachineBlock, Summary> {
  const summaries = new Map<MachineBlock, Summary>();
  let start = 0;
  for (const block of fn.blocks) {
    const [written, liveIn] = [new Set<Ranges>(), new Set<Ranges>()];
    for (const { registerOperands } of block.instructions) {
      for (const operand of registerOperands)
        if (isRead(operand)) for (const word of wordsOf(operand)) if (!written.has(word)) liveIn.add(word);
      for (const operand of registerOperands)
        if (operand.isDef) for (const word of wordsOf(operand)) written.add(word);
    }
    const end = start + 2 * block.instructions.size + 2;
    summaries.set(block, { start, end, written, liveIn, liveOut: new Set() });
    start = end;
  }
  return summaries;
}

function spreadBackwards(summaries: Map<MachineBlock, Summary>): void {
  const pending = [...summaries].flatMap(([block, { liveIn }]) =>
    [...liveIn].map((word) => [block, word] as const),
  );
  for (const [block, word] of pending) {
    for (const predecessor of block.predecessors) {
      const { written, liveIn, liveOut } = summaries.get(predecessor)!;
      liveOut.add(word);
      if (written.has(word) || liveIn.has(word)) continue;
      liveIn.add(word);
      pending.push([predecessor, word]);
    }
  }
}

/** An instruction reads at an even position, and writes at the next. `clobbersOf` gives what a call destroys. */
export function computeRanges(
  fn: MachineFunction,
  wordsOf: WordsOf,
  clobbersOf: (instruction: MachineInstruction) => readonly Ranges[],
): void {
  const summaries = summarise(fn, wordsOf);
  spreadBackwards(summaries);
  for (const [block, { start, end, liveOut }] of summaries) {
    const ends = new Map([...liveOut].map((word) => [word, end]));
    const spans: [Ranges, number, number][] = [];
    let position = end;
    for (const instruction of block.instructions.reversed()) {
      position -= 2;
      const operands = instruction.registerOperands;
      for (const word of clobbersOf(instruction)) spans.push([word, position + 1, position + 2]);
      for (const operand of operands) {
        for (const word of operand.isDef ? wordsOf(operand) : []) {
          spans.push([
            word,
            operand.has(State.earlyClobber) ? position : position + 1,
            ends.get(word) ?? position + 2,
          ]);
          ends.delete(word);
        }
      }
      for (const operand of operands)
        if (isRead(operand))
          for (const word of wordsOf(operand)) if (!ends.has(word)) ends.set(word, position + 1);
    }
    for (const [word, last] of ends) spans.push([word, start, last]);
    for (const [word, from, to] of spans.reverse()) word.add(from, to);
  }
}
