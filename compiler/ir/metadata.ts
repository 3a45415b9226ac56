import { poison, type Constant } from "./constants.ts";
import type { Context } from "./context.ts";
import type { DebugRecord } from "./debug-record.ts";
import type { NodeKind } from "./debug-info-fields.ts";
import { isConstant, ValueBase, type Value } from "./value.ts";

/** A string is `!"text"`. */
export type Metadata = MetadataNode | ValueMetadata | string;

/** Numbers occur only in debug-info nodes, whose operands are their fields in the field table's order. */
export type MetadataOperand = Metadata | number | bigint | null;

/** One mention of a value in metadata. It follows `replaceAllUsesWith`, but is not a use. */
export class ValueMetadata {
  readonly kind = "value";
  value: Value;
  owner: MetadataNode | DebugRecord | undefined = undefined;

  constructor(value: Value) {
    this.value = value;
    this.track(value);
  }

  track(value: Value): void {
    this.value = value;
    if (value.category !== "data") (value.mentions ??= []).push(this);
  }

  /** Stops following the value. */
  release(): void {
    const { mentions } = this.value;
    const index = mentions?.lastIndexOf(this) ?? -1;
    if (index >= 0) mentions?.splice(index, 1);
    if (mentions?.length === 0) this.value.mentions = undefined;
  }

  valueErased(): void {
    const { owner } = this;
    this.value = poison(this.value.type);
    if (!(owner instanceof MetadataNode) || owner.kind === "DIArgList") return;
    owner.operands = owner.operands.map((operand) => (operand === this ? null : operand));
    owner.distinct = true;
  }
}

/** A tuple or a debug-info node. Only a distinct node may be changed. */
export class MetadataNode {
  kind: NodeKind;
  readonly id: number;
  operands: MetadataOperand[] = [];
  distinct: boolean;
  /** The latest walk to have marked it, by a number from `Context.nextId`. It is quicker than a set. */
  mark = 0;

  constructor(context: Context, kind: NodeKind, operands: MetadataOperand[], distinct: boolean) {
    this.kind = kind;
    this.id = context.nextId();
    this.distinct = distinct;
    this.setOperands(operands);
  }

  setOperands(operands: MetadataOperand[]): void {
    this.operands = operands;
    for (const operand of operands) if (operand instanceof ValueMetadata) operand.owner ??= this;
  }

  nodeAt(index: number): MetadataNode | undefined {
    const operand = this.operands[index];
    return operand instanceof MetadataNode ? operand : undefined;
  }

  stringAt(index: number): string | undefined {
    const operand = this.operands[index];
    return typeof operand === "string" ? operand : undefined;
  }

  constantAt(index: number): Constant | undefined {
    const operand = this.operands[index];
    return operand instanceof ValueMetadata && isConstant(operand.value) ? operand.value : undefined;
  }

  /** The zero-extended value of an operand such as `i32 1`. */
  integerAt(index: number): bigint | undefined {
    const constant = this.constantAt(index);
    return constant?.kind === "int" ? constant.value : undefined;
  }
}

/** Metadata as an argument of a call. */
export class MetadataValue extends ValueBase {
  readonly kind = "metadata";
  metadata: Metadata;

  constructor(context: Context, metadata: Metadata) {
    super("other", context.metadata);
    this.metadata = metadata;
  }
}

function mix(hash: number, part: number): number {
  const product = Math.imul(hash ^ part, 0x9e3779b1);
  return product ^ (product >>> 15);
}

function hashOfText(text: string): number {
  let hash = 0;
  for (let index = 0; index < text.length; index++) hash = mix(hash, text.charCodeAt(index));
  return hash;
}

function hashOfOperand(operand: MetadataOperand): number {
  if (typeof operand === "number" && operand === (operand | 0)) return operand;
  if (typeof operand !== "object") return hashOfText(String(operand));
  if (operand instanceof ValueMetadata) return isConstant(operand.value) ? operand.value.id : 0;
  return operand ? operand.id : -1;
}

/** Two mentions of one value are the same operand. */
export function isSameOperand(a: MetadataOperand, b: MetadataOperand): boolean {
  return a === b || (a instanceof ValueMetadata && b instanceof ValueMetadata && a.value === b.value);
}

function areEqual(a: MetadataNode, b: MetadataNode): boolean {
  return (
    a.kind === b.kind &&
    a.operands.length === b.operands.length &&
    a.operands.every((operand, index) => isSameOperand(operand, b.operands[index]))
  );
}

/** The context's node that equals this one. If there is none, this becomes it. */
export function uniqueNode(context: Context, node: MetadataNode): MetadataNode {
  const { operands } = node;
  let hash = node.kind.length;
  for (let index = 0; index < operands.length; index++) hash = mix(hash, hashOfOperand(operands[index]));
  for (let slot = hash >> 2; ; slot++) {
    const existing = context.uniquedNodes.get(slot);
    if (!existing) {
      context.uniquedNodes.set(slot, node);
      return node;
    }
    // A node becomes distinct when a value that it mentions is erased.
    if (!existing.distinct && areEqual(existing, node)) return existing;
  }
}

/** How an integer is held in a debug-info node. */
export function integerOperand(value: bigint): number | bigint {
  return Number.isSafeInteger(Number(value)) ? Number(value) : value;
}

function asOperands(elements: readonly (MetadataOperand | Value)[]): MetadataOperand[] {
  return elements.map((element) => {
    if (typeof element === "bigint") return integerOperand(element);
    if (element instanceof ValueMetadata) return new ValueMetadata(element.value);
    return element instanceof ValueBase ? new ValueMetadata(element) : element;
  });
}

/** A uniqued node, by default a tuple. */
export function metadataNode(
  context: Context,
  elements: readonly (MetadataOperand | Value)[],
  kind: NodeKind = "tuple",
): MetadataNode {
  return uniqueNode(context, new MetadataNode(context, kind, asOperands(elements), false));
}

export function distinctNode(
  context: Context,
  elements: readonly (MetadataOperand | Value)[],
  kind: NodeKind = "tuple",
): MetadataNode {
  return new MetadataNode(context, kind, asOperands(elements), true);
}
