// The range of an operation's result, from those of its operands. Results that would be poison are left out.
import { Flag } from "../../ir/opcodes.ts";
import {
  clamp,
  fits,
  greater,
  lesser,
  limitsOf,
  lowMask,
  magnitude,
  signBit,
  trailingZeros,
} from "./integers.ts";
import { bitwiseTransfers } from "./range-bitwise.ts";
import { Range, type Interval } from "./range.ts";
import { countTransfers } from "./range-counts.ts";

type Arithmetic = (a: bigint, b: bigint) => bigint;
export type Transfer = (left: Range, right: Range, flags: number, bits: number) => Range;

export const exactOperations: Readonly<Record<string, Arithmetic>> = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
};

/** The extremes of an operation that only rises or only falls with each operand. */
function corners([a, b]: Interval, [c, d]: Interval, operate: Arithmetic): Interval {
  const results = [operate(a, c), operate(a, d), operate(b, c), operate(b, d)];
  return [results.reduce(lesser), results.reduce(greater)];
}

/** The extremes of `add`, `sub` or `mul` before the result wraps. */
function exactBounds(operator: string, left: Range, right: Range, signed: boolean): Interval {
  return corners(left.bounds(signed), right.bounds(signed), exactOperations[operator]);
}

export function neverOverflows(operator: string, left: Range, right: Range, signed: boolean): boolean {
  return exactBounds(operator, left, right, signed).every((bound) => fits(bound, left.bits, signed));
}

/** The part of an interval that a width can hold. */
function representable(bits: number, [least, greatest]: Interval, signed: boolean): Range {
  const [floor, ceiling] = limitsOf(bits, signed);
  return Range.between(bits, greater(least, floor), lesser(greatest, ceiling));
}

function withoutWrapping(wrapped: Range, flags: number, exact: (signed: boolean) => Interval): Range {
  let range = wrapped;
  if (flags & Flag.nsw) range = range.intersect(representable(range.bits, exact(true), true));
  return flags & Flag.nuw ? range.intersect(representable(range.bits, exact(false), false)) : range;
}

function wrapping(operator: string, wrapped: (left: Range, right: Range) => Range): Transfer {
  return (left, right, flags) =>
    withoutWrapping(wrapped(left, right), flags, (signed) => exactBounds(operator, left, right, signed));
}

function product(left: Range, right: Range): Range {
  for (const [factor, other] of [
    [left, right],
    [right, left],
  ]) {
    if (factor.onlyValue === 1n) return other;
    if (factor.onlyValue === lowMask(left.bits)) return other.negated();
  }
  const [unsigned, signed] = [false, true].map((sign) =>
    Range.between(left.bits, ...exactBounds("mul", left, right, sign)),
  );
  return unsigned.size < signed.size ? unsigned : signed;
}

/** A negative number times 2 or more wraps as an unsigned one, so with both flags the product is not negative. */
function withSignOfProduct(range: Range, factors: readonly Range[], flags: number): Range {
  const isNonNegative =
    flags & Flag.nuw && flags & Flag.nsw && factors.some((factor) => factor.bounds(true)[0] > 1n);
  return isNonNegative ? range.intersect(Range.between(range.bits, 0n, lowMask(range.bits - 1))) : range;
}

/** The negative members and the positive ones, each as one interval. */
function nonZeroParts(range: Range): Interval[] {
  const halves = [
    Range.between(range.bits, -signBit(range.bits), -1n),
    Range.between(range.bits, 1n, lowMask(range.bits - 1)),
  ];
  return halves
    .map((half) => range.intersect(half))
    .filter((part) => !part.isEmpty)
    .map((part) => part.bounds(true));
}

function signedQuotient(left: Range, right: Range): Range {
  const dividends: Interval[] = left.has(0n) ? [...nonZeroParts(left), [0n, 0n]] : nonZeroParts(left);
  // The least value cannot be divided by -1.
  const divisors = nonZeroParts(right).map(([a, b]): Interval =>
    b === -1n && a < b && left.onlyValue === signBit(left.bits) ? [a, -2n] : [a, b],
  );
  const pieces = divisors.flatMap((divisor) =>
    dividends.map((dividend) => corners(dividend, divisor, (a, b) => a / b)),
  );
  if (pieces.length === 0) return Range.empty(left.bits);
  return representable(left.bits, [pieces.flat().reduce(lesser), pieces.flat().reduce(greater)], true);
}

function absolute(range: Range, minimumIsPoison: boolean): Range {
  const ceiling = signBit(range.bits) - BigInt(minimumIsPoison);
  const pieces = range
    .intervals(true)
    .map(([a, b]) =>
      Range.between(
        range.bits,
        a > 0n ? a : greater(-b, 0n),
        lesser(greater(magnitude(a), magnitude(b)), ceiling),
      ),
    );
  return Range.covering(range.bits, pieces);
}

function remainder(signed: boolean): Transfer {
  return (left, right, _, bits) => {
    const [smallest, largest] = (signed ? absolute(right, false) : right).bounds(false);
    const [least, greatest] = left.bounds(signed);
    if (largest === 0n) return Range.empty(bits);
    if (left.size === 1n && right.size === 1n) return Range.single(bits, least % largest);
    if (-least < smallest && greatest < smallest) return left;
    return Range.between(
      bits,
      greater(lesser(least, 0n), 1n - largest),
      lesser(greater(greatest, 0n), largest - 1n),
    );
  };
}

