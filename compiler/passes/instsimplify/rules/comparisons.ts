// Integer comparisons that follow from what is known of the operands.
import { foldCast } from "../../../analysis/folding/casts.ts";
import { knownBitsOf } from "../../../analysis/values/bits-of.ts";
import { assumesAbout } from "../../../analysis/values/conditions.ts";
import { impliedRelation, impliedValue, relationOnEntry } from "../../../analysis/values/implied.ts";
import { areDifferent } from "../../../analysis/values/non-equal.ts";
import { isNonZero } from "../../../analysis/values/non-zero.ts";
import {
  decideByOutcomes,
  isEquality,
  isSigned,
  outcomes,
  withSign,
} from "../../../analysis/values/predicates.ts";
import { widthOf } from "../../../analysis/values/query.ts";
import { Range } from "../../../analysis/values/range.ts";
import { declaredRange, rangeOf } from "../../../analysis/values/range-of.ts";
import { isBoolean } from "../../../analysis/values/term.ts";
import { constantInt, nullValue, type Constant } from "../../../ir/constants.ts";
import { compareIntegers, foldIntegerCompare } from "../../../ir/fold/comparisons.ts";
import { Flag, inverseIntegerPredicate, type IntegerPredicate } from "../../../ir/opcodes.ts";
import { isConstant, type Value } from "../../../ir/value.ts";
import { compare } from "../imagine.ts";
import { decide, derive, fact, rule, type Rule, type Scope } from "../rule.ts";

function compareWithZero(x: Value, predicate: IntegerPredicate, scope: Scope): boolean | undefined {
  const bits = widthOf(x.type, scope);
  const zero = Range.single(bits, 0n);
  const range = isSigned(predicate) ? knownBitsOf(x, scope).toRange(true) : Range.full(bits);
  const ifNonZero = range.intersect(zero.inverse()).compare(predicate, zero);
  return (
    range.compare(predicate, zero) ?? (ifNonZero !== undefined && isNonZero(x, scope) ? ifNonZero : undefined)
  );
}

/** Compares in the narrow type, if the constant survives the trip there and back. */
function compareExtended(
  extension: "zext" | "sext",
  x: Value,
  wide: Constant,
  predicate: IntegerPredicate,
  scope: Scope,
): Value | undefined {
  const narrow = foldCast("trunc", wide, x.type, scope.layout);
  const restored = narrow && foldCast(extension, narrow, wide.type, scope.layout);
  if (!narrow || !restored) return undefined;
  if (restored === wide)
    return compare(scope, extension === "zext" ? withSign(predicate, false) : predicate, x, narrow);
  if (foldIntegerCompare("eq", restored, wide)?.kind !== "zeroinitializer" && wide.kind !== "int")
    return undefined;
  // The constant is beyond the reach of the extension, so only a sign can matter.
  if (extension === "sext" && predicate[0] === "u")
    return compare(scope, predicate[1] === "g" ? "slt" : "sge", x, nullValue(x.type));
  return foldIntegerCompare(predicate, restored, wide);
}

export const comparisonRules: readonly Rule[] = [
  fact("x eq x"),
  rule(
    "icmp(x, C) -> x",
    ({ x, C }, _, { predicate }) =>
      isBoolean(x.type) &&
      [false, true].every(
        (input) => compareIntegers(predicate as IntegerPredicate, constantInt(C.type, input), C) === input,
      ),
  ),
  rule(
    "icmp(not(x), C) -> x",
    ({ x, C }, _, { predicate }) =>
      isBoolean(x.type) &&
      [false, true].every(
        (input) => compareIntegers(predicate as IntegerPredicate, constantInt(C.type, !input), C) === input,
      ),
  ),
  rule(
    "ule|sge(x, y) -> true",
    ({ x, y }, scope) => isBoolean(x.type) && impliedValue({ value: x, holds: true }, y, scope),
  ),
  decide("icmp(x, 0)", "its sign, or that it is not zero", ({ x }, scope, predicate) =>
    compareWithZero(x, predicate, scope),
  ),
  decide("icmp(x, C)", "its range", ({ x, C }, scope, predicate) =>
    rangeOf(x, scope, isSigned(predicate)).compare(predicate, Range.single(C.type.bits, C.value)),
  ),
  decide("uge|ult(x, 1)", "that it is not zero", ({ x }, scope, predicate) =>
    isNonZero(x, scope) ? predicate === "uge" : undefined,
  ),
  decide("icmp()", "their declared ranges", (_, __, predicate, { operands: [x, y] }) => {
    const right = declaredRange(y);
    return right && declaredRange(x)?.compare(predicate, right);
  }),

  derive("icmp(zext(x), zext(y))", "before extension", ({ x, y }, scope, { predicate }) =>
    x.type === y.type ? compare(scope, withSign(predicate as IntegerPredicate, false), x, y) : undefined,
  ),
  derive("icmp(sext(x), sext(y))", "before extension", ({ x, y }, scope, { predicate }) =>
    x.type === y.type ? compare(scope, predicate as IntegerPredicate, x, y) : undefined,
  ),
  derive("icmp(wide@zext|sext(x), y)", "with a narrower constant", ({ wide, x, y }, scope, { predicate }) =>
    isConstant(y) && y.kind !== "expression" && y.kind !== "undef"
      ? compareExtended(wide.kind as "zext" | "sext", x, y, predicate as IntegerPredicate, scope)
      : undefined,
  ),
  fact("zext(x) ule sext(x)"),
  fact("zext(x) sge sext(x)"),

  decide("icmp(x, y)", "an assumption", ({ x, y }, scope, predicate) => {
    const asked = { predicate, left: x, right: y, sameSign: false };
    const verdicts = assumesAbout(x, scope).map((assume) =>
      impliedRelation({ value: assume.operand(0), holds: true }, asked, scope),
    );
    return verdicts.find((verdict) => verdict !== undefined);
  }),
  decide("icmp()", "the branch that leads here", (_, scope, predicate, { operands: [x, y], flags }) => {
    const sameSign = (flags & Flag.samesign) !== 0;
    const opposite = (): boolean | undefined =>
      relationOnEntry(inverseIntegerPredicate(predicate), x, y, scope, sameSign) ? false : undefined;
    return relationOnEntry(predicate, x, y, scope, sameSign) ?? opposite();
  }),
  decide("icmp()", "that they differ", (_, scope, predicate, { operands: [x, y] }) =>
    isEquality(predicate) && areDifferent(x, y, scope) ? decideByOutcomes(outcomes.ne, predicate) : undefined,
  ),
];
