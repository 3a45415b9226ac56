import type { MachineBuilder } from "../mir/builder.ts";
import type { StackObject } from "../mir/frame.ts";
import type { MachineInstruction } from "../mir/instruction.ts";
import type { RegisterOperand } from "../mir/operands.ts";
import type { PhysicalRegister, Register, VirtualRegister } from "../mir/registers.ts";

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
