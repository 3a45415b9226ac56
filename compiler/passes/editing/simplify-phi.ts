import { isNeverPoison } from "../../analysis/values/poison.ts";
import { queryAt } from "../../analysis/values/query.ts";
import { isUndefOrPoison, poison, undef } from "../../ir/constants.ts";
import type { Phi } from "../../ir/instructions/control.ts";
import type { Value } from "../../ir/value.ts";

/** The value that a phi is whatever the edge. `undef` may be taken as any value that is available and not poison. */
export function simplifiedPhi(
  phi: Phi,
  isAvailable: (value: Value) => boolean,
  isSafe = (value: Value): boolean => isNeverPoison(value, queryAt(phi)),
): Value | undefined {
  const inputs = new Set(phi.operands.filter((value) => value !== phi));
  const defined = [...inputs].filter((value) => !isUndefOrPoison(value));
  const hasUndef = inputs.has(undef(phi.type));
  if (defined.length !== 1)
    return defined.length > 1 ? undefined : hasUndef ? undef(phi.type) : poison(phi.type);
  if (inputs.size > 1 && !isAvailable(defined[0])) return undefined;
  return hasUndef && !isSafe(defined[0]) ? undefined : defined[0];
}
