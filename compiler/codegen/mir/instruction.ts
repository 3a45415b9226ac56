import type { Instruction } from "../../ir/instruction.ts";
import type { MetadataNode } from "../../ir/metadata.ts";
import type { MachineBlock } from "./function.ts";
import {
  toOperand,
  type MemoryOperand,
  type Operand,
  type OperandLike,
  type OperandOf,
  type RegisterOperand,
} from "./operands.ts";
import type { Register, VirtualRegister } from "./registers.ts";

/** The bits of an instruction's `flags`, named as they are written and in that order. */
export const MachineFlag = {
  "frame-setup": 1 << 0,
  "frame-destroy": 1 << 1,
  nnan: 1 << 2,
  ninf: 1 << 3,
  nsz: 1 << 4,
  arcp: 1 << 5,
  contract: 1 << 6,
  afn: 1 << 7,
  reassoc: 1 << 8,
  nuw: 1 << 9,
  nsw: 1 << 10,
  exact: 1 << 11,
  nofpexcept: 1 << 12,
  nomerge: 1 << 13,
  unpredictable: 1 << 14,
  noconvergent: 1 << 15,
  nneg: 1 << 16,
  disjoint: 1 << 17,
  nusw: 1 << 18,
  samesign: 1 << 19,
  inbounds: 1 << 20,
} as const;

const none: readonly never[] = [];

export class MachineInstruction {
  /** Such as `G_ADD`, `COPY` or a name from the target's table. */
  opcode: string;
  /** Explicit definitions, then the other explicit operands, then the implicit ones. */
  operands: Operand[];
  /** `MachineFlag` bits. */
  flags = 0;
  memory: readonly MemoryOperand[] = none;
  /** Whether it is in one bundle with the instruction before. */
  isBundled = false;
  debugLocation: MetadataNode | undefined = undefined;
  /** What else MIR lists after the operands, by keyword: `pcsections`, `mmra`, `heap-alloc-marker`. */
  attachments: readonly (readonly [keyword: string, node: MetadataNode])[] = none;
  /** Where errors point: the IR instruction that it came from, or an offset into MIR text. */
  origin: Instruction | number | undefined = undefined;
  block: MachineBlock | undefined = undefined;
  previous: MachineInstruction | undefined = undefined;
  next: MachineInstruction | undefined = undefined;

  constructor(opcode: string, operands: Operand[]) {
    this.opcode = opcode;
    this.operands = operands;
  }

  get parent(): MachineBlock {
    if (!this.block) throw new Error(`this ${this.opcode} is not in a block`);
    return this.block;
  }

  get isPhi(): boolean {
    return this.opcode === "PHI" || this.opcode === "G_PHI";
  }

  /** How many operands stand left of the `=`. */
  get defCount(): number {
    let count = 0;
    for (const operand of this.operands) {
      if (operand.kind !== "register" || !operand.isDef || operand.isImplicit) break;
      count++;
    }
    return count;
  }

  get registerOperands(): readonly RegisterOperand[] {
    const { operands } = this;
    // Every pass asks this of every instruction, and most have no other operands.
    return operands.every(isRegister) ? operands : operands.filter(isRegister);
  }

  /** The virtual registers that it defines. */
  get results(): VirtualRegister[] {
    const results: VirtualRegister[] = [];
    for (const operand of this.operands) {
      if (operand.kind === "register" && operand.isDef && operand.register.kind === "virtual")
        results.push(operand.register);
    }
    return results;
  }

  /** For a phi, each value with the block that it comes from. */
  get incoming(): { readonly value: RegisterOperand; readonly block: MachineBlock }[] {
    return Array.from({ length: this.operands.length >> 1 }, (_, entry) => ({
      value: this.operand(2 * entry + 1, "register"),
      block: this.operand(2 * entry + 2, "block").block,
    }));
  }

  /** Makes the operands that name one block name another. */
  replaceBlock(old: MachineBlock, block: MachineBlock): void {
    this.operands.forEach((operand, index) => {
      if (operand.kind === "block" && operand.block === old) this.operands[index] = { kind: "block", block };
    });
  }

  /** An operand that must be of this kind. */
  operand<Kind extends Operand["kind"]>(index: number, kind: Kind): OperandOf<Kind> {
    const operand = this.operands.at(index);
    if (operand?.kind !== kind) throw new Error(`operand ${index} of ${this.opcode} is no ${kind}`);
    return operand as OperandOf<Kind>;
  }

  register(index: number): Register {
    return this.operand(index, "register").register;
  }

  virtual(index: number): VirtualRegister {
    const register = this.register(index);
    if (register.kind === "physical")
      throw new Error(`operand ${index} of ${this.opcode} is a physical register`);
    return register;
  }

  immediate(index: number): number {
    return Number(this.operand(index, "immediate").value);
  }

  /** Appends operands. Explicit ones go before those that are implicit, except in inline assembly. */
  add(...operands: OperandLike[]): this {
    for (const like of operands) {
      const operand = toOperand(like);
      let index = this.operands.length;
      if (!isImplicit(operand) && this.opcode !== "INLINEASM") {
        while (index > 0 && isImplicit(this.operands[index - 1])) index--;
      }
      this.operands.splice(index, 0, operand);
      if (this.block) this.claim(operand);
    }
    return this;
  }

  /** Records that it is the definition of the operand's virtual register, if it is. */
  claim(operand: Operand): void {
    if (operand.kind === "register" && operand.isDef && operand.register.kind === "virtual") {
      operand.register.definition = this;
    }
  }

  /** Takes it out of its block. It may be inserted again. */
  remove(): void {
    this.block?.instructions.unlink(this);
    this.block = undefined;
  }
}

function isImplicit(operand: Operand): boolean {
  return operand.kind === "register" && operand.isImplicit;
}

function isRegister(operand: Operand): operand is RegisterOperand {
  return operand.kind === "register";
}
