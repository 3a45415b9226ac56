import { knownBitsOf } from "../../../analysis/values/bits-of.ts";
import { highMask, lowMask } from "../../../analysis/values/integers.ts";
import { inEveryLane } from "../../../analysis/values/pattern.ts";
import { signBitsOf } from "../../../analysis/values/sign-bits.ts";
import { isBoolean } from "../../../analysis/values/term.ts";
import { isUndefOrPoison, poison } from "../../../ir/constants.ts";
import { bitLength } from "../../../ir/float.ts";
import { scalarBits } from "../../../ir/types.ts";
import type { Value } from "../../../ir/value.ts";
import { derive, rule, type Rule, type Scope } from "../rule.ts";

function isTooFarInEveryLane(amount: Value): boolean {
  return (
    amount.kind === "aggregate" &&
    amount.operands.every(
      (lane) => isUndefOrPoison(lane) || (lane.kind === "int" && lane.value >= lane.type.bits),
    )
  );
}

/** Whether the least possible shift already moves a bit unlike the sign into its place. */
function changesSign(x: Value, amount: Value, scope: Scope): boolean {
  const known = knownBitsOf(x, scope);
  const passing = highMask(known.bits, Number(knownBitsOf(amount, scope).one) + 1);
  return (known.zero & passing) !== 0n && (known.one & passing) !== 0n;
}

export const shiftRules: readonly Rule[] = [
  rule("shl|lshr|ashr(0, _) -> 0"),
  rule("shl|lshr|ashr(x, 0) -> x"),
  rule("shl|lshr|ashr(x, sext(y)) -> x", ({ y }) => isBoolean(y.type)),
  derive("shl|lshr|ashr(x, y)", "an amount that is too far, or else 0", ({ x, y }, scope, { type }) => {
    const { one, bits, greatest } = knownBitsOf(y, scope);
    if (one >= bits || isTooFarInEveryLane(y)) return poison(type);
    return (greatest & lowMask(bitLength(BigInt(bits - 1)))) === 0n ? x : undefined;
  }),

  rule("shl[nsw](x, y) -> poison", ({ x, y }, scope) => changesSign(x, y, scope)),
  rule("shl(lshr|ashr[exact](x, y), y) -> x"),
  rule("shl[nuw](c, _) -> c", ({ c }) => inEveryLane([c], (lane) => lane.signedValue < 0n)),
  rule("shl[nuw, nsw](_, C) -> 0", ({ C }) => C.value > 0n && C.value === BigInt(C.type.bits - 1)),

  rule("lshr|ashr(x, x) -> 0"),
  rule("lshr|ashr[exact](x, _) -> x", ({ x }, scope) => knownBitsOf(x, scope).one & 1n),
  rule("lshr(shl[nuw](x, y), y) -> x"),
  rule(
    "lshr(or(shl[nuw](x, C), y), C) -> x",
    ({ y, C }, scope) => bitLength(knownBitsOf(y, scope).greatest) <= C.value,
  ),
  rule("ashr(-1, _) -> -1"),
  rule("ashr(shl(-1, y), y) -> -1"),
  rule("ashr(shl[nsw](x, y), y) -> x"),
  rule("ashr(x, _) -> x", ({ x }, scope) => signBitsOf(x, scope) === scalarBits(x.type)),
];
