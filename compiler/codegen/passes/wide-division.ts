// Division of integers that are wider than a target can divide, or than it can divide quickly.
import { Builder } from "../../ir/builder.ts";
import { constantInt } from "../../ir/constants.ts";
import type { Instruction } from "../../ir/instruction.ts";
import { Branch, Phi } from "../../ir/instructions/control.ts";
import type { BinaryOperator } from "../../ir/instructions/operations.ts";
import { scalarBits, type Type } from "../../ir/types.ts";
import type { Value } from "../../ir/value.ts";
import { branchOn, InsertedLoop } from "./loops.ts";

export function isDivision(instruction: Instruction): instruction is BinaryOperator {
  return /^[su](div|rem)$/.test(instruction.kind);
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

/** Divides at the narrow type when both operands fit in it. */
export function bypassDivision(division: BinaryOperator, narrow: Type): void {
  const { kind, type, left, right, parent: before } = division;
  const after = before.splitAt(division.next!);
  const slow = before.splitAt(division);
  const fast = before.parent.addBlock("", after);
  const builder = new Builder(fast.append(new Branch(after)));
  const [divisor, dividend] = [right, left].map((operand) => builder.resize(operand, narrow));
  const quick = builder.resize(
    builder.binary(kind.endsWith("div") ? "udiv" : "urem", dividend, divisor),
    type,
  );

  const test = new Builder(before.terminator);
  const upperBits = test.binary("and", test.binary("or", left, right), -1n << BigInt(scalarBits(narrow)));
  branchOn(before, test.compare("eq", upperBits, 0), fast, slow);
  const result = after.prepend(new Phi(type));
  division.replaceAllUsesWith(result);
  result.addIncoming(quick, fast);
  result.addIncoming(division, slow);
}
