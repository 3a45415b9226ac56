// Integer comparisons that follow from how one operand is computed from the other.
import { knownBitsOf } from "../../../analysis/values/bits-of.ts";
import { isPowerOfTwo } from "../../../analysis/values/integers.ts";
import { isNonZero } from "../../../analysis/values/non-zero.ts";
import { pattern, type Captures, type Matcher } from "../../../analysis/values/pattern.ts";
import {
  decideByOutcomes,
  extremes,
  isEquality,
  isSigned,
  outcomes,
} from "../../../analysis/values/predicates.ts";
import { asExtreme } from "../../../analysis/values/select-idioms.ts";
import { operatorOf, type Term } from "../../../analysis/values/term.ts";
import { constantInt, nullValue } from "../../../ir/constants.ts";
import { holdsWhenEqual } from "../../../ir/fold/comparisons.ts";
import {
  Flag,
  inverseIntegerPredicate,
  swappedPredicate,
  type IntegerPredicate,
} from "../../../ir/opcodes.ts";
import type { Value } from "../../../ir/value.ts";
import { compare } from "../imagine.ts";
import { decide, derive, fact, rule, type Rule, type Scope } from "../rule.ts";

const predicateOf = (term: Term): IntegerPredicate => term.predicate as IntegerPredicate;

/** Whether adding the same amount to both sides, as this does, keeps a comparison's result. */
function keepsOrder(sum: Value, predicate: IntegerPredicate): boolean {
  return (
    isEquality(predicate) || (sum.kind === "add" && sum.hasFlag(isSigned(predicate) ? Flag.nsw : Flag.nuw))
  );
}

const raised = pattern("or|uadd.sat(x, y)");
const lowered = pattern("and(x, y)", "urem|udiv|lshr|usub.sat(x, _)");

const multiplied = pattern("mul[nuw](x, y)");

/** A value, and the operands from which it can only have moved one way. */
function originsOf(value: Value, step: Matcher): Value[] {
  const { x, y } = step(value) ?? {};
  return [value, x, y].filter((origin) => origin !== undefined);
}

/** The condition of a select that is a minimum or a maximum, if it is this very comparison. */
function existingComparison(
  select: Value,
  predicate: IntegerPredicate,
  x: Value,
  y: Value,
): Value | undefined {
  const test = select.kind === "select" ? select.condition : undefined;
  if (test?.kind !== "icmp") return undefined;
  return test.predicate === (test.left === x && test.right === y ? predicate : swappedPredicate(predicate))
    ? test
    : undefined;
}

/** Compares a minimum or a maximum with one of its own operands. */
function compareWithOperand(
  extreme: Value,
  x: Value,
  predicate: IntegerPredicate,
  scope: Scope,
): Value | boolean | undefined {
  const term = asExtreme(extreme);
  if (!term?.operands.includes(x)) return undefined;
  const order = extremes[term.operator]!;
  const verdict = decideByOutcomes(outcomes[order], predicate);
  if (verdict !== undefined || (!isEquality(predicate) && predicate[0] !== order[0])) return verdict;
  const other = term.operands[term.operands[0] === x ? 1 : 0];
  const asked = holdsWhenEqual(predicate) ? order : inverseIntegerPredicate(order);
  return existingComparison(extreme, asked, x, other) ?? compare(scope, asked, x, other);
}

const isSubsetOfSameSign = ({ C, D }: Captures): boolean =>
  (C.value & ~D.value) === 0n && C.signedValue < 0n === D.signedValue < 0n;

const anyExtreme = "select|umax|umin|smax|smin()";

