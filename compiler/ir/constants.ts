// Constants are immutable and unique. Get them from the functions here, never with `new`.
import {
  unfoldedAggregate,
  unfoldedExpression,
  type ConstantAggregate,
  type ConstantExpression,
} from "./compound-constants.ts";
import type { GlobalValue } from "./globals.ts";
import {
  elementCount,
  elementType,
  scalarType,
  type FloatType,
  type IntegerType,
  type Type,
} from "./types.ts";
import { ValueBase, type Value } from "./value.ts";

export type ConstantData = ConstantInt | ConstantFloat | ConstantBytes | ConstantKeyword;
export type CompoundConstant = ConstantAggregate | ConstantExpression;
export type Constant = ConstantData | CompoundConstant | GlobalValue;

abstract class DataBase extends ValueBase {
  readonly id: number;

  constructor(type: Type) {
    super("data", type);
    this.id = type.context.nextId();
  }
}

export class ConstantInt extends DataBase {
  readonly kind = "int";
  declare type: IntegerType;
  /** Zero-extended. */
  readonly value: bigint;

  constructor(type: IntegerType, value: bigint) {
    super(type);
    this.value = value;
  }

  get signedValue(): bigint {
    return BigInt.asIntN(this.type.bits, this.value);
  }
}

export class ConstantFloat extends DataBase {
  readonly kind = "float";
  declare type: FloatType;
  /** What a bitcast to an integer gives. */
  readonly bits: bigint;

  constructor(type: FloatType, bits: bigint) {
    super(type);
    this.bits = bits;
  }
}

/** An array of i8 whose elements are all integers, and not all zero. */
class ConstantBytes extends DataBase {
  readonly kind = "bytes";
  readonly bytes: string;

  constructor(type: Type, bytes: string) {
    super(type);
    this.bytes = bytes;
  }
}

/** `null` is a pointer, `none` a token, and `zeroinitializer` an aggregate, a vector or a target type. */
class ConstantKeyword extends DataBase {
  readonly kind: "null" | "none" | "zeroinitializer" | "undef" | "poison";

  constructor(type: Type, kind: ConstantKeyword["kind"]) {
    super(type);
    this.kind = kind;
  }
}

/** An integer, or a vector with it in every lane. The value wraps to the type's width. */
export function constantInt(type: IntegerType, value: bigint | number | boolean): ConstantInt;
export function constantInt(type: Type, value: bigint | number | boolean): Constant;
export function constantInt(type: Type, value: bigint | number | boolean): Constant {
  if (type.kind === "vector") return constantSplat(type, constantInt(type.element, value));
  if (type.kind !== "integer") throw new Error(`an integer constant cannot have ${type.kind} type`);
  const known = type.context.constants.dataOfType(type);
  // Each is kept under the number that it was asked for by as well, which spares the arithmetic on bigints.
  let constant = typeof value === "number" ? known.get(value) : undefined;
  if (constant) return constant;
  const wrapped = BigInt.asUintN(type.bits, BigInt(value));
  const key = wrapped <= Number.MAX_SAFE_INTEGER ? Number(wrapped) : wrapped;
  constant = known.get(key);
  if (!constant) known.set(key, (constant = new ConstantInt(type, wrapped)));
  if (typeof value === "number") known.set(value, constant);
  return constant;
}

function uniqueData<Data extends ConstantData>(type: Type, key: string, create: () => Data): Data {
  const known = type.context.constants.dataOfType(type);
  let constant = known.get(key);
  if (!constant) known.set(key, (constant = create()));
  return constant as Data;
}

/** A floating-point value given by its bits, or a vector with it in every lane. */
export function constantFloat(type: FloatType, bits: bigint): ConstantFloat;
export function constantFloat(type: Type, bits: bigint): Constant;
export function constantFloat(type: Type, bits: bigint): Constant {
  if (type.kind === "vector") return constantSplat(type, constantFloat(type.element, bits));
  if (type.kind !== "float") throw new Error(`a floating-point constant cannot have ${type.kind} type`);
  // A map hashes only the low bits of a bigint, and those of round numbers are all zero.
  return uniqueData(type, bits.toString(16), () => new ConstantFloat(type, bits));
}

