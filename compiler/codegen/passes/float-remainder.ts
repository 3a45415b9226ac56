import { Builder } from "../../ir/builder.ts";
import { constantFloat } from "../../ir/constants.ts";
import { floatFromNumber } from "../../ir/float.ts";
import { FloatCompare, type BinaryOperator } from "../../ir/instructions/operations.ts";
import type { FloatPredicate } from "../../ir/opcodes.ts";
import type { FloatType } from "../../ir/types.ts";
import type { Value } from "../../ir/value.ts";
import { InsertedLoop } from "./control-flow.ts";

/** `frem` of scalars, by long division. Every step is exact: it subtracts a number at least half as large. */
export function expandRemainder(remainder: BinaryOperator): void {
  const type = remainder.type as FloatType;
  const number = (value: number): Value => constantFloat(type, floatFromNumber(value, type.name));
  const compare = (builder: Builder, predicate: FloatPredicate, left: Value, right: Value): Value =>
    builder.insert(new FloatCompare(predicate, left, right));
  const outside = new Builder(remainder);
  const [dividend, divisor] = remainder.operands.map((operand) =>
    outside.intrinsic("llvm.fabs", [type], [operand]),
  );
  const isValid = outside.binary(
    "and",
    compare(outside, "olt", dividend, number(Infinity)),
    compare(outside, "ogt", divisor, number(0)),
  );
  const [top, bottom] = [
    outside.select(isValid, dividend, number(NaN)),
    outside.select(isValid, divisor, number(1)),
  ];

  const up = new InsertedLoop(remainder, "frem.scale", "frem.scaled");
  const largest = up.carry(bottom, "multiple");
  const doubled = up.builder.binary("fadd", largest, largest);
  up.repeatWhile(compare(up.builder, "ole", doubled, top), [[largest, doubled]]);

  const down = new InsertedLoop(remainder, "frem.subtract", "frem.end");
  const { builder } = down;
  const [rest, multiple] = [down.carry(top, "rest"), down.carry(largest, "multiple")];
  const reduced = builder.select(
    compare(builder, "oge", rest, multiple),
    builder.binary("fsub", rest, multiple),
    rest,
  );
  const halved = builder.binary("fmul", multiple, number(0.5));
  down.repeatWhile(compare(builder, "ogt", multiple, bottom), [
    [rest, reduced],
    [multiple, halved],
  ]);
  remainder.replaceAndErase(
    new Builder(remainder).intrinsic("llvm.copysign", [type], [reduced, remainder.left]),
  );
}
