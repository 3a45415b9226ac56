import { poison } from "./constants.ts";
import type { Instruction } from "./instruction.ts";
import { MetadataNode, ValueMetadata, type Metadata } from "./metadata.ts";
import type { Value } from "./value.ts";

export const debugRecordKinds = ["value", "declare", "declare_value", "assign", "label"] as const;

export type DebugRecordKind = (typeof debugRecordKinds)[number];

/**
 * `#dbg_KIND(operands…, debugLocation)`. A label's one operand is its DILabel. The others have a location, a
 * variable and an expression, and `assign` also an ID, an address and the address's expression.
 */
export class DebugRecord {
  kind: DebugRecordKind;
  operands: Metadata[];
  debugLocation: MetadataNode;
  /** The instruction that it comes before. */
  owner: Instruction | undefined = undefined;

  constructor(kind: DebugRecordKind, operands: Metadata[], debugLocation: MetadataNode) {
    this.kind = kind;
    this.operands = operands;
    this.debugLocation = debugLocation;
    for (const mention of this.mentions()) mention.owner = this;
  }

  static operandCount(kind: DebugRecordKind): number {
    return kind === "label" ? 1 : kind === "assign" ? 6 : 3;
  }

  get variable(): MetadataNode {
    return this.operands[this.kind === "label" ? 0 : 1] as MetadataNode;
  }

  get expression(): MetadataNode {
    return this.operands[2] as MetadataNode;
  }

  set expression(expression: MetadataNode) {
    this.operands[2] = expression;
  }

  /** The values of the location: one, those of a DIArgList, or none. */
  get values(): Value[] {
    return mentionsIn(this.operands[0]).map((mention) => mention.value);
  }

  /** The values of the location and the address. */
  mentions(): ValueMetadata[] {
    const location = mentionsIn(this.operands[0]);
    return this.kind === "assign" ? [...location, ...mentionsIn(this.operands[4])] : location;
  }

  /** Makes the location one value, or a DIArgList of several. */
  setLocation(location: Value | readonly Value[]): void {
    for (const mention of mentionsIn(this.operands[0])) mention.release();
    this.operands[0] = "kind" in location ? new ValueMetadata(location) : argumentList(location);
    for (const mention of mentionsIn(this.operands[0])) mention.owner = this;
  }

  /** Replaces a value in the location and the address. */
  replaceValue(old: Value, replacement: Value): void {
    for (const mention of this.mentions()) if (mention.value === old) retarget(mention, replacement);
  }

  /** Says that the variable's value is not known here. */
  killLocation(): void {
    for (const mention of mentionsIn(this.operands[0])) retarget(mention, poison(mention.value.type));
  }

  /** A copy that is not yet inserted. */
  clone(): DebugRecord {
    const operands = this.operands.map((operand) => {
      const values = mentionsIn(operand).map((mention) => mention.value);
      if (values.length === 0) return operand;
      return operand instanceof ValueMetadata ? new ValueMetadata(operand.value) : argumentList(values);
    });
    return new DebugRecord(this.kind, operands, this.debugLocation);
  }

  /** Puts it just before the instruction, after the records that are there. */
  insertBefore(instruction: Instruction): this {
    return this.insertAt(instruction, instruction.debugRecords.length);
  }

  /** Puts it just after the instruction, before the records that are there. */
  insertAfter(instruction: Instruction): this {
    if (!instruction.next) throw new Error("a debug record cannot end a block");
    return this.insertAt(instruction.next, 0);
  }

  /** Puts it at an index among the records before the instruction. */
  insertAt(instruction: Instruction, index: number): this {
    this.remove();
    this.owner = instruction;
    instruction.debugRecords = instruction.debugRecords.toSpliced(index, 0, this);
    return this;
  }

  remove(): void {
    if (this.owner) this.owner.debugRecords = this.owner.debugRecords.filter((record) => record !== this);
    this.owner = undefined;
  }

  erase(): void {
    this.remove();
    for (const mention of this.mentions()) mention.release();
  }
}

function retarget(mention: ValueMetadata, value: Value): void {
  mention.release();
  mention.track(value);
}

function argumentList(values: readonly Value[]): MetadataNode {
  return new MetadataNode(
    values[0].context,
    "DIArgList",
    values.map((value) => new ValueMetadata(value)),
    false,
  );
}

function mentionsIn(operand: Metadata): ValueMetadata[] {
  if (operand instanceof ValueMetadata) return [operand];
  if (typeof operand === "string" || operand.kind !== "DIArgList") return [];
  return operand.operands.filter((element) => element instanceof ValueMetadata);
}

/** The inserted records whose location or address mentions the value, newest first. */
export function debugRecordsOf(value: Value): DebugRecord[] {
  if (!value.mentions) return [];
  const owners = new Set(value.mentions.map((mention) => mention.owner).reverse());
  return [...owners].filter((owner) => owner instanceof DebugRecord).filter((record) => record.owner);
}
