// The known bits of an operation's result, from those of its operands.
import { Flag } from "../../ir/opcodes.ts";
import {
  countOnes,
  funnelAmount,
  funnelLeft,
  highMask,
  isPowerOfTwo,
  leadingZeros,
  lowMask,
  reverseGroups,
  trailingOnes,
} from "./integers.ts";
import { KnownBits } from "./known-bits.ts";
import { Range } from "./range.ts";
import { hasRangeRule, rangeOfOperation } from "./range-arithmetic.ts";

type Transfer = (operands: readonly KnownBits[], flags: number, bits: number) => KnownBits;

/** The high bits that follow from the least and greatest results. */
function byRange(operator: string, signed: boolean): Transfer {
  return (operands, flags, bits) =>
    KnownBits.ofRange(
      rangeOfOperation(
        operator,
        operands.map((known) => known.toRange(signed)),
        flags,
        bits,
      ),
    );
}

/** Adds what `nuw` and `nsw` promise. */
function unwrapped(operator: string, transfer: Transfer): Transfer {
  return (operands, flags, bits) => {
    let known = transfer(operands, flags, bits);
    if (operands.every((operand) => operand.isUnknown)) return known;
    if (flags & Flag.nuw) known = known.both(byRange(operator, false)(operands, Flag.nuw, bits));
    return flags & Flag.nsw ? known.both(byRange(operator, true)(operands, Flag.nsw, bits)) : known;
  };
}

function product([left, right]: readonly KnownBits[]): KnownBits {
  const { bits } = left;
  const knownAboveZeros = (known: KnownBits): number =>
    trailingOnes(known.zero | known.one) - known.trailingZeros;
  const low = lowMask(
    Math.min(
      bits,
      left.trailingZeros + right.trailingZeros + Math.min(knownAboveZeros(left), knownAboveZeros(right)),
    ),
  );
  const least = left.one * right.one;
  return new KnownBits(bits, ~least & low, least & low).both(
    KnownBits.atMost(bits, left.greatest * right.greatest),
  );
}

/** Shifts wider than this are not tried one amount at a time. */
const amountLimit = 256;

function isPoisonShift(operator: string, value: KnownBits, amount: number, flags: number): boolean {
  if (operator !== "shl") return (flags & Flag.exact) !== 0 && amount > value.mostTrailingZeros;
  return (flags & Flag.nuw) !== 0 && amount > leadingZeros(value.one, value.bits);
}

function shiftedBy(operator: string, value: KnownBits, amount: number, flags: number): KnownBits {
  const shifted = value.shifted(operator, amount);
  if (operator !== "shl" || !(flags & Flag.nsw)) return shifted;
  // Every bit that passes through the sign's place equals the sign.
  const passing = highMask(value.bits, amount + 1);
  if (value.zero & passing || (flags & Flag.nuw && amount > 0)) return shifted.withSign(false);
  return value.one & passing ? shifted.withSign(true) : shifted;
}

function shift(operator: string): Transfer {
  return ([value, amounts], flags, bits) => {
    const most = Math.min(bits - 1, Number(amounts.greatest));
    let known = new KnownBits(bits, -1n, -1n);
    if (most - Number(amounts.one) > amountLimit) return new KnownBits(bits);
    for (let amount = Number(amounts.one); amount <= most && !known.isUnknown; amount++) {
      const isPossible = (BigInt(amount) & amounts.zero) === 0n && (~BigInt(amount) & amounts.one) === 0n;
      if (isPossible && !isPoisonShift(operator, value, amount, flags))
        known = known.either(shiftedBy(operator, value, amount, flags));
    }
    return known.hasConflict ? KnownBits.constant(bits, 0n) : known;
  };
}

function quotient(operator: string, signed: boolean): Transfer {
  return (operands, flags, bits) => {
    const [dividend, divisor] = operands;
    const high = byRange(operator, signed)(operands, 0, bits);
    if (!(flags & Flag.exact)) return high;
    return high.both(
      new KnownBits(bits, lowMask(dividend.trailingZeros - divisor.mostTrailingZeros), dividend.one & 1n),
    );
  };
}

