// What one condition says of another.
import { asConstantInt } from "../../ir/constants.ts";
import { type IntegerPredicate } from "../../ir/opcodes.ts";
import { isConstant, type Value } from "../../ir/value.ts";
import {
  conjunction,
  disjunction,
  entryCondition,
  mirrored,
  negation,
  testedRelation,
  type Condition,
  type Relation,
} from "./conditions.ts";
import { impliedFloatComparison } from "./float-order.ts";
import { pattern } from "./pattern.ts";
import {
  allOutcomes,
  decideByOutcomes,
  isEquality,
  isSigned,
  outcomes,
  sameSignOutcomes,
  withSign,
} from "./predicates.ts";
import { deeper, depthLimit, type Query } from "./query.ts";
import { Range } from "./range.ts";
import { rangeOf } from "./range-of.ts";

const unsignedAbove = pattern("add[nuw](x, _)", "or(x, _)", "umax(x, _)");
const unsignedBelow = pattern("lshr|udiv|and|umin(x, _)");
const signedAbove = pattern("smax(x, _)");
const signedBelow = pattern("smin(x, _)");
const signedSum = pattern("add[nsw](x, C)", "or[disjoint](x, C)");
const unsignedSum = pattern("add[nuw](x, C)", "or[disjoint](x, C)");
const withBitsSet = pattern("or(x, C)");
const offsetSum = pattern("add(x, C)", "or[disjoint](x, C)");
const exactDifference = pattern("sub[nsw](x, y)");

/** Whether the way that two values are computed shows that the first is at most the second. */
function isAtMost(low: Value, high: Value, signed: boolean): boolean {
  if (low === high) return true;
  if (
    (signed ? signedAbove : unsignedAbove)(high, { x: low }) ||
    (signed ? signedBelow : unsignedBelow)(low, { x: high })
  )
    return true;
  if (signed && (withBitsSet(high, { x: low })?.C.signedValue ?? -1n) >= 0n) return true;
  const [a, b] = [low, high].map((value) => (signed ? signedSum : unsignedSum)(value));
  const amount = (sum: typeof a): bigint => (signed ? sum?.C.signedValue : sum?.C.value) ?? 0n;
  return (b?.x === low && amount(b) >= 0n) || (a !== undefined && a.x === b?.x && amount(a) <= amount(b));
}

function ascending(relation: Relation): Relation {
  return relation.predicate[1] === "g" ? mirrored(relation) : relation;
}

/** `a < b` gives `c < d` when `c <= a` and `b <= d`. */
function followsByOrder(known: Relation, asked: Relation): boolean {
  if (isEquality(known.predicate) || isEquality(asked.predicate)) return false;
  const [given, wanted] = [ascending(known), ascending(asked)];
  const signed = isSigned(given.sameSign ? wanted.predicate : given.predicate);
  const comparable =
    withSign(given.predicate, signed) ===
    (wanted.sameSign ? withSign(wanted.predicate, signed) : wanted.predicate);
  return (
    comparable && isAtMost(wanted.left, given.left, signed) && isAtMost(given.right, wanted.right, signed)
  );
}

/** Both compare one value, or that value plus a constant, with something that has a known range. */
function decideByRanges(known: Relation, asked: Relation, query: Query): boolean | undefined {
  const offset = known.left === asked.left ? 0n : offsetSum(asked.left, { x: known.left })?.C.value;
  const back = offset === undefined ? offsetSum(known.left, { x: asked.left })?.C.value : undefined;
  const shift = offset ?? (back === undefined ? undefined : -back);
  if (shift === undefined || !(asConstantInt(known.right) || asConstantInt(asked.right))) return undefined;
  const shallow = { ...query, point: undefined, depth: depthLimit - 1 };
  const [bound, tested] = [rangeOf(known.right, shallow), rangeOf(asked.right, shallow)];
  const readings = ({ predicate, sameSign }: Relation): IntegerPredicate[] =>
    sameSign ? [predicate, withSign(predicate, !isSigned(predicate))] : [predicate];
  for (const given of readings(known)) {
    for (const wanted of readings(asked)) {
      const verdict = Range.allowedBy(given, bound).shiftedBy(shift).compare(wanted, tested);
      if (verdict !== undefined) return verdict;
    }
  }
  return undefined;
}

