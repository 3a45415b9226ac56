// Phis and the ordinary terminators. A terminator's blocks are operands; a phi's are not.
import type { BasicBlock } from "../basic-block.ts";
import type { ConstantInt } from "../constants.ts";
import type { Context } from "../context.ts";
import { InstructionBase } from "../instruction.ts";
import type { Type } from "../types.ts";
import type { Value } from "../value.ts";

export type ControlInstruction = Phi | Return | Branch | Switch | IndirectBranch | Unreachable;

/** Operand `i` comes from `incomingBlocks[i]`. */
export class Phi extends InstructionBase<"phi"> {
  incomingBlocks: BasicBlock[] = [];

  constructor(type: Type) {
    super("phi", type, []);
  }

  /** A snapshot of the entries. */
  get incoming(): { value: Value; block: BasicBlock }[] {
    return this.incomingBlocks.map((block, index) => ({ value: this.operand(index), block }));
  }

  addIncoming(value: Value, block: BasicBlock): void {
    this.appendOperand(value);
    this.incomingBlocks.push(block);
  }

  /** The value from a block that must be among the incoming ones. */
  valueFrom(block: BasicBlock): Value {
    return this.operand(this.incomingBlocks.indexOf(block));
  }

  setValueFrom(block: BasicBlock, value: Value): void {
    const blocks = this.incomingBlocks;
    for (let at = blocks.indexOf(block); at >= 0; at = blocks.indexOf(block, at + 1))
      this.setOperand(at, value);
  }

  /** Removes one entry, given by its index or as the first from a block, and returns its value. The last takes its place. */
  removeIncoming(entry: number | BasicBlock): Value {
    const index = typeof entry === "number" ? entry : this.incomingBlocks.indexOf(entry);
    const value = this.operand(index);
    const last = this.operandCount - 1;
    if (index < last) this.setOperand(index, this.operand(last));
    this.removeOperand(last);
    this.incomingBlocks.copyWithin(index, last).pop();
    return value;
  }

  replaceIncomingBlock(old: BasicBlock, replacement: BasicBlock): void {
    const blocks = this.incomingBlocks;
    for (let at = blocks.indexOf(old); at >= 0; at = blocks.indexOf(old, at + 1)) blocks[at] = replacement;
  }
}

export class Return extends InstructionBase<"ret"> {
  constructor(context: Context, value?: Value) {
    super("ret", context.void, value ? [value] : []);
  }

  get value(): Value | undefined {
    return this.operandUses.at(0)?.value;
  }
}

export class Branch extends InstructionBase<"br"> {
  constructor(
    ...operands: [target: BasicBlock] | [condition: Value, whenTrue: BasicBlock, whenFalse: BasicBlock]
  ) {
    super("br", operands[0].context.void, operands);
  }

  override get successors(): BasicBlock[] {
    const uses = this.operandUses;
    if (uses.length === 3) return [uses[1].value, uses[2].value] as BasicBlock[];
    return uses.length === 1 ? [uses[0].value as BasicBlock] : [];
  }

  /** Undefined if the branch is unconditional. Otherwise it is operand 0. */
  get condition(): Value | undefined {
    return this.operandCount === 3 ? this.operand(0) : undefined;
  }
}

/** Operand 0 is the condition. Successor 0 is the default, and successor `i + 1` is for `caseValues[i]`. */
export class Switch extends InstructionBase<"switch"> {
  caseValues: ConstantInt[] = [];

  constructor(condition: Value, defaultBlock: BasicBlock) {
    super("switch", condition.context.void, [condition, defaultBlock]);
  }

  get condition(): Value {
    return this.operand(0);
  }

  get defaultBlock(): BasicBlock {
    return this.operand(1) as BasicBlock;
  }

  /** A snapshot of the cases. */
  get cases(): { value: ConstantInt; block: BasicBlock }[] {
    return this.caseValues.map((value, index) => ({ value, block: this.caseBlock(index) }));
  }

  caseBlock(index: number): BasicBlock {
    return this.operand(index + 2) as BasicBlock;
  }

  /** Where it goes when the condition has this value. */
  blockFor(value: ConstantInt): BasicBlock {
    return this.caseBlock(this.caseValues.indexOf(value));
  }

  override setSuccessor(index: number, block: BasicBlock): void {
    this.setOperand(index + 1, block);
  }

  addCase(value: ConstantInt, block: BasicBlock): void {
    this.caseValues.push(value);
    this.appendOperand(block);
  }

  /** The last case takes the place of the removed one, as in LLVM. */
  removeCase(index: number): void {
    const last = this.caseValues.length - 1;
    if (index !== last) {
      this.caseValues[index] = this.caseValues[last];
      this.setSuccessor(index + 1, this.caseBlock(last));
    }
    this.caseValues.pop();
    this.removeOperand(last + 2);
  }
}

export class IndirectBranch extends InstructionBase<"indirectbr"> {
  constructor(address: Value, targets: readonly BasicBlock[]) {
    super("indirectbr", address.context.void, [address, ...targets]);
  }

  get address(): Value {
    return this.operand(0);
  }

  /** The last target takes the place of the removed one, as in LLVM. */
  removeTarget(index: number): void {
    this.setOperand(index + 1, this.operand(this.operandCount - 1));
    this.removeOperand(this.operandCount - 1);
  }
}

export class Unreachable extends InstructionBase<"unreachable"> {
  constructor(context: Context) {
    super("unreachable", context.void, []);
  }
}
