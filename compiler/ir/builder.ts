import { allOnes, constantInt, poison } from "./constants.ts";
import { declareIntrinsic } from "./declarations.ts";
import { foldInstruction } from "./fold.ts";
import type { Instruction } from "./instruction.ts";
import { CallInstruction } from "./instructions/calls.ts";
import { GetElementPtr, Load, Store } from "./instructions/memory.ts";
import {
  BinaryOperator,
  Cast,
  IntegerCompare,
  Select,
  ShuffleVector,
  UnaryOperator,
} from "./instructions/operations.ts";
import type { MetadataNode } from "./metadata.ts";
import { inboundsFlags, type BinaryOpcode, type CastOpcode, type IntegerPredicate } from "./opcodes.ts";
import { scalarBits, type Type } from "./types.ts";
import type { Value } from "./value.ts";

/** A second operand. A number is a constant of the first operand's type. */
type Operand = Value | bigint | number;

function operandLike({ type }: Value, operand: Operand): Value {
  return typeof operand === "object" ? operand : constantInt(type, operand);
}

/** Adds instructions before one point, at that point's source location. Operations on constants are folded. */
export class Builder {
  readonly point: Instruction;
  location: MetadataNode | undefined;
  private readonly prefix: string;

  /** `prefix` starts the name of each value that is given one. */
  constructor(point: Instruction, prefix = "") {
    this.point = point;
    this.location = point.debugLocation;
    this.prefix = prefix;
  }

  /** Inserts it as it is. */
  insert<Inserted extends Instruction>(instruction: Inserted, name?: string): Inserted {
    instruction.insertBefore(this.point);
    if (name !== undefined) instruction.setName(this.prefix + name);
    instruction.debugLocation = this.location;
    return instruction;
  }

  /** Inserts it unless it folds to a constant. */
  emit(instruction: Instruction, name?: string): Value {
    const folded = foldInstruction(instruction);
    if (!folded) return this.insert(instruction, name);
    instruction.dropOperands();
    return folded;
  }

  binary(opcode: BinaryOpcode, left: Value, right: Operand, name?: string, flags = 0): Value {
    return this.emit(new BinaryOperator(opcode, left, operandLike(left, right), flags), name);
  }

  not(value: Value, name?: string): Value {
    return this.binary("xor", value, allOnes(value.type), name);
  }

  compare(predicate: IntegerPredicate, left: Value, right: Operand, name?: string): Value {
    return this.emit(new IntegerCompare(predicate, left, operandLike(left, right)), name);
  }

  select(condition: Value, whenTrue: Value, whenFalse: Value, name?: string): Value {
    return this.emit(new Select(condition, whenTrue, whenFalse), name);
  }

  /** `and` or `or` as a select, which keeps poison in `right` from mattering when `left` decides. */
  logical(opcode: "and" | "or", left: Value, right: Value, name?: string): Value {
    const decided = constantInt(right.type, opcode === "or");
    return opcode === "or"
      ? this.select(left, decided, right, name)
      : this.select(left, right, decided, name);
  }

  freeze(value: Value, name?: string): Value {
    return this.insert(new UnaryOperator("freeze", value), name);
  }

  /** A value that has the type already is returned as it is. */
  cast(opcode: CastOpcode, value: Value, type: Type, name?: string): Value {
    return value.type === type ? value : this.emit(new Cast(opcode, value, type), name);
  }

  /** Truncates or extends an integer. */
  resize(value: Value, type: Type, name?: string, extension: "zext" | "sext" = "zext"): Value {
    return this.cast(scalarBits(type) < scalarBits(value.type) ? "trunc" : extension, value, type, name);
  }

  shuffle(vector: Value, mask: readonly number[], name?: string): Value {
    return this.emit(new ShuffleVector(vector, poison(vector.type), mask), name);
  }

  /** The address some bytes further into the same object. The index has the width that `model` would need. */
  bytesPast(pointer: Value, offset: number, name?: string, model = pointer): Value {
    if (offset === 0) return pointer;
    const index = constantInt(this.point.module.dataLayout.indexType(model.type), offset);
    return this.emit(new GetElementPtr(pointer.context.i8, pointer, [index], inboundsFlags), name);
  }

  load(type: Type, pointer: Value, align: number, name?: string): Load {
    return this.insert(new Load(type, pointer, align), name);
  }

  store(value: Value, pointer: Value, align: number): Store {
    return this.insert(new Store(value, pointer, align));
  }

  intrinsic(
    intrinsic: string,
    overloads: readonly Type[],
    args: readonly Value[],
    name?: string,
  ): CallInstruction {
    const callee = declareIntrinsic(this.point.module, intrinsic, overloads);
    return this.insert(new CallInstruction("call", callee.valueType, callee, args), name);
  }
}
