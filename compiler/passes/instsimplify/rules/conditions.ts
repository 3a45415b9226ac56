// `and` and `or` of conditions, one of which says something of the other.
import { checkedArithmetic } from "../../../analysis/values/bits-of.ts";
import {
  mirrored,
  negation,
  relationOf,
  type Condition,
  type Relation,
} from "../../../analysis/values/conditions.ts";
import { impliedValue } from "../../../analysis/values/implied.ts";
import { isNonZero } from "../../../analysis/values/non-zero.ts";
import { isLiteralValue, pattern } from "../../../analysis/values/pattern.ts";
import { decideByOutcomes, isEquality, outcomes } from "../../../analysis/values/predicates.ts";
import { Range } from "../../../analysis/values/range.ts";
import { rangeOfOperation } from "../../../analysis/values/range-arithmetic.ts";
import { absorbers, isBoolean, operation } from "../../../analysis/values/term.ts";
import { asConstantInt, constantInt } from "../../../ir/constants.ts";
import { isConstant, type Value } from "../../../ir/value.ts";
import { combine, keepingUndef } from "../imagine.ts";
import { derive, rule, type Rule, type Scope } from "../rule.ts";
import { simplifyWith } from "../substitute.ts";

const difference = pattern("sub(a, b)");
const population = pattern("ctpop(x)");
const offset = pattern("r@add(x, C)");

/** Whether a test of a value against zero rules out another comparison. */
function zeroTestExcludes(
  { predicate: test, left: tested }: Relation,
  other: Relation,
  scope: Scope,
): boolean {
  const { predicate, left, right } = other;
  const parts = difference(tested);
  if (parts && left === parts.a && right === parts.b && predicate[0] === "u")
    return decideByOutcomes(outcomes[test], predicate) === false;
  if (test !== "eq") return false;
  if (predicate === "eq" && population(left, { x: tested })) return Boolean(asConstantInt(right)?.value);
  return (
    predicate === "uge" &&
    left === tested &&
    (isNonZero(right, scope) || (right === parts?.a && isNonZero(parts.b, scope)))
  );
}

/** Whether bounds on a value leave a sum of it, which does not wrap, no way to meet its own bounds. */
function sumExcludes(first: Relation, second: Relation): boolean {
  const [bound, sumBound, sum] = [
    asConstantInt(first.right),
    asConstantInt(second.right),
    offset(second.left, { x: first.left }),
  ];
  if (!bound || !sumBound || sum?.r.kind !== "add") return false;
  const [limit, sumLimit, addend] = [bound, sumBound, sum.C].map(({ type, value }) =>
    Range.single(type.bits, value),
  );
  return (
    rangeOfOperation(
      "add",
      [Range.allowedBy(first.predicate, limit), addend],
      sum.r.flags,
      limit.bits,
    ).compare(second.predicate, sumLimit) === false
  );
}

/** A product with zero does not overflow. */
function isOverflowOf({ value, holds }: Condition, factor: Value): boolean {
  const checked =
    holds && value.kind === "extractvalue" && value.indices[0] === 1
      ? checkedArithmetic(value.aggregate)
      : undefined;
  return checked?.arithmetic === "mul" && checked.operands.includes(factor);
}

function excludes(first: Condition, second: Condition, scope: Scope): boolean {
  const [test, other] = [relationOf(first), relationOf(second)];
  if (!test) return false;
  if (other && sumExcludes(test, other)) return true;
  if (!isEquality(test.predicate) || !isLiteralValue(test.right, "0")) return false;
  if (other) return zeroTestExcludes(test, other, scope) || zeroTestExcludes(test, mirrored(other), scope);
  const negated = negation(second.value);
  return (
    test.predicate === "eq" &&
    isOverflowOf(negated ? { value: negated.x, holds: !second.holds } : second, test.left)
  );
}

function implied(known: Condition, value: Value, scope: Scope): boolean | undefined {
  const cannotBe = (holds: boolean): boolean =>
    excludes(known, { value, holds }, scope) || excludes({ value, holds }, known, scope);
  return impliedValue(known, value, scope) ?? (cannotBe(false) ? true : cannotBe(true) ? false : undefined);
}

/** `y` matters only while `x` leaves the result open: true for `and`, false for `or`. */
function byImplication(operator: string, x: Value, y: Value, scope: Scope): Value | undefined {
  const open = operator === "and";
  const verdict = isBoolean(x.type) ? implied({ value: x, holds: open }, y, scope) : undefined;
  return verdict === undefined ? undefined : verdict === open ? x : constantInt(x.type, !open);
}

function byEquality(
  operator: string,
  test: Value,
  y: Value,
  from: Value,
  to: Value,
  scope: Scope,
): Value | undefined {
  const matters = test.kind === "icmp" && (test.predicate === "eq") === (operator === "and");
  const result = simplifyWith(y, new Map([[from, to]]), false, matters ? scope : keepingUndef(scope));
  if (!result || !isConstant(result)) return undefined;
  const decides = isLiteralValue(result, absorbers[operator]!);
  if (!matters) return decides && !isLiteralValue(result, "poison") ? y : undefined;
  if (decides) return constantInt(y.type, operator === "or");
  return isLiteralValue(result, operator === "and" ? "true" : "false") ? test : undefined;
}

export const conditionRules: readonly Rule[] = [
  rule("and(x, r@select(x, _, false)) -> r"),
  rule("and(x, r@select(_, x, false)) -> r"),
  rule("or(x, r@select(x, true, _)) -> r"),
  rule("or(x, r@select(_, true, x)) -> r"),
  derive("and|or(x, y)", "one implies the other, or its opposite", ({ x, y }, scope, { operator }) =>
    byImplication(operator, x, y, scope),
  ),
  derive("and|or(test@eq|ne(a, b), y)", "y where a is b", ({ test, y, a, b }, scope, { operator }) =>
    byEquality(operator, test, y, a, b, scope),
  ),
  derive(
    "and|or(a@zext|sext|bitcast(x), b@zext|sext|bitcast(y))",
    "the same logic before the casts",
    ({ a, b, x, y }, scope, { operator, type }) => {
      const result =
        a.kind === b.kind && x.kind === "icmp" && y.kind === "icmp" && x.type === y.type
          ? combine(scope, operator, x, y)
          : undefined;
      return result && isConstant(result) ? scope.simplify(operation(a.kind, [result], 0, type)) : undefined;
    },
  ),
];