export const comparisonFactRules: readonly Rule[] = [
  derive("icmp(sum@add(x, y), x)", "y against 0", ({ sum, y }, scope, term) =>
    keepsOrder(sum, predicateOf(term)) ? compare(scope, predicateOf(term), y, nullValue(y.type)) : undefined,
  ),
  derive("icmp(a@add(x, y), b@add(x, z))", "y against z", ({ a, b, y, z }, scope, term) =>
    keepsOrder(a, predicateOf(term)) && keepsOrder(b, predicateOf(term))
      ? compare(scope, predicateOf(term), y, z)
      : undefined,
  ),
  fact("add(x, C) slt add[nsw](x, D)", ({ C, D }) => 0n <= C.signedValue && C.signedValue < D.signedValue),
  fact("add(x, C) sgt add[nsw](x, D)", ({ C, D }) => D.signedValue < C.signedValue && C.signedValue <= 0n),

  fact(
    "or(x, y) sge x",
    ({ x, y }, scope) => knownBitsOf(x, scope).isNegative || knownBitsOf(y, scope).isNonNegative,
  ),
  fact(
    "or(x, y) slt x",
    ({ x, y }, scope) => knownBitsOf(x, scope).isNonNegative && knownBitsOf(y, scope).isNegative,
  ),
  fact("urem(_, y) ult y"),
  fact("urem(_, y) slt y", ({ y }, scope) => knownBitsOf(y, scope).isNonNegative),
  fact("lshr(x, C) ult x", ({ x, C }, scope) => C.value !== 0n && isNonZero(x, scope)),
  fact("udiv(x, C) ult x", ({ x, C }, scope) => C.value !== 1n && isNonZero(x, scope)),
  fact("udiv(mul(x, C), D) ule x", ({ C, D }) => C.value <= D.value),
  fact("lshr(mul(x, C), D) ule x", ({ C, D }) => D.value < D.type.bits && C.value <= 1n << D.value),
  fact("udiv(shl(x, C), D) ule x", ({ C, D }) => C.value < C.type.bits && 1n << C.value <= D.value),
  fact("sub(C, x) ne x", ({ C }) => C.value & 1n),
  fact("neg(zext(_)) sle 0"),
  fact("neg(zext(_)) slt C", ({ C }) => C.signedValue > 0n),
  fact(
    "shl(C, _) ne D",
    ({ C, D }) => isPowerOfTwo(C.value) && !isPowerOfTwo(D.value) && (D.value !== 0n || C.value === 1n),
  ),
  fact("shl(C, _) ule signbit", ({ C }) => isPowerOfTwo(C.value)),
  fact("mul[nuw](_, C) ne D", ({ C, D }) => C.value !== 0n && D.value % C.value !== 0n),
  fact("mul[nsw](_, C) ne D", ({ C, D }) => C.value !== 0n && D.signedValue % C.signedValue !== 0n),
  fact("and(x, C) ule and(x, D)", ({ C, D }) => (C.value & ~D.value) === 0n),
  fact("or(x, C) ule or(x, D)", ({ C, D }) => (C.value & ~D.value) === 0n),
  fact("and(x, C) sle and(x, D)", isSubsetOfSameSign),
  fact("or(x, C) sle or(x, D)", isSubsetOfSameSign),
  fact("uadd.sat(x, y) uge add(x, y)"),
  fact("usub.sat(x, y) ule sub(x, y)"),
  decide(
    "uge|ult(x, y)",
    "both come from one value, x upwards and y downwards",
    ({ x, y }, scope, predicate) => {
      const floors = originsOf(x, raised);
      const isFloor = (ceiling: Value): boolean => {
        const factor = multiplied(x, { x: ceiling })?.y;
        return floors.includes(ceiling) || (factor !== undefined && isNonZero(factor, scope));
      };
      return originsOf(y, lowered).some(isFloor) ? predicate === "uge" : undefined;
    },
  ),

  derive(
    "icmp(a@shl|lshr|ashr|udiv|sdiv(x, z), b@shl|lshr|ashr|udiv|sdiv(y, z))",
    "x against y",
    ({ a, b, x, y }, scope, term) => {
      const predicate = predicateOf(term);
      const shared = a.kind === b.kind && "flags" in a && "flags" in b ? a.flags & b.flags : 0;
      const needed = {
        shl: isSigned(predicate) ? Flag.nsw : Flag.nuw | Flag.nsw,
        ashr: Flag.exact,
        sdiv: isEquality(predicate) ? Flag.exact : 0,
      }[operatorOf(a)];
      return shared & (needed ?? (isSigned(predicate) ? 0 : Flag.exact))
        ? compare(scope, predicate, x, y)
        : undefined;
    },
  ),
  derive("icmp(shl[nuw](z, x), shl[nuw](z, y))", "x against y", ({ x, y, z }, scope, term) =>
    !isSigned(predicateOf(term)) && isNonZero(z, scope) ? compare(scope, predicateOf(term), x, y) : undefined,
  ),
  derive("icmp(shl[nuw, nsw](z, x), shl[nuw, nsw](z, y))", "x against y", ({ x, y, z }, scope, term) =>
    isNonZero(z, scope) ? compare(scope, predicateOf(term), x, y) : undefined,
  ),
  ...["udiv", "lshr"].map((operator) =>
    rule(
      `ule(${operator}(x, z), ${operator}(y, z)) -> true`,
      ({ x, y }, scope, { type }) => compare(scope, "ule", x, y) === constantInt(type, true),
    ),
  ),

  derive(
    `icmp(extreme@${anyExtreme}, x)`,
    "an extreme against its operand",
    ({ extreme, x }, scope, term) => {
      const result = compareWithOperand(extreme, x, predicateOf(term), scope);
      return typeof result === "boolean" ? constantInt(term.type, result) : result;
    },
  ),
  decide(
    `icmp(a@${anyExtreme}, b@${anyExtreme})`,
    "a maximum against a minimum",
    ({ a, b }, _, predicate) => {
      const [first, second] = [asExtreme(a), asExtreme(b)];
      const order = first && extremes[first.operator];
      const shareOperand =
        order &&
        second &&
        extremes[second.operator] === swappedPredicate(order) &&
        first.operands.some((operand) => second.operands.includes(operand));
      return shareOperand ? decideByOutcomes(outcomes[order], predicate) : undefined;
    },
  ),
];