/** Leaves out the amounts that make a shift poison. Where they all do, it shifts every bit out. */
function shift(transfer: (value: Range, amounts: Interval, flags: number) => Range): Transfer {
  return (left, right, flags, bits) => {
    const width = BigInt(bits);
    const valid = right.intersect(Range.between(bits, 0n, width - 1n));
    const [least, greatest] = valid.bounds(false);
    return transfer(left, valid.isEmpty ? [width, width] : [least, lesser(greatest, width - 1n)], flags);
  };
}

function shiftedLeft(value: Range, [fewest, most]: Interval, flags: number): Range {
  const { bits } = value;
  if (fewest >= bits) return Range.full(bits);
  const exact = (signed: boolean): Interval =>
    corners(value.bounds(signed), [fewest, most], (a, b) => a << b);
  const multiples = Range.between(bits, 0n, lowMask(bits) ^ lowMask(Number(fewest)));
  // As in LLVM, members of both signs are read as unsigned.
  const isNegative = value.bounds(true)[1] < 0n;
  const wrapped = Range.between(bits, ...exact(false)).intersect(Range.between(bits, ...exact(isNegative)));
  const range = withoutWrapping(wrapped.isFull ? multiples : wrapped, flags, exact);
  if (value.onlyValue === undefined || bits > 128 || !flags) return range;

  const results: Range[] = [];
  for (let amount = fewest; amount <= most; amount++) {
    const result = Range.single(bits, value.first << amount);
    results.push(
      withoutWrapping(result, flags, (signed) =>
        corners(value.bounds(signed), [amount, amount], (a, b) => a << b),
      ),
    );
  }
  const possible = results.filter((result) => !result.isEmpty);
  const signed = (flags & Flag.nsw) !== 0;
  const ends = possible.map((result) => result.bounds(signed)[0]);
  return ends.length === 0 ? range : Range.between(bits, ends.reduce(lesser), ends.reduce(greater));
}

function shiftedRight(signed: boolean): Transfer {
  return shift((value, [fewest, most], flags) => {
    const exactLimit =
      flags & Flag.exact && value.size === 1n ? BigInt(trailingZeros(value.first, value.bits)) : most;
    return Range.between(
      value.bits,
      ...corners(value.bounds(signed), [fewest, greater(fewest, lesser(most, exactLimit))], (a, b) => a >> b),
    );
  });
}

function extreme(signed: boolean, choose: Arithmetic): Transfer {
  return (left, right, _, bits) =>
    Range.between(bits, ...corners(left.bounds(signed), right.bounds(signed), choose)).intersect(
      left.union(right),
    );
}

function saturating(operator: string, signed: boolean): Transfer {
  return (left, right, _, bits) => {
    const [least, greatest] = exactBounds(operator, left, right, signed);
    return Range.between(bits, clamp(least, bits, signed), clamp(greatest, bits, signed));
  };
}

const threeWay: Transfer = (_left, _right, _flags, bits) => Range.between(bits, -1n, 1n);

const transfers: Readonly<Record<string, Transfer | undefined>> = {
  add: wrapping("add", (left, right) => left.plus(right)),
  sub: wrapping("sub", (left, right) => left.plus(right.negated())),
  mul: (left, right, flags, bits) =>
    withSignOfProduct(wrapping("mul", product)(left, right, flags, bits), [left, right], flags),
  udiv(left, right, _, bits) {
    const divisors = right.intervals(false).filter(([, greatest]) => greatest > 0n);
    if (divisors.length === 0) return Range.empty(bits);
    return Range.between(
      bits,
      ...corners(left.bounds(false), [greater(divisors[0][0], 1n), right.bounds(false)[1]], (a, b) => a / b),
    );
  },
  sdiv: signedQuotient,
  urem: remainder(false),
  srem: remainder(true),
  shl: (left, right, flags, bits) =>
    flags || right.bounds(false)[1] < bits ? shift(shiftedLeft)(left, right, flags, bits) : Range.full(bits),
  lshr: shiftedRight(false),
  ashr: shiftedRight(true),
  ...bitwiseTransfers,
  trunc: (value, _, flags, bits) =>
    withoutWrapping(Range.between(bits, value.first, value.first + value.size - 1n), flags, (signed) =>
      value.bounds(signed),
    ),
  zext: (value, _, __, bits) => Range.between(bits, ...value.bounds(false)),
  sext: (value, _, __, bits) => Range.between(bits, ...value.bounds(true)),
  "llvm.umin": extreme(false, lesser),
  "llvm.umax": extreme(false, greater),
  "llvm.smin": extreme(true, lesser),
  "llvm.smax": extreme(true, greater),
  "llvm.uadd.sat": saturating("add", false),
  "llvm.usub.sat": saturating("sub", false),
  "llvm.sadd.sat": saturating("add", true),
  "llvm.ssub.sat": saturating("sub", true),
  "llvm.abs": (value, minimumIsPoison) => absolute(value, minimumIsPoison.onlyValue === 1n),
  ...countTransfers,
  "llvm.ucmp": threeWay,
  "llvm.scmp": threeWay,
};

export function hasRangeRule(operator: string): boolean {
  return operator in transfers;
}

/** The range of a result that has `bits` bits. */
export function rangeOfOperation(
  operator: string,
  operands: readonly Range[],
  flags: number,
  bits: number,
): Range {
  if (operands.some((operand) => operand.isEmpty)) return Range.empty(bits);
  return transfers[operator]?.(operands[0], operands[1] ?? operands[0], flags, bits) ?? Range.full(bits);
}
