// Tries an operation on each value that a select or a phi may give.
import { isAvailableAtStart } from "../../../analysis/control-flow.ts";
import { isLiteralValue } from "../../../analysis/values/pattern.ts";
import { impliesPoison } from "../../../analysis/values/poison.ts";
import { commuted, isCommutative, termOf, type Term } from "../../../analysis/values/term.ts";
import { constantInt, allOnes } from "../../../ir/constants.ts";
import type { Phi } from "../../../ir/instructions/control.ts";
import type { Select } from "../../../ir/instructions/operations.ts";
import { isInstruction, type Value } from "../../../ir/value.ts";
import { combine } from "../imagine.ts";
import { derive, type Rule, type Scope } from "../rule.ts";

/** Phis with more inputs than this are left alone. */
const inputLimit = 64;

function withOperand(term: Term, old: Value, value: Value): Term {
  return { ...term, flags: 0, operands: term.operands.with(term.operands.indexOf(old), value) };
}

/** Whether a value is the very operation that a term describes, and no more poisonous. */
function computes(value: Value, wanted: Term): boolean {
  const actual = termOf(value);
  if (actual?.operator !== wanted.operator || actual.flags !== 0) return false;
  const isSame = (term: Term): boolean =>
    term.predicate === wanted.predicate &&
    term.operands.every((operand, index) => operand === wanted.operands[index]);
  return isSame(actual) || (isCommutative(actual.operator) && isSame(commuted(actual)));
}

function throughSelect(select: Select, term: Term, scope: Scope): Value | undefined {
  const arms = [select.whenTrue, select.whenFalse];
  const terms = arms.map((arm) => withOperand(term, select, arm));
  const [first, second] = terms.map((arm) => scope.simplify(arm));
  if (first === second || first?.kind === "poison") return second;
  if (second?.kind === "poison") return first;
  if (first === arms[0] && second === arms[1]) return select;
  const only = first && second ? undefined : (first ?? second);
  return only && computes(only, terms[first ? 1 : 0]) ? only : undefined;
}

function compareThroughSelect(select: Select, term: Term, scope: Scope): Value | undefined {
  const { condition } = select;
  const onArm = (arm: Value, holds: boolean): Value | undefined => {
    const test = withOperand(term, select, arm);
    const result = scope.simplify(test);
    return (result ? result === condition : computes(condition, test))
      ? constantInt(term.type, holds)
      : result;
  };
  const whenTrue = onArm(select.whenTrue, true);
  const whenFalse = whenTrue && onArm(select.whenFalse, false);
  if (!whenTrue || !whenFalse || whenTrue === whenFalse) return whenFalse;
  if (condition.type !== term.type) return undefined;
  if (isLiteralValue(whenFalse, "false") && impliesPoison(whenTrue, condition, scope))
    return combine(scope, "and", condition, whenTrue);
  if (isLiteralValue(whenTrue, "true") && impliesPoison(whenFalse, condition, scope))
    return combine(scope, "or", condition, whenFalse);
  return isLiteralValue(whenTrue, "false") && isLiteralValue(whenFalse, "true")
    ? combine(scope, "xor", condition, allOnes(term.type))
    : undefined;
}

export function isAvailableAtPhi(value: Value, phi: Phi, { dominators }: Scope): boolean {
  if (dominators) return isAvailableAtStart(dominators, value, phi.parent);
  return !isInstruction(value) || (value.parent.isEntry && !value.isTerminator);
}

function throughPhi(phi: Phi, term: Term, scope: Scope): Value | undefined {
  // Round a loop, the other operand might be a later value than the phi's input saw.
  const other = term.operands[term.operands[0] === phi ? 1 : 0];
  if (phi.operandCount > inputLimit || !isAvailableAtPhi(other, phi, scope)) return undefined;
  let common: Value | undefined;
  for (const { value, block } of phi.incoming) {
    if (value === phi) continue;
    const result = { ...scope, point: block.instructions.last }.simplify(withOperand(term, phi, value));
    if (!result || (common ?? result) !== result) return undefined;
    common = result;
  }
  return common && isAvailableAtPhi(common, phi, scope) ? common : undefined;
}

const ordered = "udiv|sdiv|urem|srem|shl|lshr|ashr";

export const threadingRules: readonly Rule[] = [
  ...[`mul|and|or|${ordered}(s@select(), _)`, `${ordered}(_, s@select())`].map((text) =>
    derive(text, "the same for each arm", ({ s }, scope, term) => throughSelect(s as Select, term, scope)),
  ),
  derive("icmp|fcmp(s@select(), _)", "the same for each arm, or the condition", ({ s }, scope, term) =>
    compareThroughSelect(s as Select, term, scope),
  ),
  ...[`mul|and|or|icmp|fcmp|${ordered}(p@phi(), _)`, `${ordered}(_, p@phi())`].map((text) =>
    derive(text, "the same for each input", ({ p }, scope, term) => throughPhi(p as Phi, term, scope)),
  ),
];
