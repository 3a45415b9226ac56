import { BasicBlock } from "../basic-block.ts";
import { Argument, type IrFunction } from "../function.ts";
import type { Instruction } from "../instruction.ts";
import { describeType } from "../printer/print-type.ts";
import { isFirstClass, type Type } from "../types.ts";
import type { LocalValue } from "../value.ts";
import { inReportingOrder, typeMismatch, type ForwardReference } from "./global-scope.ts";
import type { Key } from "./lexer.ts";
import type { Parser } from "./parser.ts";

/** Resolves `%` names. A block is made at its first mention; another value gets a placeholder until defined. */
export class FunctionScope {
  readonly owner: IrFunction;
  private readonly parser: Parser;
  private readonly numbered: (LocalValue | undefined)[] = [];
  private nextNumber = 0;
  private readonly forward = new Map<Key, ForwardReference<LocalValue>>();

  constructor(parser: Parser, owner: IrFunction) {
    this.parser = parser;
    this.owner = owner;
  }

  use(key: Key, type: Type, offset: number): LocalValue {
    let value =
      (typeof key === "number" ? this.numbered[key] : this.owner.locals.get(key)) ??
      this.forward.get(key)?.placeholder;
    if (!value) {
      if (!isFirstClass(type)) this.parser.fail("invalid use of a non-first-class type", offset);
      value = type.kind === "label" ? new BasicBlock(type.context) : new Argument(this.owner, -1, type);
      this.forward.set(key, { placeholder: value, offset });
    }
    if (value.type !== type) this.parser.fail(typeMismatch(`%${key}`, value.type, type), offset);
    return value;
  }

  block(key: Key, offset: number): BasicBlock {
    const value = this.use(key, this.parser.context.label, offset);
    return value.kind === "block" ? value : this.parser.fail("expected a basic block", offset);
  }

  defineArgument(argument: Argument, key: Key | undefined, offset: number): void {
    if (typeof key === "string" && this.owner.locals.get(key))
      this.parser.fail(`redefinition of argument '%${key}'`, offset);
    this.bind(argument, key || this.numberFor(key), "argument", offset);
  }

  defineBlock(written: Key | undefined, offset: number): BasicBlock {
    const key = written || this.numberFor(written);
    const placeholder = this.forward.get(key)?.placeholder ?? new BasicBlock(this.parser.context);
    if (placeholder.kind !== "block" || (typeof key === "string" && this.owner.locals.get(key))) {
      this.parser.fail(
        `unable to create block ${typeof key === "string" ? "named" : "numbered"} '${key}'`,
        offset,
      );
    }
    this.forward.delete(key);
    this.bind(placeholder.insertInto(this.owner), key, "label", offset);
    return placeholder;
  }

  defineInstruction(instruction: Instruction, written: Key | undefined, offset: number): void {
    if (instruction.type.kind === "void") {
      if (written !== undefined) this.parser.fail("instructions returning void cannot have a name", offset);
      return;
    }
    const key = written || this.numberFor(written);
    const placeholder = this.forward.get(key)?.placeholder;
    if (placeholder) {
      if (placeholder.type !== instruction.type)
        this.parser.fail(
          `instruction forward referenced with type '${describeType(placeholder.type)}'`,
          offset,
        );
      placeholder.replaceAllUsesWith(instruction);
      this.forward.delete(key);
    }
    this.bind(instruction, key, "instruction", offset);
  }

  checkAllDefined(): void {
    for (const [key, { offset }] of inReportingOrder(this.forward))
      this.parser.fail(`use of undefined value '%${key}'`, offset);
  }

  private numberFor(written: Key | undefined): number {
    return written === 0 ? 0 : this.nextNumber;
  }

  private bind(value: LocalValue, key: Key, what: string, offset: number): void {
    if (typeof key === "string") {
      value.name = key;
      this.owner.locals.add(value);
      if (value.name !== key) this.parser.fail(`multiple definition of local value named '${key}'`, offset);
      return;
    }
    if (key < this.nextNumber)
      this.parser.fail(
        `${what} expected to be numbered '${what === "label" ? "" : "%"}${this.nextNumber}' or greater`,
        offset,
      );
    this.numbered[key] = value;
    this.nextNumber = key + 1;
  }
}
