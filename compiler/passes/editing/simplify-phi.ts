import { isNeverPoison } from "../../analysis/values/poison.ts";
import { queryAt } from "../../analysis/values/query.ts";
import { poison, undef } from "../../ir/constants.ts";
import type { Phi } from "../../ir/instructions/control.ts";
import type { Value } from "../../ir/value.ts";

/** The value that a phi is whatever the edge. `undef` may be taken as any value that is available and not poison. */
export function simplifiedPhi(
  phi: Phi,
  isAvailable: (value: Value) => boolean,
  isSafe = (value: Value): boolean => isNeverPoison(value, queryAt(phi)),
): Value | undefined {
  let defined: Value | undefined;
  let [hasUndef, hasPoison] = [false, false];
  for (const { value } of phi.operandUses) {
    if (value.kind === "undef") hasUndef = true;
    else if (value.kind === "poison") hasPoison = true;
    else if (value !== phi && value !== (defined ??= value)) return undefined;
  }
  if (!defined) return hasUndef ? undef(phi.type) : poison(phi.type);
  if ((hasUndef || hasPoison) && !isAvailable(defined)) return undefined;
  return hasUndef && !isSafe(defined) ? undefined : defined;
}

/** Replaces each of the phis for which `simplify` finds a value, and then tries again those of them that used it. */
export function foldPhis(phis: Iterable<Phi>, simplify: (phi: Phi) => Value | undefined): void {
  const pending = new Set(phis);
  const remaining = new Set<Value>(pending);
  for (const phi of pending) {
    pending.delete(phi);
    const value = simplify(phi);
    if (!value) continue;
    remaining.delete(phi);
    for (const user of phi.users) if (user.kind === "phi" && remaining.has(user)) pending.add(user);
    phi.replaceAndErase(value);
  }
}
