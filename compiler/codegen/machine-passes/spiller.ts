import { MachineBuilder } from "../mir/builder.ts";
import type { StackObject } from "../mir/frame.ts";
import type { MachineFunction } from "../mir/function.ts";
import type { MachineInstruction } from "../mir/instruction.ts";
import { Trait } from "../mir/machine.ts";
import { def, State, use } from "../mir/operands.ts";
import type { Register, VirtualRegister } from "../mir/registers.ts";
import type { RegisterFile } from "./register-file.ts";

/** Keeps registers in stack slots. Each instruction that mentions one gets a short-lived register in its place. */
export class Spiller {
  /** The short-lived registers, which cannot be spilt in their turn. */
  readonly standIns = new Set<Register>();
  private readonly file: RegisterFile;
  private readonly builder: MachineBuilder;

  constructor(fn: MachineFunction, file: RegisterFile) {
    this.file = file;
    this.builder = new MachineBuilder(fn.entry);
  }

  private transfer(
    instruction: MachineInstruction,
    isDef: boolean,
    standIn: VirtualRegister,
    slots: readonly StackObject[],
  ): void {
    const { file, builder } = this;
    const reader = builder.fn.has(instruction, Trait.terminator)
      ? instruction.parent.firstTerminator!
      : instruction;
    slots.forEach((slot, word) => {
      const part = slots.length > 1 ? file.subRegister(word) : undefined;
      if (!isDef)
        file.restore(builder.before(reader), def(standIn, part && word === 0 ? State.undef : 0, part), slot);
      else if (instruction.opcode !== "IMPLICIT_DEF")
        file.save(builder.after(instruction), use(standIn, 0, part), slot);
    });
  }

  private replaceIn(
    instruction: MachineInstruction,
    slotsOf: ReadonlyMap<Register, readonly StackObject[]>,
  ): void {
    const { file, builder } = this;
    // Operands that name the same words share a register, as tied ones must.
    const chosen = new Map<string, VirtualRegister>();
    for (const operand of instruction.registerOperands) {
      const { register } = operand;
      const slots = slotsOf.get(register);
      if (!slots || register.kind === "physical") continue;
      const { first, count } = file.wordsOf(operand);
      const key = `${register.id} ${first} ${count}`;
      const standIn =
        chosen.get(key) ??
        (count === slots.length ? builder.fn.newRegister(register.registerClass) : file.newRegister(count));
      chosen.set(key, standIn);
      this.standIns.add(standIn);
      this.transfer(instruction, operand.isDef, standIn, slots.slice(first, first + count));
      Object.assign(operand, {
        register: standIn,
        subRegister: undefined,
        state: operand.state & ~State.undef,
      });
      instruction.claim(operand);
    }
  }

  spill(registers: readonly VirtualRegister[]): void {
    const { file, builder } = this;
    const newSlots = (register: Register): StackObject[] =>
      Array.from({ length: file.wordsOf(use(register)).count }, () => file.newSlot());
    const slots = new Map(registers.map((register) => [register, newSlots(register)]));
    for (const instruction of builder.fn.instructions) this.replaceIn(instruction, slots);
  }
}
