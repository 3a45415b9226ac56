import type { IntegerRange } from "../../ir/attributes.ts";
import { inverseIntegerPredicate, type IntegerPredicate } from "../../ir/opcodes.ts";
import { greater, lesser, limitsOf, lowMask, signBit } from "./integers.ts";
import { isSigned } from "./predicates.ts";

/** Both ends are included. */
export type Interval = readonly [least: bigint, greatest: bigint];

/** A run of consecutive integers of one width, which may wrap from the greatest round to zero. */
export class Range {
  readonly bits: number;
  /** Zero-extended. It is 0 in an empty or full range. */
  readonly first: bigint;
  readonly size: bigint;

  private constructor(bits: number, first: bigint, size: bigint) {
    this.bits = bits;
    this.size = size < 0n ? 0n : size > lowMask(bits) ? lowMask(bits) + 1n : size;
    this.first = this.isEmpty || this.isFull ? 0n : BigInt.asUintN(bits, first);
  }

  /** What the whole numbers from `least` to `greatest` wrap to. */
  static between(bits: number, least: bigint, greatest: bigint): Range {
    return new Range(bits, least, greatest - least + 1n);
  }

  static full(bits: number): Range {
    return Range.between(bits, 0n, lowMask(bits));
  }

  static empty(bits: number): Range {
    return new Range(bits, 0n, 0n);
  }

  static single(bits: number, value: bigint): Range {
    return new Range(bits, value, 1n);
  }

  static fromHalfOpen(bits: number, { lower, upper }: IntegerRange): Range {
    return new Range(bits, lower, BigInt.asUintN(bits, upper - lower));
  }

  /** The smallest range that holds all of these: everything but the widest gap between them. */
  static covering(bits: number, ranges: readonly Range[]): Range {
    const pieces = ranges.flatMap((range) => range.intervals(false)).sort(([a], [b]) => (a < b ? -1 : 1));
    if (pieces.length === 0) return Range.empty(bits);
    const top = pieces.reduce((most, [, greatest]) => greater(most, greatest), 0n);
    let best = Range.between(bits, pieces[0][0], top);
    let reached = pieces[0][1];
    for (const [least, greatest] of pieces) {
      const wrapped = Range.between(bits, least, reached + lowMask(bits) + 1n);
      if (wrapped.size < best.size) best = wrapped;
      reached = greater(reached, greatest);
    }
    return best;
  }

  /** The values that satisfy a predicate with at least one member of `other` on its right. */
  static allowedBy(predicate: IntegerPredicate, other: Range): Range {
    const { bits } = other;
    if (other.isEmpty || predicate === "eq") return other;
    if (predicate === "ne") return other.size === 1n ? other.inverse() : Range.full(bits);
    const [least, greatest] = other.bounds(isSigned(predicate));
    const [floor, ceiling] = limitsOf(bits, isSigned(predicate));
    const gap = predicate[2] === "t" ? 1n : 0n;
    return predicate[1] === "l"
      ? Range.between(bits, floor, greatest - gap)
      : Range.between(bits, least + gap, ceiling);
  }

  get isEmpty(): boolean {
    return this.size === 0n;
  }

  get isFull(): boolean {
    return this.size > lowMask(this.bits);
  }

  get onlyValue(): bigint | undefined {
    return this.size === 1n ? this.first : undefined;
  }

  get isNonNegative(): boolean {
    return this.first + this.size <= signBit(this.bits);
  }

  toHalfOpen(): IntegerRange {
    return {
      lower: BigInt.asIntN(this.bits, this.first),
      upper: BigInt.asIntN(this.bits, this.first + this.size),
    };
  }

  /** The members as whole numbers, in at most two ascending pieces. */
  intervals(signed: boolean): Interval[] {
    const [floor, ceiling] = limitsOf(this.bits, signed);
    if (this.isEmpty || this.isFull) return this.isEmpty ? [] : [[floor, ceiling]];
    const least = signed ? BigInt.asIntN(this.bits, this.first) : this.first;
    const excess = least + this.size - 1n - ceiling;
    return excess > 0n
      ? [
          [floor, floor + excess - 1n],
          [least, ceiling],
        ]
      : [[least, ceiling + excess]];
  }

  /** The least and greatest members. An empty range has the bounds of a full one. */
  bounds(signed: boolean): Interval {
    const pieces = this.intervals(signed);
    return pieces.length === 1 ? pieces[0] : limitsOf(this.bits, signed);
  }

  has(value: bigint): boolean {
    return BigInt.asUintN(this.bits, value - this.first) < this.size;
  }

  contains(other: Range): boolean {
    return (
      this.isFull ||
      other.isEmpty ||
      BigInt.asUintN(this.bits, other.first - this.first) + other.size <= this.size
    );
  }

  equals(other: Range): boolean {
    return this.first === other.first && this.size === other.size;
  }

  inverse(): Range {
    return new Range(this.bits, this.first + this.size, lowMask(this.bits) + 1n - this.size);
  }

  plus(other: Range): Range {
    return new Range(this.bits, this.first + other.first, this.size + other.size - 1n);
  }

  negated(): Range {
    return new Range(this.bits, 1n - this.first - this.size, this.size);
  }

  shiftedBy(offset: bigint): Range {
    return new Range(this.bits, this.first + offset, this.size);
  }

  union(other: Range): Range {
    if (this.contains(other)) return this;
    return other.contains(this) ? other : Range.covering(this.bits, [this, other]);
  }

  /** Where the common part is in two pieces, the result is the smaller of the operands. */
  intersect(other: Range): Range {
    if (this.contains(other)) return other;
    if (other.contains(this)) return this;
    const pieces = this.intervals(false).flatMap(([a, b]) =>
      other.intervals(false).map(([c, d]) => Range.between(this.bits, greater(a, c), lesser(b, d))),
    );
    const common = Range.covering(this.bits, pieces);
    return common.size === other.size ? other : common;
  }

  /** What a predicate gives for every member of this range with every member of another. */
  compare(predicate: IntegerPredicate, other: Range): boolean | undefined {
    const never = (tested: IntegerPredicate): boolean =>
      Range.allowedBy(tested, other).inverse().contains(this);
    return never(inverseIntegerPredicate(predicate)) ? true : never(predicate) ? false : undefined;
  }
}
