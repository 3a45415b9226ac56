// Turns a function's IR into generic machine instructions, in the order and with the numbering that LLVM gives.
import { reversePostOrder } from "../../../analysis/control-flow.ts";
import type { BasicBlock } from "../../../ir/basic-block.ts";
import { elementAt, type Constant } from "../../../ir/constants.ts";
import type { DataLayout } from "../../../ir/data-layout.ts";
import type { Instruction } from "../../../ir/instruction.ts";
import type { Phi } from "../../../ir/instructions/control.ts";
import { elementCount, isAggregate, isScalable, type Type } from "../../../ir/types.ts";
import { isConstant, isGlobal, type Value } from "../../../ir/value.ts";
import { UnsupportedError } from "../../../passes/pass.ts";
import type { StackObject } from "../../mir/frame.ts";
import type { MachineBlock, MachineFunction } from "../../mir/function.ts";
import type { MachineInstruction } from "../../mir/instruction.ts";
import { lowLevelTypeOf, type LowLevelType } from "../../mir/low-level-type.ts";
import type { VirtualRegister } from "../../mir/registers.ts";
import { splitValue } from "../../value-pieces.ts";
import { GenericBuilder, Sharing } from "../generic-builder.ts";
import { translateDebugRecords } from "./debug-records.ts";
import { translateExpression, translateInstruction } from "./instructions.ts";
import type { TranslatorTarget } from "./target.ts";

export class Translator {
  readonly fn: MachineFunction;
  readonly target: TranslatorTarget;
  readonly layout: DataLayout;
  readonly optimises: boolean;
  /** Builds arguments and constants, in a block that finally joins the first one. */
  readonly entry: GenericBuilder;
  builder: GenericBuilder;
  /** Where each alloca of a fixed size is in the frame. */
  readonly stackObjects = new Map<Value, StackObject>();
  private readonly registers = new Map<Value, readonly VirtualRegister[]>();
  private readonly blocks = new Map<BasicBlock, MachineBlock>();
  private readonly phis = new Map<Phi, MachineInstruction[]>();

  constructor(fn: MachineFunction, target: TranslatorTarget, optimises: boolean) {
    this.fn = fn;
    this.target = target;
    this.layout = fn.ir.parent.dataLayout;
    this.optimises = optimises;
    const sharing = optimises ? Sharing.all : Sharing.constants;
    this.entry = new GenericBuilder(fn.addBlock(), sharing);
    this.builder = new GenericBuilder(this.entry.block, sharing);
    for (const block of fn.ir.blocks) this.blocks.set(block, fn.addBlock(block));
  }

  typeFor(type: Type): LowLevelType {
    if (isScalable(type) || type.kind === "target")
      throw new UnsupportedError("scalable vectors and target types");
    return lowLevelTypeOf(type, this.layout);
  }

  blockFor(block: BasicBlock): MachineBlock {
    return this.blocks.get(block)!;
  }

  /** One register for each piece of the value. */
  registersOf(value: Value): readonly VirtualRegister[] {
    let registers = this.registers.get(value);
    if (registers) return registers;
    if (isConstant(value) && isAggregate(value.type)) {
      registers = Array.from({ length: elementCount(value.type) }, (_, index) =>
        this.registersOf(elementAt(value, index)!),
      ).flat();
    } else
      registers = splitValue(value.type, this.layout).map(({ type }) =>
        this.fn.newRegister(this.typeFor(type)),
      );
    this.registers.set(value, registers);
    if (isConstant(value) && !isAggregate(value.type)) this.buildConstant(value, registers[0]);
    return registers;
  }

  registerOf(value: Value): VirtualRegister {
    return this.registersOf(value)[0];
  }

  /** Makes the registers stand for the value. If the value has some already, they get copies. */
  bind(value: Value, registers: readonly VirtualRegister[]): void {
    const own = this.registers.get(value);
    if (own) own.forEach((register, index) => this.builder.copy(register, registers[index]));
    else this.registers.set(value, registers);
  }

  private buildConstant(constant: Constant, register: VirtualRegister): void {
    const { entry, builder } = this;
    const { type } = constant;
    this.builder = entry;
    if (isGlobal(constant))
      entry.emit("G_GLOBAL_VALUE", [register], [{ kind: "global", global: constant, offset: 0n }]);
    else if (constant.kind === "int") entry.constant(register, constant.value);
    else if (constant.kind === "float")
      entry.op("G_FCONSTANT", register, [{ kind: "float", value: constant }]);
    else if (constant.kind === "undef" || constant.kind === "poison") entry.undefined(register);
    else if (constant.kind === "expression") translateExpression(this, constant, register);
    else if (type.kind !== "vector") entry.constant(register, 0);
    else {
      const lanes = Array.from({ length: type.length }, (_, index) =>
        this.registerOf(elementAt(constant, index)!),
      );
      if (lanes.length === 1) entry.copy(register, lanes[0]);
      else entry.merge(register, lanes);
    }
    this.builder = builder;
  }

  startPhi(phi: Phi): void {
    this.phis.set(
      phi,
      this.registersOf(phi).map((register) => this.builder.emit("G_PHI", [register])),
    );
  }

  private finishPhis(): void {
    for (const [phi, pieces] of this.phis) {
      for (const block of new Set(phi.incomingBlocks)) {
        this.registersOf(phi.valueFrom(block)).forEach((register, index) =>
          pieces[index].add(register, this.blockFor(block)),
        );
      }
    }
  }

  private translate(instruction: Instruction): void {
    // Instructions that earlier passes made have no place in the source, so the last one that has stands in.
    if (instruction.sourceOffset >= 0) this.builder.origin = this.entry.origin = instruction;
    translateDebugRecords(this, instruction);
    this.builder.debugLocation = instruction.debugLocation;
    translateInstruction(this, instruction);
  }

  private mergeEntry(): void {
    const { block } = this.entry;
    const first = this.blockFor(this.fn.ir.entry);
    const start = first.instructions.first;
    for (const instruction of block.instructions) first.insert(instruction, start);
    first.liveIns = block.liveIns.toSorted(this.target.compareRegisters);
    this.fn.blocks.unlink(block);
  }

  run(): void {
    const { ir } = this.fn;
    this.target.lowerArguments(
      this,
      ir.args.map((argument) => this.registersOf(argument)),
    );
    for (const block of reversePostOrder(ir)) {
      this.builder.moveTo(this.blockFor(block));
      for (const instruction of block.instructions) {
        this.translate(instruction);
        // A tail call takes the place of the return.
        if (this.builder.block.firstTerminator) break;
      }
    }
    this.finishPhis();
    this.mergeEntry();
  }
}
