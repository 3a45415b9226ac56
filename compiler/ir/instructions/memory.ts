// The instructions that allocate, address or access memory. Alignments are in bytes.
import { asConstantInt, constantInt } from "../constants.ts";
import { InstructionBase } from "../instruction.ts";
import type { AtomicOperation, AtomicOrdering } from "../opcodes.ts";
import {
  addressSpaceOf,
  elementType,
  isScalable,
  withScalarType,
  type PointerType,
  type Type,
} from "../types.ts";
import type { Value } from "../value.ts";

export type MemoryInstruction =
  | Alloca
  | Load
  | Store
  | GetElementPtr
  | Fence
  | CompareExchange
  | AtomicUpdate
  | VariadicArgument;

export class Alloca extends InstructionBase<"alloca"> {
  declare type: PointerType;
  allocatedType: Type;
  align: number;
  inAlloca = false;
  swiftError = false;

  constructor(allocatedType: Type, align: number, addressSpace = 0, count?: Value) {
    const { context } = allocatedType;
    super("alloca", context.pointerTo(allocatedType, addressSpace), [count ?? constantInt(context.i32, 1)]);
    this.allocatedType = allocatedType;
    this.align = align;
  }

  get count(): Value {
    return this.operand(0);
  }

  /** Whether the count is anything but the constant 1. */
  get isArray(): boolean {
    const { count } = this;
    return count.kind !== "int" || count.value !== 1n;
  }

  /** Whether it has a constant size and is in the entry block. */
  get isStatic(): boolean {
    return this.count.kind === "int" && this.parent.isEntry && !this.inAlloca;
  }
}

abstract class MemoryAccess<
  Kind extends "load" | "store" | "cmpxchg" | "atomicrmw",
> extends InstructionBase<Kind> {
  /** 0 only in the typed-pointer dialect, where none was written. */
  align: number;
  volatile = false;
  /** Undefined if it is not atomic. */
  ordering: AtomicOrdering | undefined = undefined;
  /** Empty for the whole system. */
  syncScope = "";

  constructor(kind: Kind, type: Type, operands: readonly Value[], align: number) {
    super(kind, type, operands);
    this.align = align;
  }

  get pointer(): Value {
    return this.operand(this.kind === "store" ? 1 : 0);
  }

  /** Neither volatile nor atomic. */
  get isSimple(): boolean {
    return !this.volatile && this.ordering === undefined;
  }

  /** Not volatile, and at most `unordered`. */
  get isUnordered(): boolean {
    return !this.volatile && (this.ordering === undefined || this.ordering === "unordered");
  }
}

export class Load extends MemoryAccess<"load"> {
  constructor(type: Type, pointer: Value, align: number) {
    super("load", type, [pointer], align);
  }
}

export class Store extends MemoryAccess<"store"> {
  constructor(value: Value, pointer: Value, align: number) {
    super("store", value.context.void, [value, pointer], align);
  }

  get value(): Value {
    return this.operand(0);
  }
}

export class CompareExchange extends MemoryAccess<"cmpxchg"> {
  declare ordering: AtomicOrdering;
  failureOrdering: AtomicOrdering;
  weak = false;

  constructor(
    pointer: Value,
    expected: Value,
    value: Value,
    align: number,
    success: AtomicOrdering,
    failure: AtomicOrdering,
  ) {
    super("cmpxchg", value.context.struct([value.type, value.context.i1]), [pointer, expected, value], align);
    this.ordering = success;
    this.failureOrdering = failure;
  }

  get expected(): Value {
    return this.operand(1);
  }

  get value(): Value {
    return this.operand(2);
  }
}

export class AtomicUpdate extends MemoryAccess<"atomicrmw"> {
  declare ordering: AtomicOrdering;
  operation: AtomicOperation;

  constructor(
    operation: AtomicOperation,
    pointer: Value,
    value: Value,
    align: number,
    ordering: AtomicOrdering,
  ) {
    super("atomicrmw", value.type, [pointer, value], align);
    this.operation = operation;
    this.ordering = ordering;
  }

  get value(): Value {
    return this.operand(1);
  }
}

export class Fence extends InstructionBase<"fence"> {
  ordering: AtomicOrdering;
  syncScope = "";

  constructor(voidType: Type, ordering: AtomicOrdering) {
    super("fence", voidType, []);
    this.ordering = ordering;
  }
}

export class VariadicArgument extends InstructionBase<"va_arg"> {
  constructor(list: Value, type: Type) {
    super("va_arg", type, [list]);
  }
}

/** The type that a `getelementptr` with these indices points to, if they are valid. */
export function indexedType(sourceType: Type, indices: readonly Value[]): Type | undefined {
  let type: Type | undefined = sourceType;
  for (let position = 1; type && position < indices.length; position++) {
    const field = type.kind === "struct" ? asConstantInt(indices[position]) : undefined;
    if (type.kind === "struct" && (field?.type.bits !== 32 || isScalable(indices[position].type)))
      return undefined;
    type = elementType(type, field ? Number(field.value) : 0);
  }
  return type;
}

export function addressResultType(sourceType: Type, pointer: Value, indices: readonly Value[]): Type {
  const { context } = sourceType;
  if (!context.typedPointers && indices.every((index) => index.type.kind !== "vector")) return pointer.type;
  const result = context.pointerTo(
    indexedType(sourceType, indices) ?? sourceType,
    addressSpaceOf(pointer.type),
  );
  const vector = [pointer, ...indices].find((operand) => operand.type.kind === "vector");
  return vector ? withScalarType(vector.type, result) : result;
}

export class GetElementPtr extends InstructionBase<"getelementptr"> {
  sourceType: Type;

  constructor(sourceType: Type, pointer: Value, indices: readonly Value[], flags = 0) {
    super("getelementptr", addressResultType(sourceType, pointer, indices), [pointer, ...indices]);
    this.sourceType = sourceType;
    this.flags = flags;
  }

  get pointer(): Value {
    return this.operand(0);
  }

  get indices(): Value[] {
    return this.operandsBetween(1, this.operandCount);
  }
}
