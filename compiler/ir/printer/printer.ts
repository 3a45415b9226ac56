import type { AttributeSet } from "../attributes.ts";
import type { BasicBlock } from "../basic-block.ts";
import type { IrFunction } from "../function.ts";
import type { GlobalValue } from "../globals.ts";
import { visitNodes } from "../metadata-graph.ts";
import type { MetadataNode } from "../metadata.ts";
import type { Module } from "../module.ts";
import type { StructType, Type } from "../types.ts";
import { isConstant, isConstantData, isGlobal, ownerOf, type LocalValue, type Value } from "../value.ts";
import { StructFinder } from "./find-structs.ts";
import { identifier, quoted } from "./names.ts";
import { attributeSetText } from "./print-attributes.ts";
import { constantText } from "./print-constant.ts";
import { metadataText } from "./print-metadata.ts";
import { TypePrinter } from "./print-type.ts";
import type { UseOrders } from "./use-orders.ts";

/** The locals that have no name, in the order of their numbers. */
export function unnamedLocals(owner: IrFunction): LocalValue[] {
  const locals: LocalValue[] = owner.args.filter(({ name }) => name === "");
  for (let block: BasicBlock | undefined = owner.blocks.first; block; block = block.next) {
    if (block.name === "") locals.push(block);
    for (let at = block.instructions.first; at; at = at.next)
      if (at.name === "" && at.type.kind !== "void") locals.push(at);
  }
  return locals;
}

/** Gives a module's values, types, attribute groups and nodes their text. It is stale once the module changes. */
export class Printer {
  readonly module: Module;
  readonly types = new TypePrinter((type) => this.structNumber(type));
  /** Each group's number, by its text within `attributes #N = { … }`. */
  readonly attributeGroups = new Map<string, number>();
  readonly nodeNumbers = new Map<MetadataNode, number>();
  /** Set if the text is to keep the order of uses. */
  useOrders: UseOrders | undefined = undefined;
  readonly structFinder: StructFinder;
  private structNumbers: Map<StructType, number> | undefined;
  private readonly globalNumbers = new Map<GlobalValue, number>();
  private readonly constantTexts = new Map<Value, string>();
  private readonly typedTexts = new Map<Value, string>();
  private readonly attributeTexts = new Map<AttributeSet, string>();
  private readonly groupNumbers = new Map<AttributeSet, number>();
  private numberedFunction: IrFunction | undefined;

  constructor(module: Module) {
    this.module = module;
    this.structFinder = new StructFinder(module);
    for (const global of module.globals) {
      if (global.name === "") this.globalNumbers.set(global, this.globalNumbers.size);
      if (!global.attributes.isEmpty) this.attributeGroup(global.attributes);
      if (global.kind !== "function") for (const { node } of global.attachments) this.nodeNumber(node);
    }
    for (const nodes of module.namedMetadata.values()) for (const node of nodes) this.nodeNumber(node);
  }

  type(type: Type): string {
    return this.types.text(type);
  }

  /** A value as an operand, without its type. */
  value(value: Value): string {
    if (isConstant(value)) {
      let text = this.constantTexts.get(value);
      if (text === undefined) {
        text = isGlobal(value) ? this.globalName(value) : constantText(this, value);
        this.constantTexts.set(value, text);
      }
      return text;
    }
    if (value.kind === "metadata") return metadataText(this, value.metadata);
    if (value.kind === "asm")
      return `${["asm", ...value.options, quoted(value.text)].join(" ")}, ${quoted(value.constraints)}`;
    if (value.name !== "") return `%${identifier(value.name)}`;
    const number = this.localNumber(value);
    return number === undefined ? "<badref>" : `%${number}`;
  }

  typed(value: Value): string {
    if (!isConstantData(value)) return `${this.types.text(value.type)} ${this.value(value)}`;
    let text = this.typedTexts.get(value);
    if (text === undefined)
      this.typedTexts.set(value, (text = [this.types.text(value.type), constantText(this, value)].join(" ")));
    return text;
  }

  typedList(values: readonly Value[]): string {
    return values.map((value) => this.typed(value)).join(", ");
  }

  /** The attributes after a space, or nothing. */
  attributes(set: AttributeSet): string {
    if (set.isEmpty) return "";
    let text = this.attributeTexts.get(set);
    if (text === undefined) this.attributeTexts.set(set, (text = ` ${attributeSetText(set, this.types)}`));
    return text;
  }

  /** ` #N`, or nothing. */
  attributeGroup(set: AttributeSet): string {
    if (set.isEmpty) return "";
    let number = this.groupNumbers.get(set);
    if (number === undefined) {
      const text = attributeSetText(set, this.types, true);
      number = this.attributeGroups.get(text) ?? this.attributeGroups.size;
      this.attributeGroups.set(text, number);
      this.groupNumbers.set(set, number);
    }
    return ` #${number}`;
  }

  /** Numbers a node, and all that it holds, at its first mention. One that is printed in place has none. */
  nodeNumber(root: MetadataNode): number | undefined {
    const numbers = this.nodeNumbers;
    const known = numbers.get(root);
    if (known !== undefined) return known;
    visitNodes(root, (node) => {
      if (node.kind === "DIExpression" || node.kind === "DIArgList" || numbers.has(node)) return false;
      numbers.set(node, numbers.size);
      return true;
    });
    return numbers.get(root);
  }

  localNumber(value: LocalValue): number | undefined {
    const owner = ownerOf(value);
    if (!owner) return undefined;
    if (owner !== this.numberedFunction) {
      this.numberedFunction = owner;
      unnamedLocals(owner).forEach((local, number) => (local.printedNumber = number));
    }
    return value.printedNumber;
  }

  private globalName(global: GlobalValue): string {
    return `@${global.name ? identifier(global.name) : (this.globalNumbers.get(global) ?? "<badref>")}`;
  }

  private structNumber(type: StructType): number {
    this.structNumbers ??= new Map(
      this.structFinder
        .all()
        .filter(({ name }) => !name)
        .map((struct, number) => [struct, number]),
    );
    return this.structNumbers.get(type) ?? -1;
  }
}
