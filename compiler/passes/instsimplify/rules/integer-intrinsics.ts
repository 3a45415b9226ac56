import { knownBitsOf } from "../../../analysis/values/bits-of.ts";
import { isNeverUndef } from "../../../analysis/values/poison.ts";
import { isPowerOfTwoValue } from "../../../analysis/values/power-of-two.ts";
import { extremes } from "../../../analysis/values/predicates.ts";
import { asExtreme } from "../../../analysis/values/select-idioms.ts";
import { allOnes, constantAggregate, nullValue } from "../../../ir/constants.ts";
import { swappedPredicate } from "../../../ir/opcodes.ts";
import { isConstant, type Value } from "../../../ir/value.ts";
import { keepingUndef, proves } from "../imagine.ts";
import { derive, rule, type Rule } from "../rule.ts";

const anyExtreme = "umax|umin|smax|smin";

/** Whether a value is sure to be one of a pair. */
function isOneOf(value: Value, pair: readonly Value[]): boolean {
  return (
    pair.includes(value) || asExtreme(value)?.operands.every((operand) => pair.includes(operand)) === true
  );
}

export const integerIntrinsicRules: readonly Rule[] = [
  rule("bswap(bswap(x)) -> x"),
  rule("bitreverse(bitreverse(x)) -> x"),
  rule("ctpop(x) -> 1", ({ x }, scope) => isPowerOfTwoValue(x, false, scope)),
  rule("ctpop(x) -> x", ({ x }, scope) => knownBitsOf(x, scope).greatest <= 1n),
  rule("cttz(shl(1, x), _) -> x"),
  rule("ctlz(lshr(C, x), _) -> x", ({ C }) => C.signedValue < 0n),
  rule("ctlz(ashr(C, _), _) -> 0", ({ C }) => C.signedValue < 0n),
  rule("abs(r@abs(_, _), _) -> r"),

  rule(`${anyExtreme}(x, x) -> x`),
  rule("umax(_, -1) -> -1"),
  rule("umin(_, 0) -> 0"),
  rule("smax(_, maxsigned) -> maxsigned"),
  rule("smin(_, signbit) -> signbit"),
  derive(
    `${anyExtreme}(x@select|${anyExtreme}(), y)`,
    "y is an operand of x",
    ({ x, y }, _, { operator }) => {
      const inner = asExtreme(x);
      if (!inner || !isOneOf(y, inner.operands)) return undefined;
      if (inner.operator === operator) return x;
      return extremes[inner.operator] === swappedPredicate(extremes[operator]!) ? y : undefined;
    },
  ),
  rule(
    `${anyExtreme}(x, y) -> x`,
    ({ x, y }, scope, { operator }) =>
      (!isConstant(x) || isNeverUndef(x, scope)) && proves(keepingUndef(scope), extremes[operator]!, x, y),
  ),
  ...(["u", "s"] as const).flatMap((sign) => [
    rule(`${sign}cmp(x, y) -> 0`, ({ x, y }, scope) => proves(scope, "eq", x, y)),
    rule(`${sign}cmp(x, y) -> 1`, ({ x, y }, scope) => proves(scope, `${sign}gt`, x, y)),
    rule(`${sign}cmp(x, y) -> -1`, ({ x, y }, scope) => proves(scope, `${sign}lt`, x, y)),
  ]),

  rule("uadd.sat(_, -1) -> -1"),
  rule("uadd.sat|sadd.sat|usub.sat|ssub.sat(x, 0) -> x"),
  rule("usub.sat(0, _) -> 0"),
  rule("usub.sat(_, -1) -> 0"),
  rule("usub.sat|ssub.sat(x, x) -> 0"),
  rule("usub.with.overflow|ssub.with.overflow(x, x) -> 0"),
  rule("usub.with.overflow|ssub.with.overflow(undef, _) -> 0"),
  rule("usub.with.overflow|ssub.with.overflow|umul.with.overflow|smul.with.overflow(_, undef) -> 0"),
  rule("umul.with.overflow|smul.with.overflow(_, 0) -> 0"),
  derive("uadd.with.overflow|sadd.with.overflow(x, undef)", "-1, without overflow", ({ x }, _, { type }) =>
    type.kind === "struct"
      ? constantAggregate(type, [allOnes(x.type), nullValue(type.fields[1])])
      : undefined,
  ),
  rule("smul.fix|smul.fix.sat(_, 0|undef, _) -> 0"),
  rule(
    "smul.fix|smul.fix.sat(x, C, D) -> x",
    ({ C, D }) => D.value < C.type.bits - 1 && C.value === 1n << D.value,
  ),

  rule("fshl|fshr(undef, undef, _) -> undef"),
  rule("fshl(x, _, undef) -> x"),
  rule("fshr(_, x, undef) -> x"),
  rule("fshl(x, _, C) -> x", ({ C }) => C.value % BigInt(C.type.bits) === 0n),
  rule("fshr(_, x, C) -> x", ({ C }) => C.value % BigInt(C.type.bits) === 0n),
  rule("fshl|fshr(0, 0, _) -> 0"),
  rule("fshl|fshr(-1, -1, _) -> -1"),
];
