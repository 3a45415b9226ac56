import { blockAddress, unfoldedExpression, type ConstantExpression } from "./compound-constants.ts";
import { constantInt } from "./constants.ts";
import type { Context } from "./context.ts";
import type { DebugRecord } from "./debug-record.ts";
import type { IrFunction } from "./function.ts";
import { noRecords, type Instruction } from "./instruction.ts";
import { Branch, type Phi } from "./instructions/control.ts";
import { LinkedList, walkFrom } from "./linked-list.ts";
import { isInstruction, renameLocal, ValueBase, type Value } from "./value.ts";

export class BasicBlock extends ValueBase {
  readonly kind = "block";
  /** Unique within the module. */
  readonly id: number;
  readonly instructions = new LinkedList<Instruction>();
  /** Undefined until it is inserted, and once it is erased. `parent` is the same function, known to exist. */
  owner: IrFunction | undefined = undefined;
  previous: BasicBlock | undefined = undefined;
  next: BasicBlock | undefined = undefined;
  /** Its `blockaddress`, if that was ever taken. */
  address: ConstantExpression | undefined = undefined;
  /** Kept by the printer, if it has no name. */
  printedNumber = -1;
  /** The debug records of a removed terminator, which wait for the next one. */
  private trailingRecords = noRecords;
  private isOrdered = true;

  constructor(context: Context, name = "") {
    super("other", context.label);
    this.id = context.nextId();
    this.name = name;
  }

  get parent(): IrFunction {
    if (!this.owner) throw new Error("this block is not in a function");
    return this.owner;
  }

  get isEntry(): boolean {
    return this.owner !== undefined && this.previous === undefined;
  }

  /** The last instruction, which in a finished block is its terminator. */
  get terminator(): Instruction {
    const { last } = this.instructions;
    if (!last) throw new Error("this block has no terminator");
    return last;
  }

  get phis(): Phi[] {
    const phis: Phi[] = [];
    for (let at = this.instructions.first; at?.kind === "phi"; at = at.next) phis.push(at);
    return phis;
  }

  get firstNonPhi(): Instruction {
    let first = this.instructions.first;
    while (first?.kind === "phi") first = first.next;
    return first ?? this.terminator;
  }

  /** The first instruction after the phis and any exception pad. A `catchswitch` leaves no such place. */
  get firstInsertionPoint(): Instruction | undefined {
    let first = this.instructions.first;
    while (first?.kind === "phi") first = first.next;
    return first?.isExceptionPad ? first.next : first;
  }

  /** One for each edge. */
  get successors(): BasicBlock[] {
    return this.instructions.last?.successors ?? [];
  }

  /** One for each edge, newest first, as in LLVM. */
  get predecessors(): BasicBlock[] {
    const blocks: BasicBlock[] = [];
    for (let use = this.firstUse; use; use = use.next) {
      if (isInstruction(use.user) && use.user.block) blocks.push(use.user.block);
    }
    return blocks;
  }

  /** Whether several edges come here. Its cost does not grow with their number. */
  get isJoin(): boolean {
    let edges = 0;
    for (let use = this.firstUse; use && edges < 2; use = use.next) {
      if (isInstruction(use.user) && use.user.block) edges++;
    }
    return edges === 2;
  }

  /** The predecessor, if exactly one edge comes here. */
  get singlePredecessor(): BasicBlock | undefined {
    const user = this.hasOneUse ? this.firstUse?.user : undefined;
    return user && isInstruction(user) ? user.block : undefined;
  }

  get hasAddressTaken(): boolean {
    return this.address !== undefined && this.address.operandCount > 0;
  }

  [Symbol.iterator](): IterableIterator<Instruction> {
    return walkFrom(this.instructions.first);
  }

  override setName(name: string): void {
    renameLocal(this, this.owner, name);
  }

  /** Inserts or moves an instruction to before `next`, or to the end. It goes after the debug records there. */
  insert<Inserted extends Instruction>(
    instruction: Inserted,
    next?: Instruction,
    aheadOfRecords = false,
  ): Inserted {
    if (instruction === next) return instruction;
    instruction.block?.detach(instruction);
    this.link(instruction, next);
    const records = next ? next.debugRecords : this.trailingRecords;
    if (records.length > 0 && instruction.kind !== "phi" && (!aheadOfRecords || instruction.isTerminator)) {
      this.setRecordsAt(next, noRecords);
      this.setRecordsAt(instruction, [...records, ...instruction.debugRecords]);
    }
    return instruction;
  }

  append<Inserted extends Instruction>(instruction: Inserted): Inserted {
    return this.insert(instruction);
  }

