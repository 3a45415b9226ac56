import type { Source } from "../../support/source.ts";
import { Context } from "./context.ts";
import { DataLayout } from "./data-layout.ts";
import type { IrFunction } from "./function.ts";
import type { Comdat, GlobalAlias, GlobalValue, GlobalVariable } from "./globals.ts";
import type { Instruction } from "./instruction.ts";
import { LinkedList } from "./linked-list.ts";
import type { MetadataNode } from "./metadata.ts";
import { NumberedNames } from "./numbered-names.ts";
import { SymbolTable } from "./symbol-table.ts";

interface GlobalList {
  link(global: GlobalValue, next?: GlobalValue): void;
  unlink(global: GlobalValue): void;
}

/** How linking merges a module flag, which is its first operand. */
export const FlagBehaviour = {
  error: 1,
  warning: 2,
  require: 3,
  override: 4,
  append: 5,
  appendUnique: 6,
  max: 7,
  min: 8,
} as const;

export class Module {
  readonly context = new Context();
  /** What `; ModuleID` says. */
  identifier: string;
  sourceFilename: string;
  /** The text that it was read from, which `sourceOffset`s point into. */
  source: Source | undefined = undefined;
  /** False if it was read from a text without any debug info. */
  mayHaveDebugInfo = true;
  triple = "";
  dataLayout = DataLayout.parse("");
  /** Lines of module-level assembly, each with its newline. */
  assembly = "";
  readonly variables = new LinkedList<GlobalVariable>();
  readonly aliases = new LinkedList<GlobalAlias>();
  readonly ifuncs = new LinkedList<GlobalAlias>();
  readonly functions = new LinkedList<IrFunction>();
  readonly comdats = new Map<string, Comdat>();
  readonly namedMetadata = new Map<string, MetadataNode[]>();
  /** The nodes by the numbers that the source gave them, which MIR refers to. */
  readonly numberedNodes: (MetadataNode | undefined)[] = [];
  readonly numberedNames = new NumberedNames((name) => this.getGlobal(name)?.valueType);
  private readonly symbols = new SymbolTable<GlobalValue>();
  /** Where each key first occurs in the list of flags, as that was when last asked. */
  private flagIndex: { flags: MetadataNode[]; count: number; places: Map<unknown, number> } | undefined;

  constructor(identifier: string) {
    this.identifier = identifier;
    this.sourceFilename = identifier;
  }

  /** A snapshot of the variables, aliases, ifuncs and functions. */
  get globals(): GlobalValue[] {
    return [...this.variables, ...this.aliases, ...this.ifuncs, ...this.functions];
  }

  /** A snapshot of the functions that have a body. */
  get definitions(): IrFunction[] {
    return [...this.functions].filter((candidate) => !candidate.isDeclaration);
  }

  /** A snapshot of every function's instructions. */
  get instructions(): Instruction[] {
    return this.definitions.flatMap((definition) => definition.instructions);
  }

  getGlobal(name: string): GlobalValue | undefined {
    return this.symbols.get(name);
  }

  getFunction(name: string): IrFunction | undefined {
    const global = this.getGlobal(name);
    return global?.kind === "function" ? global : undefined;
  }

  /** Adds or moves a global to before `next`, or to the end of its list. A name that is taken gets a suffix. */
  add<Global extends GlobalValue>(global: Global, next?: Global): Global {
    global.owner?.detach(global);
    global.owner = this;
    this.listOf(global).link(global, next);
    this.enterName(global);
    return global;
  }

  /** Takes a global out, to be added again. */
  detach(global: GlobalValue): void {
    this.listOf(global).unlink(global);
    this.releaseName(global);
    global.owner = undefined;
  }

  rename(global: GlobalValue, name: string): void {
    this.releaseName(global);
    global.name = name;
    this.enterName(global);
  }

  /** The entry of `!llvm.module.flags` with this key. Its operand 2 is the value. */
  flag(key: string): MetadataNode | undefined {
    const flags = this.namedMetadata.get("llvm.module.flags");
    if (!flags) return undefined;
    if (this.flagIndex?.flags !== flags || this.flagIndex.count !== flags.length) {
      const places = new Map(flags.map((flag, place) => [flag.stringAt(1), place] as const).reverse());
      this.flagIndex = { flags, count: flags.length, places };
    }
    const place = this.flagIndex.places.get(key);
    return place === undefined ? undefined : flags[place];
  }

  integerFlag(key: string): bigint | undefined {
    return this.flag(key)?.integerAt(2);
  }

  private releaseName(global: GlobalValue): void {
    this.symbols.delete(global);
    this.numberedNames.release(global.name);
  }

  private enterName(global: GlobalValue): void {
    // PTX allows no dot in a name.
    this.symbols.add(global, this.triple.startsWith("nvptx") ? "" : ".");
  }

  private listOf(global: GlobalValue): GlobalList {
    if (global.kind === "function") return this.functions;
    if (global.kind === "variable") return this.variables;
    return global.kind === "alias" ? this.aliases : this.ifuncs;
  }
}
