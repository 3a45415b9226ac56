import { underlyingObject } from "../../../analysis/pointers.ts";
import { entryCondition, negation } from "../../../analysis/values/conditions.ts";
import { impliedValue } from "../../../analysis/values/implied.ts";
import { isPowerOfTwo, lowMask } from "../../../analysis/values/integers.ts";
import { KnownBits } from "../../../analysis/values/known-bits.ts";
import { pattern } from "../../../analysis/values/pattern.ts";
import { impliesPoison, isNeverUndef } from "../../../analysis/values/poison.ts";
import { decideByOutcomes, extremes, isEquality, outcomes } from "../../../analysis/values/predicates.ts";
import { Range } from "../../../analysis/values/range.ts";
import { isBlend } from "../../../analysis/values/sources.ts";
import { operatorOf, termOf, type Term } from "../../../analysis/values/term.ts";
import { isNullValue, splatValue } from "../../../ir/constants.ts";
import {
  Flag,
  inverseIntegerPredicate,
  swappedPredicate,
  type IntegerPredicate,
} from "../../../ir/opcodes.ts";
import { scalarBits, scalarType } from "../../../ir/types.ts";
import { isConstant, type Value } from "../../../ir/value.ts";
import { derive, rule, type Rule, type Scope } from "../rule.ts";
import { simplifyWith, type Substitution } from "../substitute.ts";

/** A select's arms, for when its `eq` or `ne` finds its operands equal and for when it does not. */
function armsOf({ operands: [test, whenTrue, whenFalse] }: Term): [equal: Value, unequal: Value] {
  return test.kind === "icmp" && test.predicate === "ne" ? [whenFalse, whenTrue] : [whenTrue, whenFalse];
}

/** Equal pointers may differ in what they can access. */
function canStandFor(to: Value, from: Value): boolean {
  return (
    scalarType(from.type).kind !== "pointer" ||
    isNullValue(to) ||
    underlyingObject(from) === underlyingObject(to)
  );
}

/** The arm for unequal operands, if it would do for equal ones too. */
export function armForBoth(
  substitution: Substitution,
  [equal, unequal]: readonly Value[],
  scope: Scope,
): Value | undefined {
  if (![...substitution].every(([from, to]) => canStandFor(to, from))) return undefined;
  const expected = simplifyWith(unequal, substitution, true, scope) ?? unequal;
  const actual = simplifyWith(equal, substitution, false, scope) ?? equal;
  return actual === expected || actual.kind === "poison" ? unequal : undefined;
}

const maskTest = pattern("test@eq|ne(and(x, C), 0)");
const boundTest = pattern("icmp(x, C)");
const truncated = pattern("trunc(x)");

function predicateOn(test: Value, left: Value): IntegerPredicate | undefined {
  if (test.kind !== "icmp") return undefined;
  return test.left === left ? test.predicate : swappedPredicate(test.predicate);
}

/** A condition as a test of whether any of some bits of a value are set. */
function asBitTest(condition: Value): { x: Value; mask: bigint; trueWhenClear: boolean } | undefined {
  const inverted = negation(condition);
  if (inverted?.x.kind === "trunc") return { x: inverted.x.value, mask: 1n, trueWhenClear: true };
  const direct = maskTest(condition);
  if (direct)
    return { x: direct.x, mask: direct.C.value, trueWhenClear: predicateOn(condition, condition) === "eq" };
  if (condition.kind === "trunc") return { x: condition.value, mask: 1n, trueWhenClear: false };
  const { x, C } = boundTest(condition) ?? {};
  if (!x || !C) return undefined;
  const allowed = Range.allowedBy(predicateOn(condition, x)!, Range.single(C.type.bits, C.value));
  const low = allowed.has(0n) ? allowed : allowed.inverse();
  return low.first === 0n && isPowerOfTwo(low.size) && !low.isFull
    ? { x: truncated(x)?.x ?? x, mask: KnownBits.ofRange(low).zero, trueWhenClear: low === allowed }
    : undefined;
}

const cleared = pattern("and(x, C)");
const set = pattern("r@or(x, C)");

/** One arm is the tested value, and the other only clears or sets the tested bits. */
function byBitTest([condition, whenTrue, whenFalse]: readonly Value[]): Value | undefined {
  const test = asBitTest(condition);
  if (!test || (test.x !== whenTrue && test.x !== whenFalse)) return undefined;
  const { x, mask, trueWhenClear } = test;
  const [whenClear, whenSet] = trueWhenClear ? [whenTrue, whenFalse] : [whenFalse, whenTrue];
  const other = x === whenTrue ? whenFalse : whenTrue;
  // A poison lane in the mask would reach the result where the select had chosen `x`.
  if (termOf(other)?.operands.some((operand) => operand.kind === "aggregate" && !splatValue(operand)))
    return undefined;
  if (cleared(other, { x })?.C.value === (mask ^ lowMask(scalarBits(x.type)))) return whenSet;
  const setting = set(other, { x });
  const isUsable =
    setting?.C.value === mask &&
    isPowerOfTwo(mask) &&
    !(whenClear === other && other.kind === "or" && other.hasFlag(Flag.disjoint));
  return isUsable ? whenClear : undefined;
}

