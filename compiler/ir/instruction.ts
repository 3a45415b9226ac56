import { findAttachment, noAttachments, replaceAttachment, type Attachment } from "./attachments.ts";
import type { BasicBlock } from "./basic-block.ts";
import type { DebugRecord } from "./debug-record.ts";
import type { IrFunction } from "./function.ts";
import type { CallInstruction } from "./instructions/calls.ts";
import type { ControlInstruction } from "./instructions/control.ts";
import type { ExceptionInstruction } from "./instructions/exceptions.ts";
import type { MemoryInstruction } from "./instructions/memory.ts";
import type { Operation } from "./instructions/operations.ts";
import type { MetadataNode } from "./metadata.ts";
import type { Module } from "./module.ts";
import { opcodes, type Opcode } from "./opcodes.ts";
import type { Type } from "./types.ts";
import { addUse, renameLocal, UserBase, type Value } from "./value.ts";

export type Instruction =
  | Operation
  | MemoryInstruction
  | ControlInstruction
  | CallInstruction
  | ExceptionInstruction;

export const noRecords: readonly DebugRecord[] = [];

const terminators = new Set(
  Object.entries(opcodes).flatMap(([opcode, { group }]) => (group === "terminator" ? [opcode] : [])),
);

export abstract class InstructionBase<Kind extends Opcode = Opcode> extends UserBase {
  /** The opcode. */
  readonly kind: Kind;
  /** `Flag` bits. */
  flags = 0;
  /** Undefined until it is inserted, and once it is erased. `parent` is the same block, known to exist. */
  block: BasicBlock | undefined = undefined;
  previous: Instruction | undefined = undefined;
  next: Instruction | undefined = undefined;
  debugLocation: MetadataNode | undefined = undefined;
  /** Every attachment but `!dbg`. */
  attachments: readonly Attachment[] = noAttachments;
  /** The records just before this instruction. They stay in place when it moves or goes. */
  debugRecords: readonly DebugRecord[] = noRecords;
  /** Where it is in the module's source, or -1. */
  sourceOffset = -1;
  /** Kept by the block, for `comesBefore`. */
  order = 0;
  /** Kept by the printer, if it has no name. */
  printedNumber = -1;

  constructor(kind: Kind, type: Type, operands: readonly Value[]) {
    super("instruction", type, operands);
    this.kind = kind;
  }

  get parent(): BasicBlock {
    if (!this.block) throw new Error(`this ${this.kind} is not in a block`);
    return this.block;
  }

  get function(): IrFunction {
    return this.parent.parent;
  }

  get module(): Module {
    return this.function.parent;
  }

  get isTerminator(): boolean {
    return terminators.has(this.kind);
  }

  get isExceptionPad(): boolean {
    return opcodes[this.kind].pad === true;
  }

  /** The blocks that a terminator goes to, one for each edge. */
  get successors(): BasicBlock[] {
    const blocks: BasicBlock[] = [];
    for (const { value } of this.operandUses) if (value.kind === "block") blocks.push(value);
    return blocks;
  }

  /** Changes one edge. Phis are not updated. */
  setSuccessor(index: number, block: BasicBlock): void {
    this.operandUses.filter((use) => use.value.kind === "block")[index].set(block);
  }

  /** Whether all these `Flag` bits are set. */
  hasFlag(flags: number): boolean {
    return (this.flags & flags) === flags;
  }

  setOperand(index: number, value: Value): void {
    this.operandUses[index].set(value);
  }

  /** Replaces every operand that is `old`. It also redirects a terminator. */
  replaceUsesOf(old: Value, replacement: Value): void {
    for (const use of this.operandUses) if (use.value === old) use.set(replacement);
  }

  override setName(name: string): void {
    renameLocal(this as InstructionBase as Instruction, this.block?.owner, name);
  }

  getMetadata(kind: string): MetadataNode | undefined {
    return kind === "dbg" ? this.debugLocation : findAttachment(this.attachments, kind);
  }

  setMetadata(kind: string, node: MetadataNode | undefined): void {
    if (kind === "dbg") this.debugLocation = node;
    else this.attachments = replaceAttachment(this.context, this.attachments, kind, node);
  }

  /** Inserts or moves it to just before `next`, after that one's debug records. */
  insertBefore<Self extends Instruction>(this: Self, next: Instruction): Self {
    return next.parent.insert(this, next);
  }

  /** Inserts or moves it to just after `previous`, before any debug records there. */
  insertAfter<Self extends Instruction>(this: Self, previous: Instruction): Self {
    return previous.parent.insert(this, previous.next, true);
  }

  /** Takes it out of its block, to be inserted again. */
  remove(this: Instruction): void {
    this.block?.detach(this);
  }

  /** Removes it for good. Its remaining users must be erased too. */
  erase(this: Instruction): void {
    this.remove();
    this.dropOperands();
    this.dropMentions();
  }

  /** Erases the debug records before it. */
  eraseDebugRecords(): void {
    const { debugRecords } = this;
    this.debugRecords = noRecords;
    // A value finds its newest mentions soonest.
    for (const record of debugRecords.toReversed()) record.erase();
  }

  /** Replaces all its uses, and erases it. */
  replaceAndErase(this: Instruction, replacement: Value): void {
    this.replaceAllUsesWith(replacement);
    this.erase();
  }

  /** Whether it is earlier than another instruction of its block. */
  comesBefore(other: Instruction): boolean {
    this.parent.ensureOrder();
    return this.order < other.order;
  }

  /** A copy with the same operands, flags and metadata, but no name, block or debug records. */
  clone<Self extends Instruction>(this: Self): Self {
    const copy: Self = Object.assign(Object.create(Object.getPrototypeOf(this)), this);
    copy.name = "";
    copy.firstUse = copy.mentions = copy.block = copy.previous = copy.next = undefined;
    copy.debugRecords = noRecords;
    copy.operandUses = this.operandUses.map((use) => addUse(copy, use.index, use.value));
    if (copy.kind === "phi") copy.incomingBlocks = [...copy.incomingBlocks];
    if (copy.kind === "switch") copy.caseValues = [...copy.caseValues];
    return copy;
  }
}
