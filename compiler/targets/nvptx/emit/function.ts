// Writes a function's body: its registers, frame, blocks and instructions.
import type { LoopForest, Loop } from "../../../analysis/loop-forest.ts";
import type { MachineBlock, MachineFunction } from "../../../codegen/mir/function.ts";
import type { MachineInstruction } from "../../../codegen/mir/instruction.ts";
import type { Operand } from "../../../codegen/mir/operands.ts";
import type { Register } from "../../../codegen/mir/registers.ts";
import {
  localStackPointer,
  registerClasses,
  registerTypeName,
  stackPointer,
  templateOf,
  widthOf,
} from "../machine/opcodes.ts";
import type { Listing } from "./listing.ts";
import type { SourceLines } from "./source-lines.ts";

export class BodyWriter {
  private readonly fn: MachineFunction;
  private readonly number: number;
  private readonly listing: Listing;
  private readonly sourceLines: SourceLines;
  private readonly names = new Map<Register, string>();
  private readonly targets = new Set<MachineBlock>();
  private readonly loops: LoopForest<MachineBlock> | undefined;

  constructor(fn: MachineFunction, number: number, listing: Listing, sourceLines: SourceLines) {
    this.fn = fn;
    this.number = number;
    this.listing = listing;
    this.sourceLines = sourceLines;
    for (const operand of fn.instructions.flatMap(({ operands }) => operands)) {
      if (operand.kind === "register") this.names.set(operand.register, `%${operand.register.name}`);
      else if (operand.kind === "block") this.targets.add(operand.block);
    }
    if (this.targets.size > 0) this.loops = fn.findLoops();
  }

  /** `demoted` are the declarations of the shared variables that only this function uses. */
  write(demoted: readonly string[]): void {
    const { fn, listing } = this;
    const bits = fn.ir.parent.dataLayout.pointerBits();
    const depot = `__local_depot${this.number}`;
    if (fn.frame.stackSize > 0) {
      const { maxAlignment, stackSize } = fn.frame;
      listing.add(
        `\t.local .align ${maxAlignment} .b8 \t${depot}[${Math.ceil(stackSize / maxAlignment) * maxAlignment}];`,
        `\t.reg .b${bits} \t%SP;`,
        `\t.reg .b${bits} \t%SPL;`,
      );
    }
    this.declareRegisters();
    this.sourceLines.enter(fn.ir);
    for (const declaration of demoted) listing.add("\t// demoted variable", `\t${declaration}`);
    if (demoted.length === 0)
      listing.add(...(this.names.size === 0 && fn.frame.stackSize === 0 ? ["", ""] : [""]));
    for (const block of fn.blocks) {
      this.label(block);
      if (block === fn.entry && (this.names.has(stackPointer) || this.names.has(localStackPointer)))
        listing.add(`\tmov.b${bits} \t%SPL, ${depot};`);
      if (block === fn.entry && this.names.has(stackPointer))
        listing.add(`\tcvta.local.u${bits} \t%SP, %SPL;`);
      for (const instruction of block.instructions) this.instruction(instruction);
    }
  }

  /** Registers are numbered in the order in which they were made, leaving out those that are gone. */
  private declareRegisters(): void {
    for (const registerClass of registerClasses) {
      const members = this.fn.virtualRegisters.filter(
        (register) => register.registerClass === registerClass && this.names.has(register),
      );
      members.forEach((register, index) => this.names.set(register, `%${registerClass.name}${index + 1}`));
      if (members.length > 0)
        this.listing.add(
          `\t.reg .${registerTypeName(registerClass.bits)} \t%${registerClass.name}<${members.length + 1}>;`,
        );
    }
  }

  private blockName(block: MachineBlock): string {
    return `BB${this.number}_${block.number}`;
  }

  private loopComments(block: MachineBlock): string[] {
    const loop = this.loops?.loopOf(block);
    if (!loop) return [];
    const enclosing = (inner: Loop<MachineBlock> | undefined): Loop<MachineBlock>[] =>
      inner ? [...enclosing(inner.parent), inner] : [];
    const depth = enclosing(loop).length;
    if (loop.header !== block) return [`  in Loop: Header=${this.blockName(loop.header)} Depth=${depth}`];
    const children = (outer: Loop<MachineBlock>, level: number): string[] =>
      outer.subloops.flatMap((child) => [
        `${"  ".repeat(level)}Child Loop ${this.blockName(child.header)} Depth ${level}`,
        ...children(child, level + 1),
      ]);
    return [
      ...enclosing(loop.parent).map(
        ({ header }, index) =>
          `${"  ".repeat(index + 1)}Parent Loop ${this.blockName(header)} Depth=${index + 1}`,
      ),
      `=>${"  ".repeat(depth - 1)}This ${loop.subloops.length === 0 ? "Inner " : ""}Loop Header: Depth=${depth}`,
      ...children(loop, depth + 1),
    ];
  }

  private label(block: MachineBlock): void {
    const { listing } = this;
    // A jump table's block was split from the one that tests its range, and goes by that one's name.
    const isTable = block.irBlock?.terminator.kind === "switch" && block.predecessors.length === 1;
    const name = block.irBlock?.name || (isTable && block.predecessors[0].irBlock?.name);
    listing.comment(...(name ? [`%${name}`] : []), ...this.loopComments(block));
    if (this.targets.has(block)) listing.addCommented(`$L__${this.blockName(block)}:`);
    else if (listing.isVerbose) listing.addCommented(`// %bb.${block.number}:`);
    if (this.isNeverUnrolled(block)) listing.add('\t.pragma "nounroll";');
  }

  private isNeverUnrolled(block: MachineBlock): boolean {
    const loop = this.loops?.loopOf(block);
    const hints =
      loop?.header === block
        ? loop.latches().map((latch) => latch.irBlock?.terminator.getMetadata("llvm.loop"))
        : [];
    return hints.some((hint) =>
      hint?.operands.some((_, index) => {
        const property = hint.nodeAt(index);
        return (
          property?.stringAt(0) === "llvm.loop.unroll.disable" ||
          (property?.stringAt(0) === "llvm.loop.unroll.count" && property.integerAt(1) === 1n)
        );
      }),
    );
  }

  private operand(operand: Operand): string {
    if (operand.kind === "register") return this.names.get(operand.register)!;
    if (operand.kind === "block") return `$L__${this.blockName(operand.block)}`;
    if (operand.kind === "immediate") return operand.value === 0n ? "" : `+${operand.value}`;
    return operand.kind === "symbol" ? operand.name : "";
  }

  private instruction(instruction: MachineInstruction): void {
    const { opcode, operands, origin } = instruction;
    if (typeof origin === "object") this.sourceLines.moveTo(origin.debugLocation);
    const text = (index: number): string => this.operand(operands[index]);
    if (opcode === "IMPLICIT_DEF") {
      this.listing.comment(`implicit-def: ${text(0)}`);
      return this.listing.addCommented("");
    }
    if (opcode === "COPY")
      return this.listing.add(
        `\tmov.${registerTypeName(widthOf(instruction.register(0)))} \t${text(0)}, ${text(1)};`,
      );
    let [line, next] = ["\t", instruction.defCount];
    for (const piece of templateOf(opcode).pieces) {
      if (typeof piece === "string") line += piece;
      else
        line +=
          piece.form === "d" ? text(piece.index) : text(next++) + (piece.form === "a" ? text(next++) : "");
    }
    this.listing.add(line);
  }
}
