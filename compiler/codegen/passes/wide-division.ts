// Division of integers that are wider than a target can divide, or than it can divide quickly.
import { Builder } from "../../ir/builder.ts";
import { constantInt, poison } from "../../ir/constants.ts";
import type { Instruction } from "../../ir/instruction.ts";
import { BinaryOperator, ExtractElement, InsertElement } from "../../ir/instructions/operations.ts";
import { scalarBits, type Type } from "../../ir/types.ts";
import type { Value } from "../../ir/value.ts";
import { addBypass, InsertedLoop } from "./control-flow.ts";

const divisions = new Set(["udiv", "sdiv", "urem", "srem"]);

export function isDivision(instruction: Instruction): instruction is BinaryOperator {
  return divisions.has(instruction.kind);
}

export function isWideDivision(instruction: Instruction): instruction is BinaryOperator {
  return isDivision(instruction) && scalarBits(instruction.type) > 64;
}

/** Long division of a scalar, one bit a round. The quotient's bits take the place of the dividend's. */
export function expandDivision(division: BinaryOperator): void {
  const { kind, type, context } = division;
  const bits = scalarBits(type);
  const outside = new Builder(division);
  const [left, right] = division.operands.map((operand) => outside.freeze(operand));
  const [leftSign, rightSign] = [left, right].map((operand) =>
    kind.startsWith("s") ? outside.binary("ashr", operand, bits - 1) : undefined,
  );
  const negateIf = (value: Value, sign: Value | undefined): Value =>
    sign ? outside.binary("sub", outside.binary("xor", value, sign), sign) : value;
  const [dividend, divisor] = [negateIf(left, leftSign), negateIf(right, rightSign)];

  const loop = new InsertedLoop(division, "udiv-do-while", "udiv-end");
  const { builder } = loop;
  const [round, remainder, pending] = [
    loop.carry(constantInt(context.i32, bits), "round"),
    loop.carry(constantInt(type, 0), "remainder"),
    loop.carry(dividend, "pending"),
  ];
  const widened = builder.binary(
    "or",
    builder.binary("shl", remainder, 1),
    builder.binary("lshr", pending, bits - 1),
  );
  const fits = builder.binary(
    "or",
    builder.compare("slt", remainder, 0),
    builder.compare("uge", widened, divisor),
  );
  const nextRemainder = builder.select(fits, builder.binary("sub", widened, divisor), widened);
  const quotient = builder.binary("or", builder.binary("shl", pending, 1), builder.resize(fits, type));
  const nextRound = builder.binary("sub", round, 1);
  loop.repeatWhile(builder.compare("ne", nextRound, 0), [
    [round, nextRound],
    [remainder, nextRemainder],
    [pending, quotient],
  ]);
  division.replaceAndErase(
    kind.endsWith("rem")
      ? negateIf(nextRemainder, leftSign)
      : negateIf(quotient, leftSign && outside.binary("xor", leftSign, rightSign!)),
  );
}

/** The result for operands that fit in the narrow type. */
export function divideNarrowly(
  builder: Builder,
  { kind, type, left, right }: BinaryOperator,
  narrow: Type,
): Value {
  const [divisor, dividend] = [right, left].map((operand) => builder.resize(operand, narrow));
  return builder.resize(builder.binary(kind.endsWith("div") ? "udiv" : "urem", dividend, divisor), type);
}

/** Divides at the narrow type when both operands fit in it. */
export function bypassDivision(division: BinaryOperator, narrow: Type): void {
  const { left, right } = division;
  const upperBits = -1n << BigInt(scalarBits(narrow));
  addBypass(division, {
    test: (builder) =>
      builder.compare("eq", builder.binary("and", builder.binary("or", left, right), upperBits), 0),
    compute: (builder) => divideNarrowly(builder, division, narrow),
  });
}

/** Replaces a vector operation with one for each lane, and returns those. */
export function splitLanes(operation: BinaryOperator): BinaryOperator[] {
  const { type, kind, operands, context } = operation;
  if (type.kind !== "vector") return [operation];
  const builder = new Builder(operation);
  let whole: Value = poison(type);
  const lanes = Array.from({ length: type.length }, (_, lane) => {
    const index = constantInt(context.i32, lane);
    const [left, right] = operands.map((operand) => builder.insert(new ExtractElement(operand, index)));
    const result = builder.insert(new BinaryOperator(kind, left, right));
    whole = builder.insert(new InsertElement(whole, result, index));
    return result;
  });
  operation.replaceAndErase(whole);
  return lanes;
}
