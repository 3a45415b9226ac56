// What the blocks of one function share while they are selected.
import { allocationSize } from "../../../analysis/dereferenceable.ts";
import type { BasicBlock } from "../../../ir/basic-block.ts";
import { alignTo, type DataLayout } from "../../../ir/data-layout.ts";
import type { Instruction } from "../../../ir/instruction.ts";
import type { Type } from "../../../ir/types.ts";
import { isInstruction, type Value } from "../../../ir/value.ts";
import type { StackObject } from "../../mir/frame.ts";
import type { MachineBlock, MachineFunction } from "../../mir/function.ts";
import type { VirtualRegister } from "../../mir/registers.ts";
import { splitValue } from "../../value-pieces.ts";
import type { Selector } from "../emit.ts";
import { registerTypes } from "../legalise/parts.ts";
import type { Legality } from "../rules.ts";
import { valueTypeOf, type ValueType } from "../value-type.ts";

export function isUsedOutside(value: Value, block: BasicBlock): boolean {
  for (let use = value.firstUse; use; use = use.next) {
    const { user } = use;
    if (isInstruction(user) && (user.block !== block || user.kind === "phi")) return true;
  }
  return false;
}

export class FunctionState {
  readonly machineFunction: MachineFunction;
  readonly layout: DataLayout;
  readonly target: Legality & Selector;
  readonly blocks = new Map<BasicBlock, MachineBlock>();
  /** The registers of each value that is used outside its block. */
  readonly registers = new Map<Value, VirtualRegister[]>();
  /** Where each alloca of a fixed size is in the frame. */
  readonly stackObjects = new Map<Value, StackObject>();
  private readonly pieces = new Map<Type, ValueType[]>();

  constructor(machineFunction: MachineFunction, target: Legality & Selector) {
    const { ir } = machineFunction;
    this.machineFunction = machineFunction;
    this.layout = ir.parent.dataLayout;
    this.target = target;
    for (const block of ir.blocks) {
      this.blocks.set(block, machineFunction.addBlock(block));
      for (const instruction of block) this.place(instruction);
    }
  }

  private place(instruction: Instruction): void {
    if (instruction.kind === "alloca" && instruction.isStatic) {
      const { frame } = this.machineFunction;
      const size = Math.max(1, allocationSize(instruction, this.layout) ?? 0);
      const offset = alignTo(frame.stackSize, instruction.align);
      this.stackObjects.set(
        instruction,
        frame.addObject(size, instruction.align, { offset, alloca: instruction }),
      );
      frame.stackSize = offset + size;
    } else if (
      instruction.kind === "phi" ? instruction.hasUses : isUsedOutside(instruction, instruction.parent)
    ) {
      this.registers.set(instruction, this.newRegisters(instruction.type));
    }
  }

  /** The types of a value's scalars and vectors. */
  pieceTypes(type: Type): ValueType[] {
    let types = this.pieces.get(type);
    if (!types)
      this.pieces.set(
        type,
        (types = splitValue(type, this.layout).map((piece) => valueTypeOf(piece.type, this.layout))),
      );
    return types;
  }

  newRegisters(type: Type): VirtualRegister[] {
    const { machineFunction, target } = this;
    return this.pieceTypes(type)
      .flatMap((piece) => registerTypes(piece, target))
      .map((part) => machineFunction.newRegister(target.registerClass(part)));
  }
}