function remainder(operator: string, signed: boolean): Transfer {
  return (operands, flags, bits) => {
    const [dividend, divisor] = operands;
    const kept = lowMask(divisor.trailingZeros);
    const known = dividend
      .moved((mask) => mask & kept)
      .both(byRange(operator, signed)(operands, flags, bits));
    if (!signed || !isPowerOfTwo(divisor.onlyValue ?? 0n)) return known;
    if ((dividend.zero & kept) === kept) return KnownBits.constant(bits, 0n);
    return dividend.isNegative && dividend.one & kept ? known.both(new KnownBits(bits, 0n, ~kept)) : known;
  };
}

function extreme(operator: string, signed: boolean): Transfer {
  return (operands, flags, bits) =>
    operands[0].either(operands[1]).both(byRange(operator, signed)(operands, flags, bits));
}

function funnel(operator: string): Transfer {
  return ([high, low, count], _, bits) => {
    if (count.onlyValue === undefined) return new KnownBits(bits);
    const amount = funnelAmount(operator, count.onlyValue, bits);
    return new KnownBits(
      bits,
      funnelLeft(high.zero, low.zero, amount, bits),
      funnelLeft(high.one, low.one, amount, bits),
    );
  };
}

function countUpTo(bits: number, most: number, zeroIsPoison: KnownBits): KnownBits {
  return KnownBits.atMost(bits, BigInt(Math.min(most, bits - Number(zeroIsPoison.one))));
}

const transfers: Readonly<Record<string, Transfer | undefined>> = {
  and: ([left, right]) => left.and(right),
  or: ([left, right]) => left.or(right),
  xor: ([left, right]) => left.xor(right),
  add: unwrapped("add", ([left, right]) => left.plus(right)),
  sub: unwrapped("sub", ([left, right]) => left.minus(right)),
  mul: unwrapped("mul", product),
  udiv: quotient("udiv", false),
  sdiv: quotient("sdiv", true),
  urem: remainder("urem", false),
  srem: remainder("srem", true),
  shl: shift("shl"),
  lshr: shift("lshr"),
  ashr: shift("ashr"),
  trunc: ([value], _, bits) => value.resized(bits),
  zext: ([value], flags, bits) => (flags & Flag.nneg ? value.withSign(false) : value).resized(bits),
  sext: ([value], _, bits) => value.resized(bits, true),
  ptrtoint: ([value], _, bits) => value.resized(bits),
  inttoptr: ([value], _, bits) => value.resized(bits),
  "llvm.ptrmask": ([pointer, mask], _, bits) => pointer.and(new KnownBits(bits, mask.zero, mask.one)),
  "llvm.bswap": ([value], _, bits) => value.moved((mask) => reverseGroups(mask, bits, 8)),
  "llvm.bitreverse": ([value], _, bits) => value.moved((mask) => reverseGroups(mask, bits, 1)),
  "llvm.fshl": funnel("llvm.fshl"),
  "llvm.fshr": funnel("llvm.fshr"),
  "llvm.umin": extreme("llvm.umin", false),
  "llvm.umax": extreme("llvm.umax", false),
  "llvm.smin": extreme("llvm.smin", true),
  "llvm.smax": extreme("llvm.smax", true),
  "llvm.ctlz": ([value, zeroIsPoison], _, bits) =>
    countUpTo(bits, leadingZeros(value.one, bits), zeroIsPoison),
  "llvm.cttz": ([value, zeroIsPoison], _, bits) => countUpTo(bits, value.mostTrailingZeros, zeroIsPoison),
  "llvm.ctpop": ([value], _, bits) =>
    KnownBits.ofRange(Range.between(bits, 0n, BigInt(countOnes(value.greatest)))),
  "llvm.abs": (operands, flags, bits) => {
    const [value] = operands;
    const opposite = KnownBits.constant(bits, 0n).minus(value);
    const low = value.isNonNegative ? value : value.isNegative ? opposite : value.either(opposite);
    const known = low.both(byRange("llvm.abs", true)(operands, flags, bits));
    return value.one & lowMask(bits - 1) ? known.withSign(false) : known;
  },
};

export function hasKnownBitsRule(operator: string): boolean {
  return operator in transfers || hasRangeRule(operator);
}

/** The known bits of a result that has `bits` bits. */
export function knownBitsOfOperation(
  operator: string,
  operands: readonly KnownBits[],
  flags: number,
  bits: number,
): KnownBits {
  return (transfers[operator] ?? byRange(operator, operator.startsWith("llvm.s")))(operands, flags, bits);
}
