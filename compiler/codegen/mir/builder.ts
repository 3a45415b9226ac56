import type { MetadataNode } from "../../ir/metadata.ts";
import type { MachineBlock, MachineFunction } from "./function.ts";
import { MachineInstruction } from "./instruction.ts";
import {
  def,
  implicitDef,
  implicitUse,
  State,
  toOperand,
  type OperandLike,
  type RegisterOperand,
} from "./operands.ts";
import type { Register } from "./registers.ts";

export type DefLike = Register | RegisterOperand;

/** Makes instructions, with the implicit operands and ties of their descriptions, and inserts them in order. */
export class MachineBuilder {
  readonly fn: MachineFunction;
  block: MachineBlock;
  /** New instructions go before this one, or else at the end of the block. */
  next: MachineInstruction | undefined = undefined;
  origin: MachineInstruction["origin"] = undefined;
  debugLocation: MetadataNode | undefined = undefined;

  constructor(block: MachineBlock) {
    this.fn = block.parent;
    this.block = block;
  }

  moveTo(block: MachineBlock, next?: MachineInstruction): this {
    this.block = block;
    this.next = next;
    return this;
  }

  /** Moves to just before an instruction, and takes its source position. */
  before(instruction: MachineInstruction): this {
    this.origin = instruction.origin;
    this.debugLocation = instruction.debugLocation;
    return this.moveTo(instruction.parent, instruction);
  }

  after(instruction: MachineInstruction): this {
    return this.before(instruction).moveTo(instruction.parent, instruction.next);
  }

  /** An instruction that is in no block yet. */
  create(opcode: string, defs: readonly DefLike[], uses: readonly OperandLike[] = []): MachineInstruction {
    const description = this.fn.describe(opcode);
    const operands = defs.map((like) => (like.kind === "register" ? toOperand(like) : def(like)));
    for (const like of uses) operands.push(toOperand(like));
    for (let index = 0; index < description.operands.length && index < operands.length; index++) {
      const operand = operands[index];
      if (operand.kind !== "register") continue;
      operand.tiedTo = description.operands[index].tiedTo;
      if (description.operands[index].earlyClobber) operand.state |= State.earlyClobber;
    }
    for (const register of description.implicitDefs) operands.push(implicitDef(register));
    for (const register of description.implicitUses) operands.push(implicitUse(register));
    const instruction = new MachineInstruction(opcode, operands);
    instruction.origin = this.origin;
    instruction.debugLocation = this.debugLocation;
    return instruction;
  }

  insert(instruction: MachineInstruction): MachineInstruction {
    return this.block.insert(instruction, this.next);
  }

  emit(opcode: string, defs: readonly DefLike[], uses: readonly OperandLike[] = []): MachineInstruction {
    return this.insert(this.create(opcode, defs, uses));
  }

  copy(target: DefLike, source: OperandLike): MachineInstruction {
    return this.emit("COPY", [target], [source]);
  }
}
