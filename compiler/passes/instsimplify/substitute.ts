// What a value would be if something that it is computed from were replaced.
import { foldTerm } from "../../analysis/folding/fold.ts";
import { inEveryLane, isLiteralValue, literalValue } from "../../analysis/values/pattern.ts";
import { canCreatePoison, impliesPoison } from "../../analysis/values/poison.ts";
import { isBlend } from "../../analysis/values/sources.ts";
import { absorbers, identities, isCommutative, termOf, type Term } from "../../analysis/values/term.ts";
import { isNullValue, isUndefOrPoison, nullValue } from "../../ir/constants.ts";
import { Flag } from "../../ir/opcodes.ts";
import { haveSameShape, scalarType } from "../../ir/types.ts";
import { isConstant, isInstruction, type Value } from "../../ir/value.ts";
import { keepingUndef } from "./imagine.ts";
import type { Scope } from "./rule.ts";

export type Substitution = ReadonlyMap<Value, Value>;

/** Only simplifications whose result is poison exactly when the operation is. */
function simplifyExactly(
  term: Term,
  original: Value,
  substitution: Substitution,
  scope: Scope,
): Value | undefined {
  const { operator, operands, type, flags } = term;
  const [left, right] = operands;
  const [identity, absorber] = [identities[operator], absorbers[operator]];
  if (identity && !operator.startsWith("f")) {
    if (right === literalValue(identity, type)) return left;
    if (isCommutative(operator) && left === literalValue(identity, type)) return right;
  }
  if (left === right && (operator === "and" || (operator === "or" && !(flags & Flag.disjoint)))) return left;
  if (
    left === right &&
    (operator === "sub" || operator === "xor") &&
    [...substitution.values()].includes(left)
  )
    return nullValue(type);
  const absorbing = absorber && operands.find((operand) => isLiteralValue(operand, absorber));
  if (absorbing && [...substitution.keys()].some((replaced) => impliesPoison(original, replaced, scope)))
    return absorbing;
  if (operator === "getelementptr" && operands.length === 2 && isNullValue(right) && left.type === type)
    return left;
  const isSafeAbs =
    operator === "llvm.abs" && inEveryLane([left], (lane) => !isLiteralValue(lane, "signbit"));
  // A library may round its functions differently from us.
  if (operator.startsWith("llvm.") && scalarType(left.type).kind === "float") return undefined;
  return isSafeAbs || !canCreatePoison(term) ? foldTerm(term, scope) : undefined;
}

const mixesLanes = /^(shufflevector|bitcast|call|llvm\.(vector|experimental|masked|vp|x86|matrix)\..*)$/;

/** Where the replaced values are vectors, the equality holds only in some lanes. */
function keepsLanesApart({ operator, type, origin }: Term, substitution: Substitution): boolean {
  if (origin && isBlend(origin)) return true;
  return [...substitution.keys()].every(
    (replaced) =>
      replaced.type.kind !== "vector" || (haveSameShape(replaced.type, type) && !mixesLanes.test(operator)),
  );
}

/** With `exactly`, the result may not be less poisonous than the value. */
export function simplifyWith(
  value: Value,
  substitution: Substitution,
  exactly: boolean,
  scope: Scope,
): Value | undefined {
  const direct = substitution.get(value);
  if (direct || scope.budget === 0 || !isInstruction(value) || [...substitution.keys()].some(isConstant))
    return direct;
  const term = termOf(value)!;
  // A phi may hold the value from an earlier trip round a loop.
  if (["phi", "freeze", "llvm.is.constant"].includes(term.operator) || !keepsLanesApart(term, substitution))
    return undefined;
  const inner = { ...scope, budget: scope.budget - 1 };
  const operands = term.operands.map(
    (operand) => simplifyWith(operand, substitution, exactly, inner) ?? operand,
  );
  if (operands.every((operand, index) => operand === term.operands[index])) return undefined;
  if ((exactly || !scope.choosesUndef) && operands.some(isUndefOrPoison)) return undefined;
  const result = exactly
    ? simplifyExactly({ ...term, operands }, value, substitution, keepingUndef(scope))
    : scope.simplify({ ...term, operands });
  return result === value ? undefined : result;
}
