import { inverseFloatPredicate, inverseIntegerPredicate } from "../../ir/opcodes.ts";
import type { Value } from "../../ir/value.ts";

/** Makes a comparison give the opposite result, for all its users. Returns whether the value is one. */
export function invertComparison(value: Value): boolean {
  if (value.kind === "icmp") value.predicate = inverseIntegerPredicate(value.predicate);
  else if (value.kind === "fcmp") value.predicate = inverseFloatPredicate(value.predicate);
  else return false;
  return true;
}