/** `x > y` says how `x - y` compares with zero, and so with constants on the far side of zero. */
function decideByDifference(known: Relation, asked: Relation, query: Query): boolean | undefined {
  const bound = asConstantInt(asked.right, true);
  if (
    !bound ||
    isEquality(known.predicate) ||
    !(isSigned(known.predicate) || known.sameSign) ||
    !exactDifference(asked.left, { x: known.left, y: known.right })
  )
    return undefined;
  // As in LLVM, a strict comparison counts for no more than a loose one.
  const loose = known.predicate[1] === "g" ? "sge" : "sle";
  const differences = Range.allowedBy(loose, Range.single(bound.type.bits, 0n));
  return differences.compare(asked.predicate, rangeOf(bound, query));
}

const anySum = pattern("add(x, y)");

function decideOriented(known: Relation, asked: Relation, query: Query): boolean | undefined {
  if (known.left === asked.left && known.right === asked.right) {
    const verdict = decideByOutcomes(
      outcomes[known.predicate] & (known.sameSign || asked.sameSign ? sameSignOutcomes : allOutcomes),
      asked.predicate,
    );
    if (verdict !== undefined) return verdict;
  }
  // A sum that is below one addend has wrapped, and so is below the other too.
  const wrapTest = (known.predicate === "ult" || known.predicate === "uge") && known.left === asked.left;
  if (wrapTest && anySum(known.left, { x: known.right, y: asked.right }))
    return decideByOutcomes(outcomes[known.predicate], asked.predicate);
  return decideByRanges(known, asked, query) ?? decideByDifference(known, asked, query);
}

function decideByRelation(known: Relation, asked: Relation, query: Query): boolean | undefined {
  if (known.left.type !== asked.left.type) return undefined;
  for (const given of [known, mirrored(known)]) {
    for (const wanted of [asked, mirrored(asked)]) {
      const verdict =
        isConstant(given.left) && !isConstant(given.right) ? undefined : decideOriented(given, wanted, query);
      if (verdict !== undefined) return verdict;
    }
  }
  return followsByOrder(known, asked) ? true : undefined;
}

/** Asks of a condition and then of its parts, until one gives an answer. */
function askParts(
  known: Condition,
  query: Query,
  ask: (part: Condition) => boolean | undefined,
): boolean | undefined {
  const direct = ask(known);
  if (direct !== undefined || query.depth >= depthLimit) return direct;
  const { value, holds } = known;
  const inverted = negation(value);
  if (inverted) return askParts({ value: inverted.x, holds: !holds }, deeper(query), ask);
  const pair = (holds ? conjunction : disjunction)(value);
  return (
    pair &&
    (askParts({ value: pair.x, holds }, deeper(query), ask) ??
      askParts({ value: pair.y, holds }, deeper(query), ask))
  );
}

/** The result of a comparison, given a condition. */
export function impliedRelation(known: Condition, asked: Relation, query: Query): boolean | undefined {
  return askParts(known, query, (part) => {
    const relation = testedRelation(part);
    return relation && decideByRelation(relation, asked, query);
  });
}

/** The value of an `i1`, or of each lane of a vector of them, given a condition. */
export function impliedValue(known: Condition, asked: Value, query: Query): boolean | undefined {
  if (known.value.type !== asked.type) return undefined;
  const direct = askParts(known, query, (part) =>
    part.value === asked ? part.holds : impliedFloatComparison(part, asked),
  );
  if (direct !== undefined || query.depth >= depthLimit) return direct;
  const relation = testedRelation({ value: asked, holds: true });
  if (relation) return impliedRelation(known, relation, query);

  const implied = (part: Value): boolean | undefined => impliedValue(known, part, deeper(query));
  const inverted = negation(asked);
  if (inverted) {
    const verdict = implied(inverted.x);
    return verdict === undefined ? undefined : !verdict;
  }
  const alternatives = disjunction(asked);
  const pair = alternatives ?? conjunction(asked);
  const decisive = alternatives !== undefined;
  return pair && (implied(pair.x) === decisive || implied(pair.y) === decisive) ? decisive : undefined;
}

/** The result of a comparison, by the branch that leads to the query's block. */
export function relationOnEntry(
  predicate: IntegerPredicate,
  left: Value,
  right: Value,
  query: Query,
  sameSign = false,
): boolean | undefined {
  const known = entryCondition(query);
  return known && impliedRelation(known, { predicate, left, right, sameSign }, query);
}
