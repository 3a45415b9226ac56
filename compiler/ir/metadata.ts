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

function keyOf(kind: NodeKind, operands: readonly MetadataOperand[]): string | undefined {
  let key: string = kind;
  for (const operand of operands) {
    if (operand === null) key += ",";
    else if (typeof operand === "string") key += `,${operand.length}"${operand}`;
    else if (typeof operand !== "object") key += `,${operand}`;
    else if (operand instanceof MetadataNode) key += `!${operand.id}`;
    else if (isConstant(operand.value)) key += `!${operand.value.id}`;
    else return undefined;
  }
  return key;
}

/** The context's node that equals this one. If there is none, this becomes it. */
export function uniqueNode(context: Context, node: MetadataNode): MetadataNode {
  const key = keyOf(node.kind, node.operands);
  if (key === undefined) return node;
  const existing = context.uniquedNodes.get(key);
  // A node changes under its key when a value that it mentions is replaced or erased.
  const isCurrent =
    existing &&
    !existing.distinct &&
    (!node.operands.some(isMention) || keyOf(existing.kind, existing.operands) === key);
  if (isCurrent) return existing;
  context.uniquedNodes.set(key, node);
  return node;
}

function isMention(operand: MetadataOperand): boolean {
  return operand instanceof ValueMetadata;
}

function asOperands(elements: readonly (MetadataOperand | Value)[]): MetadataOperand[] {
  return elements.map((element) => {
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
