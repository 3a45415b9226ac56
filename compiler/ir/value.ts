import type { BasicBlock } from "./basic-block.ts";
import type { CompoundConstant, Constant, ConstantData } from "./constants.ts";
import type { Context } from "./context.ts";
import type { Argument, IrFunction } from "./function.ts";
import type { GlobalValue } from "./globals.ts";
import type { InlineAssembly } from "./inline-assembly.ts";
import type { Instruction } from "./instruction.ts";
import { walkFrom } from "./linked-list.ts";
import type { MetadataValue, ValueMetadata } from "./metadata.ts";
import type { Type } from "./types.ts";

/** Narrow a value by its `kind`, which for an instruction is its opcode. */
export type Value = Instruction | Argument | BasicBlock | Constant | InlineAssembly | MetadataValue;

export type User = Instruction | CompoundConstant | GlobalValue;

/** One operand of one user, and a link in its value's use list. */
export interface Use {
  value: Value;
  readonly user: User;
  readonly index: number;
  previous: Use | undefined;
  next: Use | undefined;
  set(value: Value): void;
}

function link(use: Use): void {
  const { value } = use;
  if (value.category === "data") return;
  const next = value.firstUse;
  if (next) next.previous = use;
  use.next = next;
  value.firstUse = use;
}

function unlink(use: Use): void {
  const { previous, next } = use;
  if (previous) previous.next = next;
  else if (use.value.firstUse === use) use.value.firstUse = next;
  if (next) next.previous = previous;
  use.previous = use.next = undefined;
}

function set(this: Use, value: Value): void {
  unlink(this);
  this.value = value;
  link(this);
}

/** A literal and not a class: the engine learns that these live long, and stops copying them from its nursery. */
export function addUse(user: User, index: number, value: Value): Use {
  const use: Use = { value, user, index, previous: undefined, next: undefined, set };
  link(use);
  return use;
}

/** `data` is a constant without operands, and keeps no use list. `compound` is one with operands. */
type Category = "instruction" | "data" | "compound" | "global" | "other";

export abstract class ValueBase {
  readonly category: Category;
  type: Type;
  /** Empty for a numbered value. Change it with `setName`. */
  name = "";
  firstUse: Use | undefined = undefined;
  /** Where metadata and debug records mention this value. These are not uses. */
  mentions: ValueMetadata[] | undefined = undefined;

  constructor(category: Category, type: Type) {
    this.category = category;
    this.type = type;
  }

  get context(): Context {
    return this.type.context;
  }

  get hasUses(): boolean {
    return this.firstUse !== undefined;
  }

  get hasOneUse(): boolean {
    return this.firstUse !== undefined && this.firstUse.next === undefined;
  }

  /** A snapshot of the uses, newest first, as in LLVM. */
  get uses(): Use[] {
    return [...walkFrom(this.firstUse)];
  }

  /** A snapshot of the users, one for each use. */
  get users(): User[] {
    const users: User[] = [];
    for (let use = this.firstUse; use; use = use.next) users.push(use.user);
    return users;
  }

  /** Gives the value a name, with a suffix if that one is taken. Constants and void values stay unnamed. */
  setName(_name: string): void {}

  takeName(other: Value): void {
    const { name } = other;
    other.setName("");
    this.setName(name);
  }

  /** Reaches instructions, constants, initializers, metadata and debug records. */
  replaceAllUsesWith(replacement: Value): void {
    if ((replacement as ValueBase) === this) return;
    this.replaceMentionsWith(replacement);
    for (let use = this.firstUse; use; use = this.firstUse) use.user.replaceOperand(use, replacement);
  }

  /** Replaces the chosen uses, and leaves metadata and debug records alone. */
  replaceUsesWithIf(replacement: Value, isChosen: (use: Use) => boolean): void {
    for (const use of this.uses) {
      // Changing a constant changes all its uses of this value at once.
      if (use.user.operandUses[use.index] === use && isChosen(use)) use.user.replaceOperand(use, replacement);
    }
  }

  replaceMentionsWith(replacement: Value): void {
    const { mentions } = this;
    if (!mentions) return;
    this.mentions = undefined;
    for (const mention of mentions) mention.track(replacement);
  }

  /** Tells metadata that the value no longer exists. */
  dropMentions(): void {
    const { mentions } = this;
    if (!mentions) return;
    this.mentions = undefined;
    for (const mention of mentions) mention.valueErased();
  }
}

export abstract class UserBase<Operand extends Value = Value> extends ValueBase {
  operandUses: Use[];

  constructor(category: Category, type: Type, operands: readonly Operand[]) {
    super(category, type);
    const user = this.asUser;
    // Literals of the usual sizes, since the engine learns where their arrays should live.
    if (operands.length === 1) this.operandUses = [addUse(user, 0, operands[0])];
    else if (operands.length === 2)
      this.operandUses = [addUse(user, 0, operands[0]), addUse(user, 1, operands[1])];
    else this.operandUses = operands.map((operand, index) => addUse(user, index, operand));
  }

  private get asUser(): User {
    return this as UserBase as User;
  }

  get operandCount(): number {
    return this.operandUses.length;
  }

  /** A snapshot of the operands. */
  get operands(): Operand[] {
    return this.operandUses.map((use) => use.value as Operand);
  }

  protected operandsBetween(start: number, end: number): Operand[] {
    return this.operandUses.slice(start, end).map((use) => use.value as Operand);
  }

  operand(index: number): Operand {
    return this.operandUses[index].value as Operand;
  }

  /** What `replaceAllUsesWith` does to each use. Uniqued constants do more. */
  replaceOperand(use: Use, value: Value): void {
    use.set(value);
  }

  /** Lets go of every operand, so that values which use each other can be erased in any order. */
  dropOperands(): void {
    for (const use of this.operandUses) unlink(use);
    this.operandUses = [];
  }

  protected appendOperand(value: Operand): void {
    this.operandUses.push(addUse(this.asUser, this.operandUses.length, value));
  }

  protected removeOperand(index: number): void {
    const uses = this.operandUses;
    for (let later = index + 1; later < uses.length; later++) uses[later - 1].set(uses[later].value);
    unlink(uses[uses.length - 1]);
    uses.pop();
  }
}

export function isInstruction(value: Value): value is Instruction {
  return value.category === "instruction";
}

export function isConstant(value: Value): value is Constant {
  return value.category !== "instruction" && value.category !== "other";
}

export function isConstantData(value: Value): value is ConstantData {
  return value.category === "data";
}

export function isCompoundConstant(value: Value): value is CompoundConstant {
  return value.category === "compound";
}

export function isGlobal(value: Value): value is GlobalValue {
  return value.category === "global";
}

/** Renames an instruction, argument or block, within its function if it has one. */
export function renameLocal(value: LocalValue, owner: IrFunction | undefined, name: string): void {
  if (name === value.name || value.type.kind === "void") return;
  owner?.locals.delete(value);
  value.name = name;
  owner?.locals.add(value);
}

export type LocalValue = Instruction | Argument | BasicBlock;

/** The function that a local is in, if it is in one. */
export function ownerOf(value: LocalValue): IrFunction | undefined {
  if (isInstruction(value)) return value.block?.owner;
  return value.kind === "block" ? value.owner : value.parent;
}
