// What a test that has passed says of a value's bits.
import { asConstantInt } from "../../ir/constants.ts";
import type { Value } from "../../ir/value.ts";
import { relationsIn, type Condition, type Relation } from "./conditions.ts";
import { isPowerOfTwo } from "./integers.ts";
import { KnownBits } from "./known-bits.ts";
import { isLiteralValue, pattern } from "./pattern.ts";
import { widthOf, type Query } from "./query.ts";
import { Range } from "./range.ts";
import { operatorOf } from "./term.ts";

const combined = pattern("r@and|or|xor|shl|lshr|ashr(x, C)");
const masked = pattern("and(x, _)");
const widened = pattern("or(x, _)");
const address = pattern("ptrtoint(x)");

/** What `left == constant` says of a value that `left` is made from. */
function bitsFromEquality(value: Value, left: Value, constant: bigint, bits: number): KnownBits | undefined {
  const { r, C } = combined(left, { x: value }) ?? {};
  if (!r || !C)
    return masked(left, { x: value })
      ? new KnownBits(bits, 0n, constant)
      : widened(left, { x: value }) && new KnownBits(bits, ~constant);
  const equal = KnownBits.constant(bits, constant);
  const operator = operatorOf(r);
  if (operator === "xor") return KnownBits.constant(bits, constant ^ C.value);
  if (operator === "and" || operator === "or")
    return equal.moved((mask) => mask & (operator === "and" ? C.value : ~C.value));
  return C.value < bits
    ? equal.moved((mask) => (operator === "shl" ? mask >> C.value : mask << C.value))
    : undefined;
}

function bitsFromRelation(
  value: Value,
  { predicate, left, right }: Relation,
  bits: number,
  query: Query,
): KnownBits | undefined {
  const constant = isLiteralValue(right, "0") ? 0n : asConstantInt(right)?.value;
  if (constant === undefined || widthOf(left.type, query) !== bits) return undefined;
  if (left === value || address(left, { x: value }))
    return KnownBits.ofRange(Range.allowedBy(predicate, Range.single(bits, constant)));
  if (predicate === "eq") return bitsFromEquality(value, left, constant, bits);
  const { r, C } = combined(left, { x: value }) ?? {};
  return predicate === "ne" && constant === 0n && r?.kind === "and" && C && isPowerOfTwo(C.value)
    ? new KnownBits(bits, 0n, C.value)
    : undefined;
}

export function bitsFromConditions(value: Value, conditions: readonly Condition[], query: Query): KnownBits {
  const bits = widthOf(value.type, query);
  let known = new KnownBits(bits);
  for (const condition of conditions) {
    if (
      condition.value === value ||
      (query.depth === 0 && condition.value.kind === "trunc" && condition.value.value === value)
    )
      known = known.both(new KnownBits(bits, BigInt(!condition.holds), BigInt(condition.holds)));
  }
  for (const relation of relationsIn(conditions))
    known = bitsFromRelation(value, relation, bits, query)?.both(known) ?? known;
  return known;
}
