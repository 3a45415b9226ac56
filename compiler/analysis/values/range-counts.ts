// The ranges of the intrinsics that count bits.
import { bitLength } from "../../ir/float.ts";
import { countOnes, greater, leadingZeros, lowMask, trailingZeros } from "./integers.ts";
import { Range, type Interval } from "./range.ts";
import type { Transfer } from "./range-arithmetic.ts";

/** For a count of bits, whose second operand says whether zero gives poison. */
function counting(count: (interval: Interval, bits: number) => [number, number]): Transfer {
  return (value, zeroIsPoison, _, bits) => {
    const floor = zeroIsPoison !== value && zeroIsPoison.onlyValue === 1n ? 1n : 0n;
    const pieces = value.intervals(false).filter(([, greatest]) => greatest >= floor);
    const counts = pieces.map(([least, greatest]) => count([greater(least, floor), greatest], bits));
    return Range.covering(
      bits,
      counts.map(([fewest, most]) => Range.between(bits, BigInt(fewest), BigInt(most))),
    );
  };
}

function populations([least, greatest]: Interval): [number, number] {
  const free = bitLength(least ^ greatest);
  const fixed = countOnes(least >> BigInt(free));
  return [
    fixed + Number((least & lowMask(free)) !== 0n),
    fixed + free - Number((~greatest & lowMask(free)) !== 0n),
  ];
}

function trailingCounts([least, greatest]: Interval, bits: number): [number, number] {
  const own = trailingZeros(least, bits);
  return least === greatest ? [own, own] : [0, Math.max(own, bitLength(least ^ greatest) - 1)];
}

export const countTransfers: Readonly<Record<string, Transfer>> = {
  "llvm.ctlz": counting(([least, greatest], bits) => [
    leadingZeros(greatest, bits),
    leadingZeros(least, bits),
  ]),
  "llvm.cttz": counting(trailingCounts),
  "llvm.ctpop": counting(populations),
};
