import { Class, floatKindOf } from "../../../analysis/values/float-classes.ts";
import { floatClassesOf } from "../../../analysis/values/float-classes-of.ts";
import { largestFloat } from "../../../analysis/values/float-order.ts";
import { isLiteralValue, uniformLane } from "../../../analysis/values/pattern.ts";
import { operatorOf, termOf, type Term } from "../../../analysis/values/term.ts";
import { constantFloat } from "../../../ir/constants.ts";
import { negateFloat } from "../../../ir/float-arithmetic.ts";
import { Flag } from "../../../ir/opcodes.ts";
import { scalarType } from "../../../ir/types.ts";
import type { Value } from "../../../ir/value.ts";
import { derive, rule, type Rule } from "../rule.ts";
import { isNanConstant, propagatedNan } from "./float-arithmetic.ts";

const roundings = "floor|ceil|llvm.trunc|rint|nearbyint|round|roundeven";
const anyExtreme = "minnum|maxnum|minimum|maximum|minimumnum|maximumnum";
const passesNan = (operator: string): boolean => operator.endsWith("imum");
/** Targets differ on what these make of a signalling NaN. */
const mindsSignalling = (operator: string): boolean => /m(in|ax)num$/.test(operator);
const opposite = (operator: string): string =>
  operator.replace(/min|max/, (word) => (word === "min" ? "max" : "min"));

/** The other operand is the highest or the lowest number that there can be. */
function byLimit(x: Value, limit: Value, { operator, flags, type }: Term): Value | undefined {
  const kind = floatKindOf(type);
  const isLargest = (bits: bigint): boolean =>
    (flags & Flag.ninf) !== 0 && uniformLane(limit) === constantFloat(scalarType(type), bits);
  const isHighest = isLiteralValue(limit, "inf") || isLargest(largestFloat(kind));
  if (!isHighest && !isLiteralValue(limit, "-inf") && !isLargest(negateFloat(largestFloat(kind), kind)))
    return undefined;
  const wins = isHighest === operator.includes("max");
  if (!(flags & Flag.nnan) && (wins === passesNan(operator) || mindsSignalling(operator))) return undefined;
  return wins ? limit : x;
}

/** Whether `y` adds nothing to an extreme of the same kind. */
function isRepeated(inner: Value, y: Value, operator: string): boolean {
  const pair = operatorOf(inner) === operator ? termOf(inner)!.operands : [];
  const other = [operator, opposite(operator)].includes(operatorOf(y)) ? termOf(y)!.operands : undefined;
  return (
    pair.includes(y) ||
    (other !== undefined &&
      pair.length > 0 &&
      other.every((operand) => pair.includes(operand)) &&
      other[0] !== other[1])
  );
}

export const floatIntrinsicRules: readonly Rule[] = [
  rule("fabs(x) -> x", ({ x }, scope) => !(floatClassesOf(x, scope) & Class.negative)),
  rule("canonicalize(x@canonicalize()) -> x"),
  rule("arithmetic.fence(x@arithmetic.fence()) -> x"),
  rule(`${roundings}(x@sitofp|uitofp|${roundings}()) -> x`),
  ...["", "2", "10"].flatMap((base) => [
    rule(`exp${base}[reassoc](log${base}(x)) -> x`),
    rule(`log${base}[reassoc](exp${base}(x)) -> x`),
  ]),
  rule("log2[reassoc](pow(2.0, x)) -> x"),
  rule("log10[reassoc](pow(10.0, x)) -> x"),
  rule("pow|powi|atan2(poison, _) -> poison"),
  rule("pow|powi|atan2(_, poison) -> poison"),
  rule("frexp|sincos(poison) -> poison"),
  rule("powi(_, 0) -> 1.0"),
  rule("powi(x, 1) -> x"),
  rule("copysign(x, x) -> x"),
  rule("copysign(negated(x), x) -> x"),
  rule("copysign(x, r@negated(x)) -> r"),

  rule("ldexp|experimental.constrained.ldexp(poison, _) -> poison"),
  rule("ldexp|experimental.constrained.ldexp(x, poison) -> x"),
  rule("ldexp|experimental.constrained.ldexp(undef, _) -> nan"),
  rule("ldexp|experimental.constrained.ldexp(x@0.0|-0.0|inf|-inf, _) -> x"),
  rule("ldexp(x, undef) -> x"),
  derive("ldexp(x, _)", "a NaN", ({ x }) => (isNanConstant(x) ? propagatedNan(x) : undefined)),
  rule("ldexp(x, 0) -> x"),

  rule(`${anyExtreme}(x, x) -> x`),
  rule(`${anyExtreme}(x, undef) -> x`),
  derive(`${anyExtreme}(x, y)`, "a NaN operand", ({ x, y }, scope, { operator }) => {
    if (!isNanConstant(y) || (mindsSignalling(operator) && floatClassesOf(y, scope) & Class.signalling))
      return undefined;
    return passesNan(operator) ? propagatedNan(y) : x;
  }),
  derive(`${anyExtreme}(x, y)`, "an operand at the limit", ({ x, y }, _, term) => byLimit(x, y, term)),
  rule(`${anyExtreme}(x, y) -> x`, ({ x, y }, _, { operator }) => isRepeated(x, y, operator)),
];
