// Gives the virtual registers of one register file their physical ones, and spills those that do not fit.
import { UnsupportedError } from "../../passes/pass.ts";
import { MachineBuilder } from "../mir/builder.ts";
import type { StackObject } from "../mir/frame.ts";
import type { MachineFunction } from "../mir/function.ts";
import type { MachineInstruction } from "../mir/instruction.ts";
import { Trait } from "../mir/machine.ts";
import { def, State, use, type RegisterOperand } from "../mir/operands.ts";
import type { PhysicalRegister, Register, VirtualRegister } from "../mir/registers.ts";
import { computeRanges, Ranges } from "./live-ranges.ts";

export interface WordRange {
  readonly first: number;
  readonly count: number;
}

/** A row of 32-bit registers, where a wider value takes several in a row. */
export interface RegisterFile {
  readonly size: number;
  holds(register: Register): boolean;
  /** The words that an operand names: of the file for a physical register, and else of the register. */
  wordsOf(operand: RegisterOperand): WordRange;
  /** Whether a virtual register may start at this word. */
  fits(register: VirtualRegister, first: number): boolean;
  physical(first: number, count: number): PhysicalRegister;
  /** The words that an instruction destroys, beyond its operands. */
  clobbers(instruction: MachineInstruction): readonly number[];
  newRegister(count: number): VirtualRegister;
  subRegister(word: number): string;
  newSlot(): StackObject;
  save(builder: MachineBuilder, word: RegisterOperand, slot: StackObject): void;
  restore(builder: MachineBuilder, word: RegisterOperand, slot: StackObject): void;
}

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
    computeRanges(
      fn,
      (operand) => this.rangesOf(operand),
      (instruction) => file.clobbers(instruction).map((word) => this.occupied[word]),
    );
    for (const instruction of fn.instructions)
      if (instruction.opcode === "COPY") this.addHints(instruction.registerOperands);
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
    return candidate.words.slice(first, first + count);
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
  assign(unspillable: ReadonlySet<Register>): Set<VirtualRegister> {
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
    return new Set(
      keyed
        .filter(({ candidate }) => candidate.first === undefined)
        .map(({ candidate }) => candidate.register),
    );
  }
}

/** Each instruction that mentions a spilt register gets a short-lived one in its place. */
function spill(
  fn: MachineFunction,
  file: RegisterFile,
  spilt: ReadonlySet<Register>,
  temporaries: Set<Register>,
): void {
  const builder = new MachineBuilder(fn.entry);
  const slots = new Map(
    [...spilt].map((register) => [
      register,
      Array.from({ length: file.wordsOf(use(register)).count }, () => file.newSlot()),
    ]),
  );
  for (const instruction of fn.instructions) {
    const standIns = new Map<string, VirtualRegister>();
    for (const operand of instruction.registerOperands.filter(({ register }) => spilt.has(register))) {
      const { first, count } = file.wordsOf(operand);
      const key = `${(operand.register as VirtualRegister).id} ${first} ${count}`;
      const isWhole = count === slots.get(operand.register)!.length;
      const standIn =
        standIns.get(key) ??
        (isWhole
          ? fn.newRegister((operand.register as VirtualRegister).registerClass)
          : file.newRegister(count));
      standIns.set(key, standIn);
      temporaries.add(standIn);
      slots
        .get(operand.register)!
        .slice(first, first + count)
        .forEach((slot, word) => {
          const part = count > 1 ? file.subRegister(word) : undefined;
          if (!operand.isDef)
            file.restore(
              builder.before(
                fn.has(instruction, Trait.terminator) ? instruction.parent.firstTerminator! : instruction,
              ),
              def(standIn, part && word === 0 ? State.undef : 0, part),
              slot,
            );
          else if (instruction.opcode !== "IMPLICIT_DEF")
            file.save(builder.after(instruction), use(standIn, 0, part), slot);
        });
      Object.assign(operand, {
        register: standIn,
        subRegister: undefined,
        state: operand.state & ~State.undef,
      });
      instruction.claim(operand);
    }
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
      Object.assign(operand, {
        register: file.physical(start + first, count),
        subRegister: undefined,
        state: operand.isDef ? operand.state & ~State.undef : operand.state,
      });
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
  const temporaries = new Set<Register>();
  for (;;) {
    const round = new Round(fn, file);
    const homeless = round.assign(temporaries);
    if (homeless.size === 0) return rewrite(fn, file, round.candidates);
    if ([...homeless].some((register) => temporaries.has(register)))
      throw new UnsupportedError("an instruction that needs more registers than there are");
    spill(fn, file, homeless, temporaries);
  }
}
