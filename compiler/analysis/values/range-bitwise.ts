// The ranges of `and`, `or` and `xor`.
import { bitLength } from "../../ir/float.ts";
import { lesser, lowMask } from "./integers.ts";
import { KnownBits } from "./known-bits.ts";
import type { Transfer } from "./range-arithmetic.ts";
import { Range } from "./range.ts";

function byKnownBits(operator: "and" | "or" | "xor", left: Range, right: Range): Range {
  return KnownBits.ofRange(left)[operator](KnownBits.ofRange(right)).toRange(false);
}

function complement({ bits, first, size }: Range): Range {
  return Range.between(bits, -first - size, -first - 1n);
}

/**
 * The least result of `and`. It is that of the least operands, unless one of them can go up to its next multiple of a
 * bit that neither has, which clears all the bits below.
 */
function leastConjunction(left: Range, right: Range): bigint {
  const [[a, mostA], [b, mostB]] = [left.bounds(false), right.bounds(false)];
  const reach = Math.max(bitLength(a ^ mostA), bitLength(b ^ mostB));
  return a & b & ~lowMask(bitLength(~(a | b) & lowMask(reach)));
}

function conjunction(left: Range, right: Range): Range {
  const greatest = lesser(left.bounds(false)[1], right.bounds(false)[1]);
  return byKnownBits("and", left, right).intersect(
    Range.between(left.bits, leastConjunction(left, right), greatest),
  );
}

function disjunction(left: Range, right: Range): Range {
  return complement(conjunction(complement(left), complement(right)));
}

function exclusiveOr(left: Range, right: Range): Range {
  if (right.onlyValue === lowMask(left.bits)) return complement(left);
  if (left.onlyValue === lowMask(left.bits)) return complement(right);
  const range = byKnownBits("xor", left, right);
  const [a, b] = [KnownBits.ofRange(left), KnownBits.ofRange(right)];
  // With no borrows, it is a subtraction.
  if ((a.greatest & ~b.one) === 0n) return range.intersect(right.plus(left.negated()));
  return (b.greatest & ~a.one) === 0n ? range.intersect(left.plus(right.negated())) : range;
}

export const bitwiseTransfers: Readonly<Record<string, Transfer>> = {
  and: conjunction,
  or: disjunction,
  xor: exclusiveOr,
};
