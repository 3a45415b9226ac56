import { blockAddress } from "../compound-constants.ts";
import type { Constant } from "../constants.ts";
import type { IrFunction } from "../function.ts";
import { GlobalVariable, type GlobalValue } from "../globals.ts";
import { describeType } from "../printer/print-type.ts";
import type { Type } from "../types.ts";
import type { FunctionScope } from "./function-scope.ts";
import type { Key } from "./lexer.ts";
import type { Parser } from "./parser.ts";

export interface ForwardReference<Placeholder> {
  readonly placeholder: Placeholder;
  /** Where it was first used. */
  readonly offset: number;
}

/** LLVM reports undefined names in alphabetical order, and undefined numbers after them. */
export function inReportingOrder<Entry>(entries: ReadonlyMap<Key, Entry>): [Key, Entry][] {
  return [...entries].sort(([a], [b]) =>
    typeof a === typeof b ? (a < b ? -1 : 1) : typeof a === "string" ? -1 : 1,
  );
}

export function typeMismatch(name: string, actual: Type, expected: Type): string {
  if (expected.kind === "label") return `'${name}' is not a basic block`;
  return `'${name}' defined with type '${describeType(actual)}' but expected '${describeType(expected)}'`;
}

/** Resolves `@` names. One that is used before its definition gets a placeholder until then. */
export class GlobalScope {
  readonly forward = new Map<Key, ForwardReference<GlobalVariable>>();
  nextNumber = 0;
  private readonly parser: Parser;
  private readonly numbered = new Map<number, GlobalValue>();
  /** The addresses of blocks whose functions are still to come, by function and then by block. */
  private readonly forwardAddresses = new Map<Key, Map<Key, ForwardReference<GlobalVariable>>>();

  constructor(parser: Parser) {
    this.parser = parser;
  }

  defined(key: Key): GlobalValue | undefined {
    return typeof key === "number" ? this.numbered.get(key) : this.parser.module.getGlobal(key);
  }

  use(key: Key, type: Type, offset: number): GlobalValue {
    if (type.kind !== "pointer") this.parser.fail("global variable reference must have pointer type", offset);
    let global = this.defined(key) ?? this.forward.get(key)?.placeholder;
    if (!global) this.forward.set(key, { placeholder: (global = this.placeholder(type)), offset });
    if (global.type !== type) this.parser.fail(typeMismatch(`@${key}`, global.type, type), offset);
    return global;
  }

  define(key: Key, global: GlobalValue, offset: number): void {
    const { parser } = this;
    const isFunction = global.kind === "function";
    if (typeof key === "number") {
      if (key < this.nextNumber)
        parser.fail(
          `${isFunction ? "function" : "global"} expected to be numbered '@${this.nextNumber}' or greater`,
          offset,
        );
      this.numbered.set(key, global);
      this.nextNumber = key + 1;
    } else {
      const rival = this.defined(key);
      if (rival && !isFunction) parser.fail(`redefinition of global '@${key}'`, offset);
      if (rival)
        parser.fail(
          rival.kind === "function"
            ? `invalid redefinition of function '${key}'`
            : `redefinition of function '@${key}'`,
          offset,
        );
      global.name = key;
    }
    global.sourceOffset = offset;
    parser.module.add(global);
    this.resolve(key, global, offset);
  }

  private resolve(key: Key, global: GlobalValue, offset: number): void {
    const reference = this.forward.get(key);
    if (!reference) return;
    const { placeholder } = reference;
    if (placeholder.type !== global.type) {
      const what = global.kind === "variable" ? "global" : "alias";
      if (global.kind !== "function")
        this.parser.fail(`forward reference and definition of ${what} have different types`, offset);
      const types = `expected '${describeType(global.type)}' but was '${describeType(placeholder.type)}'`;
      this.parser.fail(
        `invalid forward reference to function '${key}' with wrong type: ${types}`,
        reference.offset,
      );
    }
    this.forward.delete(key);
    placeholder.replaceAllUsesWith(global);
  }

  blockAddress(functionKey: Key, blockKey: Key, type: Type, offset: number): Constant {
    const { parser } = this;
    const owner = this.defined(functionKey);
    if (owner && owner === parser.locals?.owner)
      return blockAddress(parser.locals.block(blockKey, offset), parser.locals.owner);
    if (owner) return this.definedBlockAddress(owner, blockKey, offset);
    if (type.kind !== "pointer")
      parser.fail(`type of blockaddress must be a pointer and not '${describeType(type)}'`, offset);
    const blocks = this.forwardAddresses.get(functionKey) ?? new Map<Key, ForwardReference<GlobalVariable>>();
    const reference = blocks.get(blockKey) ?? { placeholder: this.placeholder(type), offset };
    this.forwardAddresses.set(functionKey, blocks.set(blockKey, reference));
    return reference.placeholder;
  }

  private checkHasBlocks(owner: GlobalValue | undefined, offset: number): asserts owner is IrFunction {
    if (owner?.kind !== "function") this.parser.fail("expected function name in blockaddress", offset);
    if (owner.isDeclaration) this.parser.fail("cannot take blockaddress inside a declaration", offset);
  }

  private definedBlockAddress(owner: GlobalValue, key: Key, offset: number): Constant {
    this.checkHasBlocks(owner, offset);
    if (typeof key === "number")
      this.parser.fail("cannot take address of numeric label after the function is defined", offset);
    const block = owner.locals.get(key);
    return block?.kind === "block"
      ? blockAddress(block)
      : this.parser.fail("referenced value is not a basic block", offset);
  }

  /** Called as a function's body begins. */
  resolveBlockAddresses(key: Key, owner: IrFunction, locals: FunctionScope): void {
    for (const [blockKey, { placeholder, offset }] of this.forwardAddresses.get(key) ?? []) {
      const address = blockAddress(locals.block(blockKey, offset), owner);
      if (address.type !== placeholder.type)
        this.parser.fail(typeMismatch(String(blockKey), address.type, placeholder.type), offset);
      placeholder.replaceAllUsesWith(address);
    }
    this.forwardAddresses.delete(key);
  }

  checkAllDefined(): void {
    for (const [key, blocks] of this.forwardAddresses) {
      for (const { offset } of blocks.values()) this.checkHasBlocks(this.defined(key), offset);
    }
    for (const [key, { placeholder, offset }] of inReportingOrder(this.forward)) {
      if (
        placeholder.users.some((user) => user.kind === "expression" && user.opcode === "dso_local_equivalent")
      )
        this.parser.fail(`unknown function '${key}' referenced by dso_local_equivalent`, offset);
      this.parser.fail(`use of undefined value '@${key}'`, offset);
    }
  }

  private placeholder(type: Type): GlobalVariable {
    const pointer = type.kind === "pointer" ? type : type.context.ptr;
    const placeholder = new GlobalVariable(
      "",
      pointer.pointee ?? type.context.i8,
      undefined,
      pointer.addressSpace,
    );
    placeholder.linkage = "extern_weak";
    return placeholder;
  }
}