  prepend<Inserted extends Instruction>(instruction: Inserted): Inserted {
    return this.insert(instruction, this.instructions.first, true);
  }

  /** Takes an instruction out, and leaves its debug records where they were. */
  detach(instruction: Instruction): void {
    const { next, debugRecords } = instruction;
    if (debugRecords.length > 0) {
      this.setRecordsAt(next, [...debugRecords, ...(next ? next.debugRecords : this.trailingRecords)]);
      instruction.debugRecords = noRecords;
    }
    this.unlink(instruction);
  }

  /**
   * Moves the instructions from `first` up to `end` (by default to the end of their block), with their debug
   * records, to before `next` in this block, or to its end.
   */
  splice(first: Instruction, end?: Instruction, next?: Instruction): void {
    const source = first.parent;
    for (const instruction of walkFrom<Instruction>(first)) {
      if (instruction === end) break;
      source.unlink(instruction);
      this.insert(instruction, next);
    }
  }

  /** Moves `first` and all after it to a new block that this one branches to, and updates phis. */
  splitAt(first: Instruction, name = ""): BasicBlock {
    const tail = this.parent.addBlock(name, this.next);
    tail.splice(first);
    this.append(new Branch(tail)).debugLocation = first.debugLocation;
    tail.retargetSuccessorPhis(this, tail);
    return tail;
  }

  /** Makes the phis of this block's successors take from `replacement` what they took from `old`. */
  retargetSuccessorPhis(old: BasicBlock, replacement: BasicBlock): void {
    for (const successor of new Set(this.successors)) {
      for (const phi of successor.phis) phi.replaceIncomingBlock(old, replacement);
    }
  }

  /** Also updates its address and, as in LLVM, the phis of its successors. */
  override replaceAllUsesWith(replacement: Value): void {
    if (replacement.kind !== "block" || replacement === this) return;
    super.replaceAllUsesWith(replacement);
    if (this.hasAddressTaken) this.replaceAddress(blockAddress(replacement));
    this.retargetSuccessorPhis(this, replacement);
  }

  /** Inserts or moves the block to before `next` in a function, or to its end. */
  insertInto(owner: IrFunction, next?: BasicBlock): this {
    if (next === this) return this;
    if (this.owner === owner) owner.blocks.unlink(this);
    else {
      this.remove();
      this.owner = owner;
      owner.locals.add(this);
      for (const instruction of this) owner.locals.add(instruction);
    }
    owner.blocks.link(this, next);
    return this;
  }

  moveAfter(previous: BasicBlock): void {
    this.insertInto(previous.parent, previous.next);
  }

  /** Takes it out of its function, to be inserted again. */
  remove(): void {
    const { owner } = this;
    if (!owner) return;
    owner.blocks.unlink(this);
    owner.locals.delete(this);
    for (const instruction of this) owner.locals.delete(instruction);
    this.owner = undefined;
  }

  /** Erases it and its instructions. The phis of its successors are not updated. */
  erase(): void {
    if (this.address && this.hasAddressTaken) {
      this.replaceAddress(
        unfoldedExpression("inttoptr", this.address.type, [constantInt(this.context.i32, 1)]),
      );
    }
    for (const instruction of this) {
      if (instruction.debugRecords.length > 0) instruction.eraseDebugRecords();
      instruction.erase();
    }
    this.remove();
  }

  /** Numbers the instructions' `order` if they have changed. */
  ensureOrder(): void {
    if (this.isOrdered) return;
    let order = 0;
    for (let at = this.instructions.first; at; at = at.next) at.order = order += orderGap;
    this.isOrdered = true;
  }

  private replaceAddress(replacement: ConstantExpression): void {
    this.address?.replaceAllUsesWith(replacement);
    this.address?.destroy();
    this.address = undefined;
  }

  private link(instruction: Instruction, next: Instruction | undefined): void {
    const before = (next ? next.previous : this.instructions.last)?.order ?? 0;
    instruction.order = next ? (before + next.order) >> 1 : before + orderGap;
    if (instruction.order === before) this.isOrdered = false;
    this.instructions.link(instruction, next);
    instruction.block = this;
    this.owner?.locals.add(instruction);
  }

  private unlink(instruction: Instruction): void {
    this.instructions.unlink(instruction);
    instruction.block = undefined;
    this.owner?.locals.delete(instruction);
  }

  /** Makes these the records before an instruction, or with none, at the end of the block. */
  setRecordsAt(instruction: Instruction | undefined, records: readonly DebugRecord[]): void {
    if (instruction) instruction.debugRecords = records;
    else this.trailingRecords = records;
    for (const record of records) record.owner = instruction;
  }
}

/** Leaves room for a few insertions before a block must be numbered again. */
const orderGap = 64;