/** One arm is an operand of the comparison, and the other is the minimum or maximum of both. */
function byExtreme(test: Value, x: Value, extreme: Value, choosesX: boolean): Value | undefined {
  const predicate = choosesX ? predicateOn(test, x)! : inverseIntegerPredicate(predicateOn(test, x)!);
  const order = extremes[operatorOf(extreme)]!;
  const follows = (known: IntegerPredicate): boolean => decideByOutcomes(outcomes[known], order) === true;
  return follows(predicate) ? extreme : follows(inverseIntegerPredicate(predicate)) ? x : undefined;
}

const extremeOf = pattern("umax|umin|smax|smin(x, y)");
const rotation = pattern("fshl|fshr(x, x, amount)");
const funnel = pattern("fshl(x, _, amount)", "fshr(_, x, amount)");

export const selectRules: readonly Rule[] = [
  rule("select(poison, _, _) -> poison"),
  derive("select(undef, x, y)", "a constant arm if there is one", ({ x, y }) =>
    y.category === "instruction" || y.kind === "argument" ? x : y,
  ),
  rule("select(true, x, _) -> x"),
  rule("select(false, _, x) -> x"),
  rule("select(_, x, x) -> x"),
  rule("select(_, poison, x) -> x"),
  rule("select(_, x, poison) -> x"),
  rule("select(c, undef, x) -> x", ({ c, x }, scope) => impliesPoison(x, c, scope)),
  rule("select(c, x, undef) -> x", ({ c, x }, scope) => impliesPoison(x, c, scope)),

  rule("select(x, true, false) -> x"),
  rule("select(x, x, false) -> x"),
  rule("select(x, true, x) -> x"),
  rule("select(x, x, true) -> true"),
  rule("select(x, false, x) -> false"),
  rule("select(both(x, y), x, y) -> y"),
  rule("select(either(x, y), x, y) -> x"),
  rule("select(either(x, _), false, x) -> false"),
  rule("select(not(either(x, _)), x, false) -> false"),
  rule("select(x, not(either(x, _)), false) -> false"),
  rule("select(either(x, _), x, false) -> x"),
  rule("select(x, either(x, _), false) -> x"),
  rule("select(either(x, not(y)), either(x, y), false) -> x"),
  rule("select(either(x, y), either(x, not(y)), false) -> x"),
  rule("select(not(both(x, _)), true, x) -> true"),
  rule("select(x, true, not(both(x, _))) -> true"),
  rule("select(both(x, _), true, x) -> x"),
  rule("select(x, true, both(x, _)) -> x"),

  derive("select(test@icmp(x, y), x, extreme@umax|umin|smax|smin(x, y))", "one arm", ({ test, x, extreme }) =>
    byExtreme(test, x, extreme, true),
  ),
  derive("select(test@icmp(x, y), extreme@umax|umin|smax|smin(x, y), x)", "one arm", ({ test, x, extreme }) =>
    byExtreme(test, x, extreme, false),
  ),
  rule(
    "select(test@icmp(x, C), x, C) -> x",
    ({ test, x, C }) =>
      Range.allowedBy(inverseIntegerPredicate(predicateOn(test, x)!), Range.single(C.type.bits, C.value))
        .onlyValue === C.value,
  ),
  derive("select(icmp|trunc|xor(), _, _)", "one arm, by the tested bits", (_, __, { operands }) =>
    byBitTest(operands),
  ),
  derive("select(eq|ne(amount, 0), _, _)", "a funnel shift by zero", ({ amount }, _, term) => {
    const [equal, unequal] = armsOf(term);
    return funnel(equal, { x: unequal, amount }) || rotation(unequal, { x: equal, amount })
      ? unequal
      : undefined;
  }),
  derive("select(eq|ne(x, y), _, _)", "one arm, where x is y", ({ x, y }, scope, term) =>
    isConstant(y) && !isNeverUndef(y, scope) ? undefined : armForBoth(new Map([[x, y]]), armsOf(term), scope),
  ),
  ...["or(x, y), z@0", "and(x, y), z@allones"].map((operands) =>
    derive(`select(eq|ne(${operands}), _, _)`, "one arm, where x and y are z", ({ x, y, z }, scope, term) =>
      armForBoth(
        new Map([
          [x, z],
          [y, z],
        ]),
        armsOf(term),
        scope,
      ),
    ),
  ),
  derive("select(c, x, y)", "the arm that the branch to here chooses", ({ c, x, y }, scope) => {
    const known = entryCondition(scope);
    const verdict = known && impliedValue(known, c, scope);
    return verdict === undefined ? undefined : verdict ? x : y;
  }),
];

/** These are for vectors only. */
export const blendRules: readonly Rule[] = [true, false].map((choosesX) =>
  derive(
    `select(test@icmp(x, y), ${choosesX ? "x, blend@shufflevector()" : "blend@shufflevector(), x"})`,
    "an extreme that is blended with y",
    ({ test, x, y, blend }) => {
      const extreme =
        isBlend(blend) && blend.operands.includes(y) && !blend.mask.includes(-1)
          ? blend.operands.find((operand) => extremeOf(operand, { x, y }))
          : undefined;
      if (!extreme || isEquality(predicateOn(test, x)!)) return undefined;
      return byExtreme(test, x, extreme, choosesX) === extreme ? extreme : undefined;
    },
  ),
);
