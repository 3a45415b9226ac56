// Values that a loop changes by one operation each time round.
import type { Phi } from "../../ir/instructions/control.ts";
import { Flag } from "../../ir/opcodes.ts";
import type { Value } from "../../ir/value.ts";
import { knownBitsOf } from "./bits-of.ts";
import { highMask, leadingOnes, lowMask } from "./integers.ts";
import { KnownBits } from "./known-bits.ts";
import type { Query } from "./query.ts";
import { termOf, type Term } from "./term.ts";

/** A phi of a first value and of an operation on itself. */
export function recurrenceOf(
  phi: Phi,
): { start: Value; update: Term; step: Value; startQuery: (query: Query) => Query } | undefined {
  for (const side of phi.operandCount === 2 ? [0, 1] : []) {
    const update = termOf(phi.operand(side));
    const position = update?.operands.length === 2 ? update.operands.indexOf(phi) : -1;
    if (!update || position < 0 || (position === 1 && !["add", "mul", "and", "or"].includes(update.operator)))
      continue;
    const point = phi.incomingBlocks[1 - side].instructions.last;
    return {
      start: phi.operand(1 - side),
      update,
      step: update.operands[1 - position],
      startQuery: (query) => ({ ...query, point }),
    };
  }
  return undefined;
}

/** The bits of a recurrence's first value that no step can change. */
export function recurrenceBits(phi: Phi, query: Query): KnownBits | undefined {
  const recurrence = recurrenceOf(phi);
  if (!recurrence) return undefined;
  const { operator, flags } = recurrence.update;
  const start = knownBitsOf(recurrence.start, recurrence.startQuery(query));
  const { bits } = start;
  const leading = highMask(bits, start.leadingZeros);
  if (operator === "shl") return new KnownBits(bits, lowMask(start.trailingZeros));
  if (operator === "lshr" || operator === "udiv" || operator === "urem") return new KnownBits(bits, leading);
  if (operator === "ashr") return new KnownBits(bits, leading, highMask(bits, leadingOnes(start.one, bits)));
  if (!["add", "sub", "mul", "and", "or"].includes(operator)) return undefined;
  const step = knownBitsOf(recurrence.step, { ...query, point: undefined });
  const known = new KnownBits(bits, lowMask(Math.min(start.trailingZeros, step.trailingZeros)));
  const rises = operator === "sub" ? step.isNegative : step.isNonNegative;
  const falls = operator === "sub" ? step.isNonNegative : operator === "add" && step.isNegative;
  return flags & Flag.nsw && (start.isNonNegative ? rises : start.isNegative && falls)
    ? known.withSign(start.isNegative)
    : known;
}
