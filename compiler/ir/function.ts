import {
  attributesOfParameter,
  AttributeSet,
  setAttributesOfParameter,
  type Attributed,
} from "./attributes.ts";
import { BasicBlock } from "./basic-block.ts";
import type { Constant } from "./constants.ts";
import { GlobalBase } from "./globals.ts";
import type { Instruction } from "./instruction.ts";
import { LinkedList } from "./linked-list.ts";
import { SymbolTable } from "./symbol-table.ts";
import type { FunctionType, Type } from "./types.ts";
import { renameLocal, ValueBase, type LocalValue } from "./value.ts";

export class Argument extends ValueBase {
  readonly kind = "argument";
  readonly parent: IrFunction;
  readonly index: number;
  /** Kept by the printer, if it has no name. */
  printedNumber = -1;

  constructor(parent: IrFunction, index: number, type: Type) {
    super("other", type);
    this.parent = parent;
    this.index = index;
  }

  get attributes(): AttributeSet {
    return attributesOfParameter(this.parent, this.index);
  }

  set attributes(attributes: AttributeSet) {
    setAttributesOfParameter(this.parent, this.index, attributes);
  }

  override setName(name: string): void {
    renameLocal(this, this.parent, name);
  }
}

/** The constants that a function's header can hold, in the order in which they are written. */
export const headerConstants = ["prefix", "prologue", "personality"] as const;

type HeaderConstant = (typeof headerConstants)[number];

export class IrFunction extends GlobalBase<FunctionType> implements Attributed {
  readonly kind = "function";
  previous: IrFunction | undefined = undefined;
  next: IrFunction | undefined = undefined;
  readonly args: readonly Argument[];
  readonly blocks = new LinkedList<BasicBlock>();
  readonly locals = new SymbolTable<LocalValue>();
  /** As written, such as `fastcc` or `cc99`. C's is `ccc`. */
  callingConvention = "ccc";
  returnAttributes = AttributeSet.empty;
  parameterAttributes: readonly AttributeSet[] = [];
  garbageCollector: string | undefined = undefined;
  /** If it is a known intrinsic, its name without the type suffixes, such as `llvm.memcpy`. */
  intrinsic: string | undefined = undefined;
  /** What each operand is. */
  private operandRoles: readonly HeaderConstant[] = [];

  constructor(name: string, type: FunctionType, addressSpace = 0) {
    super(name, type, addressSpace);
    this.args = type.parameters.map((parameter, index) => new Argument(this, index, parameter));
  }

  get isDeclaration(): boolean {
    return this.blocks.first === undefined;
  }

  get returnType(): Type {
    return this.valueType.result;
  }

  get entry(): BasicBlock {
    if (!this.blocks.first) throw new Error(`@${this.name} has no body`);
    return this.blocks.first;
  }

  /** A snapshot of every instruction, in order. */
  get instructions(): Instruction[] {
    const all: Instruction[] = [];
    for (let block = this.blocks.first; block; block = block.next) {
      for (let at = block.instructions.first; at; at = at.next) all.push(at);
    }
    return all;
  }

  /** A new block before `next`, or at the end. */
  addBlock(name = "", next?: BasicBlock): BasicBlock {
    return new BasicBlock(this.context, name).insertInto(this, next);
  }

  headerConstant(role: HeaderConstant): Constant | undefined {
    return this.operandRoles.includes(role) ? this.operand(this.operandRoles.indexOf(role)) : undefined;
  }

  setHeaderConstant(role: HeaderConstant, constant: Constant | undefined): void {
    const index = this.operandRoles.indexOf(role);
    if (index >= 0) this.removeOperand(index);
    this.operandRoles = this.operandRoles.filter((other) => other !== role).concat(constant ? [role] : []);
    if (constant) this.appendOperand(constant);
  }

  /** Makes it a declaration. Its linkage is left alone. */
  deleteBody(): void {
    for (const block of this.blocks) block.erase();
    this.dropOperands();
    this.operandRoles = [];
    this.attachments = [];
  }
}
