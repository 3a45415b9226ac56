import { knownBitsOf } from "../../../analysis/values/bits-of.ts";
import { isPowerOfTwo, lowMask } from "../../../analysis/values/integers.ts";
import { inEveryLane, type Captures } from "../../../analysis/values/pattern.ts";
import { isPowerOfTwoValue } from "../../../analysis/values/power-of-two.ts";
import { scalarBits } from "../../../ir/types.ts";
import { derive, rule, type Rule } from "../rule.ts";

const areComplements = ({ c, d }: Captures): boolean =>
  inEveryLane([c, d], (a, b) => (a.value ^ b.value) === lowMask(a.type.bits));
const covers = (mask: bigint, bits: bigint): boolean => (bits & ~mask) === 0n;

const andRules = [
  rule("and(x, x) -> x"),
  rule("and(_, 0) -> 0"),
  rule("and(x, -1) -> x"),
  rule("and(x, not(x)) -> 0"),
  rule("and(or(x, _), x) -> x"),
  rule("and(or(x, not(y)), or(x, y)) -> x"),
  rule("and(neg(x), x) -> x", ({ x }, scope) => isPowerOfTwoValue(x, true, scope)),
  rule("and(add(x, -1), x) -> 0", ({ x }, scope) => isPowerOfTwoValue(x, true, scope)),
  rule(
    "and(shl(x, C), add(shl(x, D), -1)) -> 0",
    ({ x, C, D }, scope) => C.value >= D.value && isPowerOfTwoValue(x, true, scope),
  ),
  rule(
    "and(add(x, -1), C) -> 0",
    ({ x, C }, scope) =>
      isPowerOfTwo(C.value) &&
      isPowerOfTwoValue(x, false, scope) &&
      knownBitsOf(x, scope).greatest < 2n * C.value,
  ),
  rule("and(add(x, c), sub(d, x)) -> 0", areComplements),
  rule(
    "and(r@shl(_, C), D) -> r",
    ({ C, D }) => C.value < C.type.bits && covers(D.value, lowMask(C.type.bits) ^ lowMask(Number(C.value))),
  ),
  rule(
    "and(r@lshr(_, C), D) -> r",
    ({ C, D }) => C.value < C.type.bits && covers(D.value, lowMask(C.type.bits) >> C.value),
  ),
  derive(
    "and(or(high@shl[nuw](x, C), low), D)",
    "the part that the mask keeps",
    ({ high, x, low, C, D }, scope) => {
      if (C.value >= C.type.bits) return undefined;
      const [highBits, lowBits] = [
        knownBitsOf(x, scope).greatest << C.value,
        knownBitsOf(low, scope).greatest,
      ];
      if (covers(D.value, lowBits) && (D.value & highBits) === 0n) return low;
      return covers(D.value, highBits & lowMask(C.type.bits)) && (D.value & lowBits) === 0n
        ? high
        : undefined;
    },
  ),
  rule("and(xor(z@or(x, y), x), xor(z, y)) -> 0"),
  rule("and(xor(x, c), xor(x, d)) -> 0", areComplements),
];

const orRules = [
  rule("or(x, x) -> x"),
  rule("or(x, 0) -> x"),
  rule("or(_, -1) -> -1"),
  rule("or(x, not(x)) -> -1"),
  rule("or(x, not(and(x, _))) -> -1"),
  rule("or(x, and(x, _)) -> x"),
  rule("or(xor(x, y), r@or(x, y)) -> r"),
  rule("or(not(xor(x, y)), or(x, y)) -> -1"),
  rule("or(and(x, not(y)), r@xor(x, y)) -> r"),
  rule("or(r@xor(not(x), y), and(x, y)) -> r"),
  rule("or(or(not(x), y), xor(x, y)) -> -1"),
  rule("or(and(r@xor(x, allones), y), not(or(x, y))) -> r"),
  rule("or(both(r@xor(x, allones), y), not(either(x, y))) -> r"),
  rule("or(r@xor(xor(x, y), allones), and(x, y)) -> r"),
  rule("or(r@xor(and(x, y), allones), xor(x, y)) -> r"),
  rule("or(add(x, c), sub(d, x)) -> -1", areComplements),
  rule("or(shl(-1, x), lshr(-1, sub(C, x))) -> -1", ({ x, C }) => C.value <= scalarBits(x.type)),
  rule("or(shl(-1, sub(C, x)), lshr(-1, x)) -> -1", ({ x, C }) => C.value <= scalarBits(x.type)),
  rule("or(r@fshl(x, _, y), shl(x, y)) -> r"),
  rule("or(r@fshr(_, x, y), lshr(x, y)) -> r"),
  rule("or(and(r@add(x, y), c), and(x, d@D)) -> r", (captures, scope) => {
    const { y, D } = captures;
    return (
      areComplements(captures) && isPowerOfTwo(D.value + 1n) && covers(knownBitsOf(y, scope).zero, D.value)
    );
  }),
  rule("or(xor(x, c), xor(x, d)) -> -1", areComplements),
];

const xorRules = [
  rule("xor(x, 0) -> x"),
  rule("xor(x, x) -> 0"),
  rule("xor(x, not(x)) -> -1"),
  rule("xor(and(not(x), y), or(x, y)) -> x"),
  rule("xor(or(r@not(x), y), and(x, y)) -> r"),
  rule("xor(add(x, c), sub(d, x)) -> -1", areComplements),
  rule("xor(sub[nuw](C, x), C) -> x", ({ C }) => isPowerOfTwo(C.value + 1n)),
];

export const bitwiseRules: readonly Rule[] = [...andRules, ...orRules, ...xorRules];
