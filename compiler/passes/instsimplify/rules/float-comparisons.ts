// Floating-point comparisons, and the logic and selects that are built on them.
import { knownBitsOf } from "../../../analysis/values/bits-of.ts";
import { Class, classOfFloat } from "../../../analysis/values/float-classes.ts";
import { classesAllowedBy, floatClassesOf } from "../../../analysis/values/float-classes-of.ts";
import { Outcome, outcomesWithConstant } from "../../../analysis/values/float-order.ts";
import { isLiteralValue, pattern, uniformLane } from "../../../analysis/values/pattern.ts";
import { operatorOf, type Term } from "../../../analysis/values/term.ts";
import { constantInt, poison, type ConstantFloat } from "../../../ir/constants.ts";
import { compareFloats } from "../../../ir/float-arithmetic.ts";
import { Flag, floatPredicates, type FloatPredicate } from "../../../ir/opcodes.ts";
import type { Value } from "../../../ir/value.ts";
import { derive, rule, type Rule, type Scope } from "../rule.ts";
import { armForBoth } from "./selects.ts";

const { equal, greater, less, unordered } = Outcome;
const outcomesOf = (predicate: string | undefined): number =>
  floatPredicates.indexOf(predicate as FloatPredicate);

/** A rule that narrows down the outcomes that a comparison may have. */
function narrow(
  text: string,
  description: string,
  possible: (x: Value, y: Value, scope: Scope, term: Term) => number | undefined,
): Rule {
  return derive(text, description, (_, scope, term) => {
    const outcomes = possible(term.operands[0], term.operands[1], scope, term) ?? Outcome.any;
    const satisfying = outcomes & outcomesOf(term.predicate);
    return satisfying === 0 || satisfying === outcomes ? constantInt(term.type, satisfying !== 0) : undefined;
  });
}

function floatIn(value: Value): ConstantFloat | undefined {
  const lanes = value.kind === "aggregate" ? value.operands.filter(({ kind }) => kind !== "poison") : [];
  // Zeros of either sign compare alike.
  const lane =
    lanes.length > 0 && lanes.every((zero) => isLiteralValue(zero, "0.0") || isLiteralValue(zero, "-0.0"))
      ? lanes[0]
      : uniformLane(value);
  return lane?.kind === "float" ? lane : undefined;
}

function byClasses(x: Value, y: Value, scope: Scope, { flags }: Term): number {
  const classes = floatClassesOf(x, scope) & classesAllowedBy(flags);
  const constant = floatIn(y);
  if (constant) return outcomesWithConstant(classes, constant, scope);
  const others = floatClassesOf(y, scope) & classesAllowedBy(flags);
  return (
    (classes & ~Class.nan && others & ~Class.nan ? equal | greater | less : 0) |
    ((classes | others) & Class.nan ? unordered : 0)
  );
}

/** `minnum` with a constant is at most that constant, and never NaN. */
function byBound(extreme: Value, y: Value): number | undefined {
  const [bound, tested] = [extreme.kind === "call" ? floatIn(extreme.operand(1)) : undefined, floatIn(y)];
  const side = operatorOf(extreme) === "llvm.minnum" ? "less" : "greater";
  return bound && tested && compareFloats(bound.bits, tested.bits, bound.type.name) === side
    ? Outcome[side]
    : undefined;
}

const magnitudeOf = pattern("fabs(x)");

/** One operand only tests a value for NaN, which the other does too. */
function withNanTest(test: Value, other: Value, scope: Scope, { operator, type }: Term): Value | undefined {
  if (test.kind !== "fcmp" || other.kind !== "fcmp" || (test.predicate !== "ord" && test.predicate !== "uno"))
    return undefined;
  const isCovered = (operand: Value): boolean =>
    other.operands.some((x) => x === operand || magnitudeOf(x, { x: operand })) ||
    !(floatClassesOf(operand, scope) & Class.nan);
  const isAnd = operator === "and";
  if (!test.operands.every(isCovered) || ((outcomesOf(other.predicate) & unordered) === 0) !== isAnd)
    return undefined;
  return (test.predicate === "ord") === isAnd ? other : constantInt(type, !isAnd);
}

/** Two numbers that compare equal are the same, unless they are zeros or subnormals. */
function selectOnEquality(
  { operands: [test, whenTrue, whenFalse], flags }: Term,
  scope: Scope,
): Value | undefined {
  if (test.kind !== "fcmp") return undefined;
  const outcomes = outcomesOf(test.predicate);
  const possible = test.hasFlag(Flag.nnan) ? Outcome.any & ~unordered : Outcome.any;
  const isEquality = (outcomes & possible) === equal;
  if (!isEquality && (~outcomes & possible) !== equal) return undefined;
  const arms = isEquality ? [whenTrue, whenFalse] : [whenFalse, whenTrue];
  const isDistinctive = (lane: Value | undefined): boolean =>
    lane?.kind === "float" && !(classOfFloat(lane.bits, lane.type.name) & (Class.zero | Class.subnormal));
  for (const [x, y] of [test.operands, test.operands.reverse()]) {
    const result = (y.kind === "aggregate" ? y.operands : [uniformLane(y)]).every(isDistinctive)
      ? armForBoth(new Map([[x, y]]), arms, scope)
      : undefined;
    if (result) return result;
  }
  return flags & Flag.nsz && arms[0] !== arms[1] && arms.every((arm) => test.operands.includes(arm))
    ? arms[1]
    : undefined;
}

export const floatComparisonRules: readonly Rule[] = [
  narrow("fcmp()", "a predicate that is always true or always false", () => Outcome.any),
  derive("fcmp(_, poison)", "poison", (_, __, { type }) => poison(type)),
  narrow("fcmp(_, undef)", "as if it were NaN", () => unordered),
  narrow("fcmp(x, x)", "equal or unordered", () => equal | unordered),
  narrow("fcmp(_, _)", "the operands' classes", byClasses),
  narrow("fcmp(minnum|maxnum(), _)", "a bound", byBound),
  derive("and|or(x@fcmp(), y@fcmp())", "a repeated test for NaN", ({ x, y }, scope, term) =>
    withNanTest(x, y, scope, term),
  ),
  derive("select(fcmp(), _, _)", "one arm, where the operands are equal", (_, scope, term) =>
    selectOnEquality(term, scope),
  ),
  rule("sgt(x@bitcast(uitofp()), -1) -> true", ({ x }, scope) => knownBitsOf(x, scope).isNonNegative),
  rule("is.fpclass(poison, _) -> poison"),
  rule("is.fpclass(_, 0) -> false"),
  rule("is.fpclass(_, 1023) -> true"),
  rule("is.fpclass(undef, _) -> undef"),
];
