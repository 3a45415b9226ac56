// Gives the virtual registers of one register file their physical ones, and spills those that do not fit.
import { UnsupportedError } from "../../passes/pass.ts";
import type { MachineFunction } from "../mir/function.ts";
import { State, use, type RegisterOperand } from "../mir/operands.ts";
import type { Register, VirtualRegister } from "../mir/registers.ts";
import { computeRanges, forEachPosition } from "./live-ranges.ts";
import { Ranges } from "./ranges.ts";
import type { RegisterFile } from "./register-file.ts";
import { Spiller } from "./spiller.ts";

interface Candidate {
  readonly register: VirtualRegister;
  readonly words: readonly Ranges[];
  /** Where it should start to make a copy needless: at an offset from another register's start, or from 0. */
  readonly hints: { readonly other?: Candidate; readonly offset: number }[];
  first?: number;
}

class Round {
  readonly candidates = new Map<Register, Candidate>();
  private readonly file: RegisterFile;
  private readonly occupied: readonly Ranges[];

  constructor(fn: MachineFunction, file: RegisterFile) {
    this.file = file;
    this.occupied = Array.from({ length: file.size }, () => new Ranges());
    computeRanges(fn, (operand) => this.rangesOf(operand));
    forEachPosition(fn, (instruction, position) => {
      for (const word of file.clobbers(instruction)) this.occupied[word].add(position + 1, position + 2);
      if (instruction.opcode === "COPY") this.addHints(instruction.registerOperands);
    });
  }

  private rangesOf(operand: RegisterOperand): readonly Ranges[] {
    const { register } = operand;
    if (!this.file.holds(register)) return [];
    const { first, count } = this.file.wordsOf(operand);
    if (register.kind === "physical") return this.occupied.slice(first, first + count);
    let candidate = this.candidates.get(register);
    if (!candidate) {
      const words = Array.from({ length: this.file.wordsOf(use(register)).count }, () => new Ranges());
      this.candidates.set(register, (candidate = { register, words, hints: [] }));
    }
    return count === candidate.words.length ? candidate.words : candidate.words.slice(first, first + count);
  }

  private addHints([target, source]: readonly RegisterOperand[]): void {
    const { file, candidates } = this;
    if (!file.holds(target.register) || !file.holds(source.register)) return;
    const offset = file.wordsOf(source).first - file.wordsOf(target).first;
    candidates.get(target.register)?.hints.push({ other: candidates.get(source.register), offset });
    candidates.get(source.register)?.hints.push({ other: candidates.get(target.register), offset: -offset });
  }

  private place(candidate: Candidate, first: number): boolean {
    const { register, words } = candidate;
    if (first < 0 || first + words.length > this.file.size || !this.file.fits(register, first)) return false;
    if (words.some((word, index) => this.occupied[first + index].overlaps(word))) return false;
    words.forEach((word, index) => this.occupied[first + index].addAll(word));
    candidate.first = first;
    return true;
  }

  /** Places a register, and then those that copies join it to, wherever that makes the copies needless. */
  private placeWithPartners(start: Candidate, follows: (partner: Candidate) => boolean): void {
    const hinted = start.hints.some(
      ({ other, offset }) =>
        (!other || other.first !== undefined) && this.place(start, (other?.first ?? 0) + offset),
    );
    for (let first = 0; !hinted && first < this.file.size; first++) if (this.place(start, first)) break;
    const placed = start.first === undefined ? [] : [start];
    for (const { hints, first } of placed) {
      for (const { other, offset } of hints)
        if (other && other.first === undefined && follows(other) && this.place(other, first! - offset))
          placed.push(other);
    }
  }

  /** Returns the registers that found no room. Those that cannot be spilt go first, then wide ones, then short-lived ones. */
  assign(unspillable: ReadonlySet<Register>): VirtualRegister[] {
    const keyed = [...this.candidates.values()].map((candidate) => ({
      candidate,
      isFixed: unspillable.has(candidate.register),
      length: candidate.words[0].length,
    }));
    keyed.sort(
      (a, b) =>
        Number(b.isFixed) - Number(a.isFixed) ||
        b.candidate.words.length - a.candidate.words.length ||
        a.length - b.length,
    );
    for (const { candidate, isFixed } of keyed)
      if (candidate.first === undefined) this.placeWithPartners(candidate, () => !isFixed);
    return keyed
      .filter(({ candidate }) => candidate.first === undefined)
      .map(({ candidate }) => candidate.register);
  }
}

function rewrite(
  fn: MachineFunction,
  file: RegisterFile,
  candidates: ReadonlyMap<Register, Candidate>,
): void {
  for (const instruction of fn.instructions) {
    for (const operand of instruction.registerOperands) {
      const start = candidates.get(operand.register)?.first;
      if (start === undefined) continue;
      const { first, count } = file.wordsOf(operand);
      operand.register = file.physical(start + first, count);
      operand.subRegister = undefined;
      if (operand.isDef) operand.state &= ~State.undef;
    }
    if (
      instruction.opcode === "COPY" &&
      instruction.register(0) === instruction.register(1) &&
      instruction.register(0).kind === "physical"
    )
      instruction.remove();
  }
}

export function allocate(fn: MachineFunction, file: RegisterFile): void {
  const spiller = new Spiller(fn, file);
  for (;;) {
    const round = new Round(fn, file);
    const homeless = round.assign(spiller.standIns);
    if (homeless.length === 0) return rewrite(fn, file, round.candidates);
    if (homeless.some((register) => spiller.standIns.has(register)))
      throw new UnsupportedError("an instruction that needs more registers than there are");
    spiller.spill(homeless);
  }
}
