// Dividing by zero is undefined behaviour, so a divisor can be taken not to be zero.
import { knownBitsOf } from "../../../analysis/values/bits-of.ts";
import { isPowerOfTwo, magnitude, signBit, trailingZeros } from "../../../analysis/values/integers.ts";
import { inEveryLane } from "../../../analysis/values/pattern.ts";
import { areOpposite } from "../../../analysis/values/select-idioms.ts";
import { isBoolean } from "../../../analysis/values/term.ts";
import { asConstantInt, constantInt, nullValue, poison } from "../../../ir/constants.ts";
import type { Value } from "../../../ir/value.ts";
import { proves } from "../imagine.ts";
import { derive, rule, type Rule, type Scope } from "../rule.ts";

function isSmallerUnsigned(x: Value, y: Value, scope: Scope): boolean {
  const divisor = asConstantInt(y);
  return (
    (divisor !== undefined && knownBitsOf(x, scope).greatest < divisor.value) || proves(scope, "ult", x, y)
  );
}

/** Whether the dividend is nearer to zero than the divisor, one of them being a constant. */
function isSmallerSigned(x: Value, y: Value, scope: Scope): boolean {
  const [dividend, divisor] = [asConstantInt(x), asConstantInt(y)];
  const constant = divisor ?? dividend;
  if (!constant) return false;
  if (constant.value === signBit(constant.type.bits))
    return divisor !== undefined && proves(scope, "ne", x, y);
  const [above, below] = [1n, -1n].map((sign) => constantInt(x.type, sign * magnitude(constant.signedValue)));
  return divisor
    ? proves(scope, "sgt", x, below) && proves(scope, "slt", x, above)
    : proves(scope, "slt", y, below) || proves(scope, "sgt", y, above);
}

export const divisionRules: readonly Rule[] = [
  rule("udiv|sdiv|urem|srem(_, 0) -> poison"),
  rule("udiv|sdiv|urem|srem(0, _) -> 0"),
  rule("udiv|sdiv(x, x) -> 1"),
  rule("urem|srem(x, x) -> 0"),
  derive("udiv|sdiv|urem|srem(x, y)", "a divisor of at most 1", ({ x, y }, scope, { operator, type }) => {
    const { greatest } = knownBitsOf(y, scope);
    if (greatest > 1n) return undefined;
    if (greatest === 0n) return poison(type);
    return operator.endsWith("div") ? x : nullValue(type);
  }),

  rule("udiv(mul[nuw](x, y), y) -> x"),
  rule("sdiv(mul[nsw](x, y), y) -> x"),
  rule("udiv(mul(x@udiv(_, y), y), y) -> x"),
  rule("sdiv(mul(x@sdiv(_, y), y), y) -> x"),
  rule("udiv[exact](mul[nsw](x, C), C) -> x", ({ C }) => !isPowerOfTwo(C.value)),
  rule("sdiv[exact](mul[nuw](x, C), C) -> x", ({ C }) => !isPowerOfTwo(C.value)),
  rule(
    "udiv|sdiv[exact](x, C) -> poison",
    ({ x, C }, scope) => knownBitsOf(x, scope).mostTrailingZeros < trailingZeros(C.value, C.type.bits),
  ),
  rule("sdiv(x, sub[nsw](0, x)) -> -1"),
  rule("sdiv(sub[nsw](0, x), x) -> -1"),
  rule("sdiv(sub[nsw](x, y), sub[nsw](y, x)) -> -1"),
  rule("sdiv(srem(_, y), y) -> 0"),

  rule("urem(mul|shl[nuw](y, _), y) -> 0"),
  rule("srem(mul|shl[nsw](y, _), y) -> 0"),
  rule("urem(mul(udiv(_, y), y), y) -> 0"),
  rule("srem(mul(sdiv(_, y), y), y) -> 0"),
  rule(
    "urem(mul[nuw](_, c), D) -> 0",
    ({ c, D }) => D.value !== 0n && inEveryLane([c], (factor) => factor.value % D.value === 0n),
  ),
  rule(
    "srem(mul[nsw](_, c), D) -> 0",
    ({ c, D }) => D.value !== 0n && inEveryLane([c], (factor) => factor.signedValue % D.signedValue === 0n),
  ),
  rule("srem(_, sext(x)) -> 0", ({ x }) => isBoolean(x.type)),
  rule("srem(x, y) -> 0", ({ x, y }) => areOpposite(x, y)),
  rule("srem(r@srem(_, y), y) -> r"),

  rule("udiv(x, y) -> 0", ({ x, y }, scope) => isSmallerUnsigned(x, y, scope)),
  rule("urem(x, y) -> x", ({ x, y }, scope) => isSmallerUnsigned(x, y, scope)),
  rule("sdiv(x, y) -> 0", ({ x, y }, scope) => isSmallerSigned(x, y, scope)),
  rule("srem(x, y) -> x", ({ x, y }, scope) => isSmallerSigned(x, y, scope)),
];
