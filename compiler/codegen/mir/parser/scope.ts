import type { Source } from "../../../../support/source.ts";
import type { GlobalValue } from "../../../ir/globals.ts";
import type { MetadataNode } from "../../../ir/metadata.ts";
import type { Module } from "../../../ir/module.ts";
import { parseNode } from "../../../ir/parser/parse-metadata.ts";
import { Parser } from "../../../ir/parser/parser.ts";
import { unnamedLocals } from "../../../ir/printer/printer.ts";
import type { Value } from "../../../ir/value.ts";
import type { StackObject } from "../frame.ts";
import type { MachineBlock, MachineFunction } from "../function.ts";
import type { Vocabulary } from "../machine.ts";
import { noRegister, type PhysicalRegister, type Register, type VirtualRegister } from "../registers.ts";
import type { Cursor } from "./cursor.ts";

/** What the names and numbers in one machine function's text stand for. */
export class Scope {
  readonly fn: MachineFunction;
  readonly module: Module;
  readonly source: Source;
  readonly virtualRegisters = new Map<string, VirtualRegister>();
  /** The registers that were given a class, a bank or `_`. */
  readonly declared = new Set<VirtualRegister>();
  readonly blocks = new Map<number, MachineBlock>();
  readonly stack = new Map<number, StackObject>();
  readonly fixedStack = new Map<number, StackObject>();
  private numberedValues: Value[] | undefined;
  private numberedGlobals: GlobalValue[] | undefined;
  irParser: Parser | undefined;

  constructor(fn: MachineFunction, source: Source) {
    this.fn = fn;
    this.module = fn.ir.parent;
    this.source = source;
  }

  knows(vocabulary: Vocabulary, name: string): boolean {
    return this.fn.machine.knows?.(vocabulary, name) === true;
  }

  /** Registers are numbered again, in the order of their first mention. */
  virtualRegister(key: string): VirtualRegister {
    let register = this.virtualRegisters.get(key);
    if (!register) {
      this.virtualRegisters.set(key, (register = this.fn.newRegister()));
      if (!/^\d/.test(key)) register.name = key;
    }
    return register;
  }

  physicalRegister(cursor: Cursor): PhysicalRegister {
    const start = cursor.position;
    const [, name] = cursor.match(/\$([-\w$]*)/y) ?? cursor.fail("expected a named register");
    if (name === "noreg") return noRegister;
    return this.fn.machine.register?.(name) ?? cursor.fail(`unknown register name '${name}'`, start);
  }

  register(cursor: Cursor): Register {
    if (cursor.acceptWord("_")) return noRegister;
    const key = cursor.match(/%(\d+|[-\w$]+)/y)?.[1];
    return key === undefined
      ? this.physicalRegister(cursor)
      : this.virtualRegister(key.replace(/^0+(?=\d)/, ""));
  }

  block(cursor: Cursor): MachineBlock {
    const start = cursor.position;
    const [, number, name] =
      cursor.match(/%bb\.(\d+)(?:\.([-\w.$]+))?/y) ?? cursor.fail("expected a machine basic block reference");
    const block =
      this.blocks.get(Number(number)) ??
      cursor.fail(`use of undefined machine basic block #${number}`, start);
    if (name && name !== block.irBlock?.name)
      cursor.fail(`the name of machine basic block #${number} isn't '${name}'`, start);
    return block;
  }

  stackObject(cursor: Cursor): StackObject {
    const start = cursor.position;
    const [, fixed, id, name] =
      cursor.match(/%(fixed-)?stack\.(\d+)(?:\.([-\w.$]+))?/y) ?? cursor.fail("expected a stack object");
    const object = (fixed ? this.fixedStack : this.stack).get(Number(id));
    if (!object)
      cursor.fail(
        `use of undefined ${fixed ? "fixed stack object '%fixed-" : "stack object '%"}stack.${id}'`,
        start,
      );
    if (name && name !== object.alloca?.name)
      cursor.fail(`the name of the stack object '%stack.${id}' isn't '${name}'`, start);
    return object;
  }

  /** `%ir.NAME` or `%ir-block.NAME`. */
  localValue(cursor: Cursor): Value {
    const start = cursor.position;
    const isBlock = cursor.accept("%ir-block.") || !cursor.accept("%ir.");
    const isNumbered = cursor.atNumber;
    const name = cursor.name();
    this.numberedValues ??= unnamedLocals(this.fn.ir);
    const value = isNumbered ? this.numberedValues[Number(name)] : this.fn.ir.locals.get(name);
    if (value && (value.kind === "block") === isBlock) return value;
    return cursor.fail(`use of undefined IR ${isBlock ? "block '%ir-block" : "value '%ir"}.${name}'`, start);
  }

  global(cursor: Cursor): GlobalValue {
    const start = cursor.position;
    cursor.expect("@");
    const isNumbered = cursor.atNumber;
    const name = cursor.name();
    const global = isNumbered
      ? (this.numberedGlobals ??= this.module.globals.filter((other) => other.name === ""))[Number(name)]
      : this.module.getGlobal(name);
    return global ?? cursor.fail(`use of undefined global value '@${name}'`, start);
  }

  /** The parser for the pieces of IR within MIR, at an offset. */
  irAt(offset: number): Parser {
    this.irParser ??= new Parser(this.source, this.module);
    this.irParser.seek(offset);
    return this.irParser;
  }

  /** Reads a piece of IR that `extent` finds the end of, since IR's tokens are not MIR's. */
  ir<Result>(cursor: Cursor, extent: RegExp, parse: (parser: Parser) => Result): Result {
    const result = parse(this.irAt(cursor.position));
    cursor.match(extent);
    return result;
  }

  node(cursor: Cursor): MetadataNode {
    const start = cursor.position;
    if (cursor.at("!DI")) return this.ir(cursor, /!\w+\((?:[^()]|\([^()]*\))*\)/y, parseNode);
    cursor.expect("!", "expected a metadata node");
    const number = Number(cursor.unsigned("expected metadata id after '!'"));
    return this.module.numberedNodes[number] ?? cursor.fail(`use of undefined metadata '!${number}'`, start);
  }
}
