// Constants are immutable and unique. Get them from the functions here, never with `new`.
import type { BasicBlock } from "./basic-block.ts";
import { operandHash } from "./constant-pool.ts";
import type { IrFunction } from "./function.ts";
import type { GlobalValue } from "./globals.ts";
import type { CastOpcode } from "./opcodes.ts";
import {
  elementCount,
  elementType,
  scalarType,
  type FloatType,
  type IntegerType,
  type Type,
} from "./types.ts";
import { isCompoundConstant, isGlobal, UserBase, ValueBase, type Use, type Value } from "./value.ts";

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

function hashOf(type: Type, operands: readonly Constant[], details = noDetails): number {
  let hash = type.id ^ operandHash(details.sourceType ?? details.block ?? type, -1);
  for (let index = 0; index < operands.length; index++) hash ^= operandHash(operands[index], index);
  return hash;
}

function hasOperands({ operandUses }: CompoundConstant, operands: readonly Constant[]): boolean {
  return (
    operandUses.length === operands.length && operandUses.every((use) => use.value === operands[use.index])
  );
}

abstract class CompoundBase extends UserBase<Constant> {
  readonly id: number;
  hash: number;

  constructor(type: Type, operands: readonly Constant[], hash: number) {
    super("compound", type, operands);
    this.id = type.context.nextId();
    this.hash = hash;
  }

  /** Whether the two are the same but for their operands. */
  abstract isLike(other: CompoundConstant): boolean;

  /** The same constant over other operands. */
  abstract withOperands(operands: readonly Constant[]): Constant;

  override replaceOperand(use: Use, value: Value): void {
    (use.user as CompoundConstant).changeOperand(use, value as Constant);
  }

  changeOperand(this: CompoundConstant, use: Use, replacement: Constant): void {
    const old = use.value as Constant;
    const changed = (operand: Constant): Constant => (operand === old ? replacement : operand);
    let twin: Constant | undefined;
    if (isGlobal(replacement) || isCompoundConstant(replacement)) {
      // No simpler form can result, so a table of many globals is changed in place, a step for each.
      const hash = this.hash ^ operandHash(old, use.index) ^ operandHash(replacement, use.index);
      const pool = this.context.constants;
      twin = pool.find(
        hash,
        (other) => this.isLike(other) && hasOperands(other, this.operands.with(use.index, replacement)),
      );
      if (!twin) {
        pool.delete(this);
        use.set(replacement);
        this.hash = hash;
        pool.add(this);
        return;
      }
    }
    this.replaceAllUsesWith(twin ?? this.withOperands(this.operands.map(changed)));
    this.destroy();
  }

  /** Forgets a constant that nothing uses, so that it stops counting as a user of its operands. */
  destroy(this: CompoundConstant): void {
    this.context.constants.delete(this);
    this.dropMentions();
    this.dropOperands();
  }
}

/** A struct, an array or a fixed vector. Its operands are its elements. */
export class ConstantAggregate extends CompoundBase {
  readonly kind = "aggregate";

  isLike(other: CompoundConstant): boolean {
    return other.kind === "aggregate" && other.type === this.type;
  }

  withOperands(operands: readonly Constant[]): Constant {
    return constantAggregate(this.type, operands);
  }
}

/** `splat` is a scalable vector of its one operand. A `blockaddress` has its function as its operand. */
export type ExpressionOpcode =
  | CastOpcode
  | "add"
  | "sub"
  | "xor"
  | "getelementptr"
  | "extractelement"
  | "insertelement"
  | "shufflevector"
  | "splat"
  | "blockaddress"
  | "dso_local_equivalent"
  | "no_cfi"
  | "ptrauth";

export interface ExpressionDetails {
  readonly flags?: number;
  /** What a `getelementptr` indexes. */
  readonly sourceType?: Type;
  readonly inRange?: readonly [bigint, bigint];
  /** A `shufflevector`'s lanes, with -1 for poison. */
  readonly mask?: readonly number[];
  /** What a `blockaddress` is the address of. */
  readonly block?: BasicBlock;
}

const noDetails: ExpressionDetails = {};

export class ConstantExpression extends CompoundBase {
  readonly kind = "expression";
  readonly opcode: ExpressionOpcode;
  readonly details: ExpressionDetails;

  constructor(
    opcode: ExpressionOpcode,
    type: Type,
    operands: readonly Constant[],
    details: ExpressionDetails,
  ) {
    super(type, operands, hashOf(type, operands, details));
    this.opcode = opcode;
    this.details = details;
  }

  get flags(): number {
    return this.details.flags ?? 0;
  }

  isLike(other: CompoundConstant): boolean {
    return isExpression(other, this.opcode, this.type, this.details);
  }

  withOperands(operands: readonly Constant[]): Constant {
    return unfoldedExpression(this.opcode, this.type, operands, this.details);
  }
}

function isExpression(
  constant: CompoundConstant,
  opcode: ExpressionOpcode,
  type: Type,
  { flags = 0, sourceType, inRange, mask, block }: ExpressionDetails,
): boolean {
  if (constant.kind !== "expression" || constant.opcode !== opcode || constant.type !== type) return false;
  const { details } = constant;
  return (
    constant.flags === flags &&
    details.sourceType === sourceType &&
    details.block === block &&
    details.inRange?.join() === inRange?.join() &&
    details.mask?.join() === mask?.join()
  );
}

function added<Compound extends CompoundConstant>(constant: Compound): Compound {
  constant.context.constants.add(constant);
  return constant;
}

/** A constant expression exactly as given. The constant folder is the usual way to get one. */
export function unfoldedExpression(
  opcode: ExpressionOpcode,
  type: Type,
  operands: readonly Constant[],
  details = noDetails,
): ConstantExpression {
  const existing = type.context.constants.find(
    hashOf(type, operands, details),
    (other) => isExpression(other, opcode, type, details) && hasOperands(other, operands),
  );
  return existing?.kind === "expression"
    ? existing
    : added(new ConstantExpression(opcode, type, operands, details));
}

export function blockAddress(block: BasicBlock, owner: IrFunction = block.parent): ConstantExpression {
  const type = block.context.pointerTo(block.context.i8, owner.addressSpace);
  return (block.address = unfoldedExpression("blockaddress", type, [owner], { block }));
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
  const hash = hashOf(type, elements);
  const existing = type.context.constants.find(
    hash,
    (other) => other.kind === "aggregate" && other.type === type && hasOperands(other, elements),
  );
  return existing ?? added(new ConstantAggregate(type, elements, hash));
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

/** Destroys the constants built on this value that nothing else uses or mentions. A mention cannot keep those of an erased global. */
export function removeDeadConstantUsers(value: Value, isErased = isGlobal(value) && !value.owner): void {
  for (const user of value.users) {
    if (!isCompoundConstant(user)) continue;
    removeDeadConstantUsers(user, isErased);
    if (!user.hasUses && (isErased || !user.mentions)) user.destroy();
  }
}
