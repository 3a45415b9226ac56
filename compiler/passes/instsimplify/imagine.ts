// Questions that rules ask about operations which are not in the program.
import { isLiteralValue } from "../../analysis/values/pattern.ts";
import { comparison, operation } from "../../analysis/values/term.ts";
import type { IntegerPredicate } from "../../ir/opcodes.ts";
import type { Value } from "../../ir/value.ts";
import type { Scope } from "./rule.ts";

/** What a binary operation without flags simplifies to. */
export function combine(
  scope: Scope,
  operator: string,
  left: Value | undefined,
  right: Value | undefined,
): Value | undefined {
  return left && right && scope.simplify(operation(operator, [left, right]));
}

export function compare(
  scope: Scope,
  predicate: IntegerPredicate,
  left: Value,
  right: Value,
): Value | undefined {
  return scope.simplify(comparison(predicate, left, right));
}

export function proves(scope: Scope, predicate: IntegerPredicate, left: Value, right: Value): boolean {
  const result = compare(scope, predicate, left, right);
  return result !== undefined && isLiteralValue(result, "true");
}

export function keepingUndef(scope: Scope): Scope {
  return { ...scope, choosesUndef: false };
}
