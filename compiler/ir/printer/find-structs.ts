import type { Attributed, AttributeSet } from "../attributes.ts";
import { layoutOf } from "../debug-info.ts";
import type { GlobalValue } from "../globals.ts";
import type { Instruction } from "../instruction.ts";
import { MetadataNode, ValueMetadata, type MetadataOperand } from "../metadata.ts";
import type { Module } from "../module.ts";
import { subtypes, type StructType, type Type } from "../types.ts";
import { isCompoundConstant, isConstantData, type Value } from "../value.ts";

function mayHoldStruct(type: Type): boolean {
  return type.kind === "pointer"
    ? type.pointee !== undefined
    : type.kind !== "integer" && type.kind !== "void" && type.kind !== "float";
}

/** Finds the identified structs that a module uses, in the order in which LLVM prints them. */
export class StructFinder {
  private readonly module: Module;
  private readonly structs: StructType[] = [];
  private readonly seen = new Set<object>();
  /** The globals that are still to be searched, last first. */
  private readonly pending: GlobalValue[];

  constructor(module: Module) {
    this.module = module;
    this.pending = module.globals.reverse();
  }

  /** Searches as far as a global. Doing so just before printing it saves fetching it from memory twice. */
  searchThrough(last: GlobalValue | undefined): void {
    for (let global; this.lacksSome && (global = this.pending.pop());) {
      this.global(global);
      if (global === last) return;
    }
  }

  all(): StructType[] {
    this.searchThrough(undefined);
    for (const nodes of this.lacksSome ? this.module.namedMetadata.values() : [])
      for (const node of nodes) this.metadata(node);
    return this.structs;
  }

  private get lacksSome(): boolean {
    return this.structs.length < this.module.context.identifiedStructCount;
  }

  private global(global: GlobalValue): void {
    this.type(global.valueType);
    if (global.kind === "function") this.attributes(global);
    for (const operand of global.operands) this.value(operand);
    if (global.kind !== "function") return;
    for (let block = global.blocks.first; block; block = block.next)
      for (let at = block.instructions.first; at; at = at.next) this.instruction(at);
  }

  private isNew(item: object): boolean {
    return !this.seen.has(item) && Boolean(this.seen.add(item));
  }

  private type(root: Type): void {
    if (!mayHoldStruct(root) || !this.isNew(root)) return;
    const stack: Type[] = [root];
    for (let type = stack.pop(); type; type = stack.pop()) {
      if (type.kind === "struct" && type.name !== undefined) this.structs.push(type);
      for (const part of subtypes(type).toReversed()) if (this.isNew(part)) stack.push(part);
    }
  }

  private value(value: Value): void {
    if (value.kind === "metadata") this.metadata(value.metadata);
    else if (isConstantData(value)) this.type(value.type);
    else if (isCompoundConstant(value) && this.isNew(value)) {
      this.type(value.type);
      if (value.kind === "expression" && value.details.sourceType) this.type(value.details.sourceType);
      for (const use of value.operandUses) this.value(use.value);
    }
  }

  private metadata(root: MetadataOperand): void {
    const stack = [root];
    while (stack.length > 0) {
      const item = stack.pop();
      if (item instanceof ValueMetadata) this.value(item.value);
      if (!(item instanceof MetadataNode) || !this.isNew(item)) continue;
      const held = layoutOf(item)?.visitOrder.map((index) => item.operands[index]) ?? item.operands;
      for (let index = held.length - 1; index >= 0; index--) stack.push(held[index]);
    }
  }

  private attributes(holder: Attributed): void {
    this.attributeSet(holder.attributes);
    for (const set of holder.parameterAttributes) this.attributeSet(set);
  }

  private attributeSet(set: AttributeSet): void {
    if (set.isEmpty || !this.isNew(set)) return;
    for (const value of set.entries.values())
      if (typeof value === "object" && "kind" in value) this.type(value);
  }

  private instruction(instruction: Instruction): void {
    this.type(instruction.type);
    const uses = instruction.operandUses;
    for (let index = 0; index < uses.length; index++)
      if (uses[index].value.category !== "instruction") this.value(uses[index].value);
    if (instruction.kind === "getelementptr") this.type(instruction.sourceType);
    else if (instruction.kind === "alloca") this.type(instruction.allocatedType);
    else if (instruction.kind === "call" || instruction.kind === "invoke" || instruction.kind === "callbr")
      this.attributes(instruction);
    for (const { node } of instruction.attachments) this.metadata(node);
    for (const record of instruction.debugRecords)
      for (const mention of record.mentions()) this.value(mention.value);
  }
}