function keyword(type: Type, kind: ConstantKeyword["kind"]): ConstantKeyword {
  return uniqueData(type, kind, () => new ConstantKeyword(type, kind));
}

export function undef(type: Type): ConstantKeyword {
  return keyword(type, "undef");
}

export function poison(type: Type): ConstantKeyword {
  return keyword(type, "poison");
}

/** The constant of any type whose bits are all zero. */
export function nullValue(type: Type): Constant {
  if (type.kind === "integer") return constantInt(type, 0);
  if (type.kind === "float") return constantFloat(type, 0n);
  return keyword(type, type.kind === "pointer" ? "null" : type.kind === "token" ? "none" : "zeroinitializer");
}

export function allOnes(type: Type): Constant {
  const scalar = scalarType(type);
  return scalar.kind === "float"
    ? constantFloat(type, (1n << BigInt(scalar.bits)) - 1n)
    : constantInt(type, -1);
}

/** An array of i8 with exactly these bytes. `type` is `[bytes.length x i8]`. */
export function constantBytes(type: Type, bytes: string): Constant {
  if (!/[^\0]/.test(bytes)) return nullValue(type);
  return uniqueData(type, `"${bytes}`, () => new ConstantBytes(type, bytes));
}

/** A struct, an array or a fixed vector, in its simplest form. */
export function constantAggregate(type: Type, elements: readonly Constant[]): Constant {
  if (elements.every(isNullValue)) return nullValue(type);
  if (elements.every((element) => element.kind === "poison")) return poison(type);
  if (elements.every((element) => element.kind === "undef")) return undef(type);
  if (
    type.kind === "array" &&
    type.element === type.context.i8 &&
    elements.every((element) => element.kind === "int")
  ) {
    return constantBytes(
      type,
      Buffer.from(elements.map((element) => Number(element.value))).toString("latin1"),
    );
  }
  return unfoldedAggregate(type, elements);
}

/** A vector with the element in every lane. For a scalar type it is the element itself. */
export function constantSplat(type: Type, element: Constant): Constant {
  if (type.kind !== "vector") return element;
  if (!type.scalable) return constantAggregate(type, Array<Constant>(type.length).fill(element));
  if (isNullValue(element)) return nullValue(type);
  if (element.kind === "poison" || element.kind === "undef") return keyword(type, element.kind);
  return unfoldedExpression("splat", type, [element]);
}

export function isNullValue(value: Value): boolean {
  if (value.kind === "int") return value.value === 0n;
  if (value.kind === "float") return value.bits === 0n;
  return value.kind === "null" || value.kind === "zeroinitializer" || value.kind === "none";
}

export function isUndefOrPoison(value: Value): boolean {
  return value.kind === "undef" || value.kind === "poison";
}

/** A field, element or lane of a constant in any form. Undefined past the end, or if it is not known. */
export function elementAt(constant: Value, index: number): Constant | undefined {
  const type =
    index >= 0 && index < elementCount(constant.type) ? elementType(constant.type, index) : undefined;
  if (!type) return undefined;
  switch (constant.kind) {
    case "aggregate":
      return constant.operand(index);
    case "bytes":
      return constantInt(type, constant.bytes.charCodeAt(index));
    case "zeroinitializer":
      return nullValue(type);
    case "undef":
    case "poison":
      return keyword(type, constant.kind);
    case "expression":
      return constant.opcode === "splat" ? constant.operand(0) : undefined;
    default:
      return undefined;
  }
}

/** The constant in every lane of a vector, if there is one. Poison lanes may be allowed to differ. */
export function splatValue(value: Value, allowPoison = false): Constant | undefined {
  if (value.type.kind !== "vector") return undefined;
  if (value.kind !== "aggregate") return elementAt(value, 0);
  const lanes = allowPoison ? value.operands.filter((lane) => lane.kind !== "poison") : value.operands;
  return lanes.every((lane) => lane === lanes[0]) ? lanes[0] : undefined;
}

/** The integer that a value is, or that it has in every lane. */
export function asConstantInt(value: Value, allowPoison = false): ConstantInt | undefined {
  const scalar = value.kind === "int" ? value : splatValue(value, allowPoison);
  return scalar?.kind === "int" ? scalar : undefined;
}
