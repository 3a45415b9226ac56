import { bitLength } from "../../ir/float.ts";
import { highMask, leadingOnes, lowMask, signBit, trailingOnes, trailingZeros } from "./integers.ts";
import { Range } from "./range.ts";

/** The bits of a value that are sure to be 0, and those sure to be 1. A bit in both means that it is poison. */
export class KnownBits {
  readonly bits: number;
  readonly zero: bigint;
  readonly one: bigint;

  constructor(bits: number, zero = 0n, one = 0n) {
    this.bits = bits;
    this.zero = zero & lowMask(bits);
    this.one = one & lowMask(bits);
  }

  static constant(bits: number, value: bigint): KnownBits {
    return new KnownBits(bits, ~value, value);
  }

  static atMost(bits: number, greatest: bigint): KnownBits {
    return new KnownBits(bits, ~lowMask(bitLength(greatest)));
  }

  /** The high bits that all the members share. */
  static ofRange(range: Range): KnownBits {
    const [least, greatest] = range.bounds(false);
    const shared = ~lowMask(bitLength(least ^ greatest));
    return new KnownBits(range.bits, ~least & shared, least & shared);
  }

  get isUnknown(): boolean {
    return this.zero === 0n && this.one === 0n;
  }

  get hasConflict(): boolean {
    return (this.zero & this.one) !== 0n;
  }

  get onlyValue(): bigint | undefined {
    return (this.zero ^ this.one) === lowMask(this.bits) ? this.one : undefined;
  }

  /** The bits that may be set. The least value is `one`. */
  get greatest(): bigint {
    return this.zero ^ lowMask(this.bits);
  }

  get isNegative(): boolean {
    return this.one >= signBit(this.bits);
  }

  get isNonNegative(): boolean {
    return this.zero >= signBit(this.bits);
  }

  get leadingZeros(): number {
    return leadingOnes(this.zero, this.bits);
  }

  get trailingZeros(): number {
    return trailingOnes(this.zero);
  }

  get mostTrailingZeros(): number {
    return trailingZeros(this.one, this.bits);
  }

  /** How many of the top bits are sure to be equal. */
  get signBits(): number {
    return Math.max(1, this.leadingZeros, leadingOnes(this.one, this.bits));
  }

  toRange(signed: boolean): Range {
    if (this.hasConflict) return Range.full(this.bits);
    const freeSign = signed && !this.isNegative && !this.isNonNegative ? signBit(this.bits) : 0n;
    return Range.between(this.bits, this.one - freeSign, this.greatest - freeSign);
  }

  /** What is known of a value that is one or the other. */
  either(other: KnownBits): KnownBits {
    return new KnownBits(this.bits, this.zero & other.zero, this.one & other.one);
  }

  /** What is known of a value that both describe. */
  both(other: KnownBits): KnownBits {
    return new KnownBits(this.bits, this.zero | other.zero, this.one | other.one);
  }

  withSign(negative: boolean): KnownBits {
    const sign = signBit(this.bits);
    return negative
      ? new KnownBits(this.bits, this.zero, this.one | sign)
      : new KnownBits(this.bits, this.zero | sign, this.one);
  }

  not(): KnownBits {
    return new KnownBits(this.bits, this.one, this.zero);
  }

  and(other: KnownBits): KnownBits {
    return new KnownBits(this.bits, this.zero | other.zero, this.one & other.one);
  }

  or(other: KnownBits): KnownBits {
    return new KnownBits(this.bits, this.zero & other.zero, this.one | other.one);
  }

  xor({ zero, one }: KnownBits): KnownBits {
    return new KnownBits(
      this.bits,
      (this.zero & zero) | (this.one & one),
      (this.zero & one) | (this.one & zero),
    );
  }

  /** For an operation that only moves bits. */
  moved(move: (mask: bigint) => bigint): KnownBits {
    return new KnownBits(this.bits, move(this.zero), move(this.one));
  }

  /** Truncated or extended. */
  resized(bits: number, signed = false): KnownBits {
    if (signed)
      return new KnownBits(bits, BigInt.asIntN(this.bits, this.zero), BigInt.asIntN(this.bits, this.one));
    return new KnownBits(bits, this.zero | ~lowMask(this.bits), this.one);
  }

  shifted(operator: string, amount: number): KnownBits {
    const { bits, zero, one } = this;
    const by = BigInt(amount);
    if (operator === "shl") return new KnownBits(bits, (zero << by) | lowMask(amount), one << by);
    if (operator === "lshr") return new KnownBits(bits, (zero >> by) | highMask(bits, amount), one >> by);
    return this.moved((mask) => BigInt.asIntN(bits, mask) >> by);
  }

  /** A bit of the sum is known where the operands' are, and the least and greatest sums carry alike. */
  plus(other: KnownBits, carry = 0n): KnownBits {
    const least = this.one + other.one + carry;
    const greatest = this.greatest + other.greatest + carry;
    const unknown = (least ^ greatest) | ~(this.zero | this.one) | ~(other.zero | other.one);
    return new KnownBits(this.bits, ~least & ~unknown, least & ~unknown);
  }

  minus(other: KnownBits): KnownBits {
    return this.plus(other.not(), 1n);
  }
}
