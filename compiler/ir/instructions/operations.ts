// The instructions that compute a value from their operands alone.
import { InstructionBase } from "../instruction.ts";
import type { BinaryOpcode, CastOpcode, FloatPredicate, IntegerPredicate } from "../opcodes.ts";
import { isScalableVector, memberType, scalarType, withScalarType, type Type } from "../types.ts";
import type { Value } from "../value.ts";

export type Operation =
  | BinaryOperator
  | UnaryOperator
  | Cast
  | IntegerCompare
  | FloatCompare
  | Select
  | ExtractElement
  | InsertElement
  | ShuffleVector
  | ExtractValue
  | InsertValue;

abstract class TwoOperands<
  Kind extends BinaryOpcode | "icmp" | "fcmp" | "shufflevector",
> extends InstructionBase<Kind> {
  get left(): Value {
    return this.operand(0);
  }

  get right(): Value {
    return this.operand(1);
  }
}

export class BinaryOperator extends TwoOperands<BinaryOpcode> {
  constructor(kind: BinaryOpcode, left: Value, right: Value, flags = 0) {
    super(kind, left.type, [left, right]);
    this.flags = flags;
  }
}

export class UnaryOperator extends InstructionBase<"fneg" | "freeze"> {
  constructor(kind: "fneg" | "freeze", value: Value) {
    super(kind, value.type, [value]);
  }

  get value(): Value {
    return this.operand(0);
  }
}

export class Cast extends InstructionBase<CastOpcode> {
  constructor(kind: CastOpcode, value: Value, type: Type) {
    super(kind, type, [value]);
  }

  get value(): Value {
    return this.operand(0);
  }
}

export class IntegerCompare extends TwoOperands<"icmp"> {
  predicate: IntegerPredicate;

  constructor(predicate: IntegerPredicate, left: Value, right: Value) {
    super("icmp", withScalarType(left.type, left.context.i1), [left, right]);
    this.predicate = predicate;
  }
}

export class FloatCompare extends TwoOperands<"fcmp"> {
  predicate: FloatPredicate;

  constructor(predicate: FloatPredicate, left: Value, right: Value) {
    super("fcmp", withScalarType(left.type, left.context.i1), [left, right]);
    this.predicate = predicate;
  }
}

export class Select extends InstructionBase<"select"> {
  constructor(condition: Value, whenTrue: Value, whenFalse: Value) {
    super("select", whenTrue.type, [condition, whenTrue, whenFalse]);
  }

  get condition(): Value {
    return this.operand(0);
  }

  get whenTrue(): Value {
    return this.operand(1);
  }

  get whenFalse(): Value {
    return this.operand(2);
  }
}

export class ExtractElement extends InstructionBase<"extractelement"> {
  constructor(vector: Value, index: Value) {
    super("extractelement", scalarType(vector.type), [vector, index]);
  }

  get vector(): Value {
    return this.operand(0);
  }

  get index(): Value {
    return this.operand(1);
  }
}

export class InsertElement extends InstructionBase<"insertelement"> {
  constructor(vector: Value, element: Value, index: Value) {
    super("insertelement", vector.type, [vector, element, index]);
  }

  get vector(): Value {
    return this.operand(0);
  }

  get element(): Value {
    return this.operand(1);
  }

  get index(): Value {
    return this.operand(2);
  }
}

export function shuffleResultType(input: Type, mask: readonly number[]): Type {
  return input.context.vector(scalarType(input), mask.length, isScalableVector(input));
}

export class ShuffleVector extends TwoOperands<"shufflevector"> {
  /** The lane that each lane of the result comes from, with -1 for poison. It is not an operand. */
  mask: readonly number[];

  constructor(left: Value, right: Value, mask: readonly number[]) {
    super("shufflevector", shuffleResultType(left.type, mask), [left, right]);
    this.mask = mask;
  }
}

export class ExtractValue extends InstructionBase<"extractvalue"> {
  readonly indices: readonly number[];

  constructor(aggregate: Value, indices: readonly number[]) {
    const type = memberType(aggregate.type, indices);
    if (!type) throw new Error("invalid indices for extractvalue");
    super("extractvalue", type, [aggregate]);
    this.indices = indices;
  }

  get aggregate(): Value {
    return this.operand(0);
  }
}

export class InsertValue extends InstructionBase<"insertvalue"> {
  readonly indices: readonly number[];

  constructor(aggregate: Value, element: Value, indices: readonly number[]) {
    super("insertvalue", aggregate.type, [aggregate, element]);
    this.indices = indices;
  }

  get aggregate(): Value {
    return this.operand(0);
  }

  get element(): Value {
    return this.operand(1);
  }
}
