import { knownBitsOf } from "../../../analysis/values/bits-of.ts";
import { relationOnEntry } from "../../../analysis/values/implied.ts";
import { isPowerOfTwo, signBit } from "../../../analysis/values/integers.ts";
import { isBoolean, operation } from "../../../analysis/values/term.ts";
import type { Value } from "../../../ir/value.ts";
import { combine } from "../imagine.ts";
import { derive, rule, type Rule, type Scope } from "../rule.ts";

function isZeroOrLeast(value: Value, scope: Scope): boolean {
  const known = knownBitsOf(value, scope);
  return (known.greatest & ~signBit(known.bits)) === 0n;
}

export const arithmeticRules: readonly Rule[] = [
  rule("add|sub(x, 0) -> x"),
  rule("add(x, neg(x)) -> 0"),
  rule("add(sub(x, y), sub(y, x)) -> 0"),
  rule("add(x, sub(y, x)) -> y"),
  rule("add(x, not(x)) -> -1"),
  rule("add[nsw](xor(x, signbit), signbit) -> x"),
  rule("add[nuw](xor(x, signbit), signbit) -> x"),
  rule("add[nuw](_, -1) -> -1"),

  rule("sub(x, x) -> 0"),
  rule("sub[nuw](0, _) -> 0"),
  rule("sub[nsw](0, x) -> 0", ({ x }, scope) => isZeroOrLeast(x, scope)),
  rule("sub(0, x) -> x", ({ x }, scope) => isZeroOrLeast(x, scope)),
  rule("sub[nuw](C, xor(x, C)) -> x", ({ C }) => isPowerOfTwo(C.value + 1n)),
  derive("sub(add(x, y), z)", "x + (y - z)", ({ x, y, z }, scope) =>
    combine(scope, "add", x, combine(scope, "sub", y, z)),
  ),
  derive("sub(x, add(y, z))", "(x - y) - z", ({ x, y, z }, scope) =>
    combine(scope, "sub", combine(scope, "sub", x, y), z),
  ),
  derive("sub(x, sub(y, z))", "(x - y) + z", ({ x, y, z }, scope) =>
    combine(scope, "add", combine(scope, "sub", x, y), z),
  ),
  derive("sub(trunc(x), trunc(y))", "trunc(x - y)", ({ x, y }, scope, { type }) => {
    const wide = x.type === y.type ? combine(scope, "sub", x, y) : undefined;
    return wide && scope.simplify(operation("trunc", [wide], 0, type));
  }),

  rule("mul(_, 0) -> 0"),
  rule("mul(x, 1) -> x"),
  rule("mul(udiv|sdiv[exact](x, y), y) -> x"),
  rule("mul[nsw]() -> false"),
  derive("add|sub|mul()", "logic, for booleans", (_, scope, { operator, operands: [x, y], type }) =>
    isBoolean(type) ? combine(scope, operator === "mul" ? "and" : "xor", x, y) : undefined,
  ),

  rule("sub|xor|urem|srem(x, y) -> 0", ({ x, y }, scope) => areEqualOnEntry(x, y, scope)),
  rule("udiv|sdiv(x, y) -> 1", ({ x, y }, scope) => areEqualOnEntry(x, y, scope)),
  rule("and|or(y, x) -> x", ({ x, y }, scope) => areEqualOnEntry(x, y, scope)),
];

function areEqualOnEntry(x: Value, y: Value, scope: Scope): boolean {
  return scope.budget >= 3 && relationOnEntry("eq", x, y, scope) === true;
}
