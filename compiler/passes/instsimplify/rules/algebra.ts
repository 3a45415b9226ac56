// Regroups an expression, and succeeds if every new part of it simplifies.
import type { Captures } from "../../../analysis/values/pattern.ts";
import { isCommutative, type Term } from "../../../analysis/values/term.ts";
import type { Value } from "../../../ir/value.ts";
import { combine, keepingUndef } from "../imagine.ts";
import { derive, type Rule, type Scope } from "../rule.ts";

function reassociate({ inner, x, y, z }: Captures, scope: Scope, { operator }: Term): Value | undefined {
  const rest = combine(scope, operator, y, z);
  return rest === y ? inner : combine(scope, operator, x, rest);
}

function distribute({ inner, z }: Captures, scope: Scope, { operator }: Term): Value | undefined {
  if (!("left" in inner)) return undefined;
  const left = combine(keepingUndef(scope), operator, inner.left, z);
  const right = left && combine(keepingUndef(scope), operator, inner.right, z);
  const isUnchanged =
    (left === inner.left && right === inner.right) ||
    (isCommutative(inner.kind) && left === inner.right && right === inner.left);
  return isUnchanged ? inner : combine(scope, inner.kind, left, right);
}

export const algebraRules: readonly Rule[] = [
  ...["add", "mul", "and", "or", "xor"].map((operator) =>
    derive(`${operator}(inner@${operator}(x, y), z)`, "x with (y with z)", reassociate),
  ),
  derive("mul(inner@add(), z)", "each addend times z", distribute),
  derive("and(inner@or|xor(), z)", "each operand and z", distribute),
  derive("or(inner@and(), z)", "each operand or z", distribute),
];
