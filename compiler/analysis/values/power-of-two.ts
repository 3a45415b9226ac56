import { Flag } from "../../ir/opcodes.ts";
import type { Value } from "../../ir/value.ts";
import { assumedConditions, relationsIn } from "./conditions.ts";
import { isPowerOfTwo } from "./integers.ts";
import { isNonZero } from "./non-zero.ts";
import { isLiteralValue, pattern } from "./pattern.ts";
import { deeper, depthLimit, functionOf, type Query } from "./query.ts";
import { lowestBit } from "./range-of.ts";
import { recurrenceOf } from "./recurrences.ts";
import { sourcesOf } from "./sources.ts";
import { isBoolean, termOf, type Term } from "./term.ts";

const movedBit = pattern("shl(1, _)", "lshr(signbit, _)");

const population = pattern("ctpop(x)");

function isAssumed(x: Value, orZero: boolean, query: Query): boolean {
  return relationsIn(assumedConditions(x, query)).some(
    ({ predicate, left, right }) =>
      population(left, { x }) &&
      right.kind === "int" &&
      (predicate === "eq" ? right.value === 1n : orZero && predicate === "ult" && right.value === 2n),
  );
}

/** Whether an operation keeps its first operand's one bit, or at worst loses it where zero is allowed. */
function keepsOneBit({ operator, flags, operands }: Term, orZero: boolean): boolean {
  if (operator === "trunc" || operator === "shl" || operator === "lshr")
    return orZero || (flags & (operator === "trunc" ? Flag.nuw : Flag.nuw | Flag.nsw | Flag.exact)) !== 0;
  if (operator === "llvm.fshl" || operator === "llvm.fshr") return operands[0] === operands[1];
  return operator === "udiv"
    ? (flags & Flag.exact) !== 0
    : ["zext", "llvm.bswap", "llvm.bitreverse"].includes(operator);
}

/** Whether exactly one bit is set in a value, or in each lane. With `orZero`, whether at most one is. */
export function isPowerOfTwoValue(value: Value, orZero: boolean, outer: Query): boolean {
  if (value.kind === "int") return isPowerOfTwo(value.value) || (orZero && value.value === 0n);
  if (
    (orZero && (isBoolean(value.type) || isLiteralValue(value, "0"))) ||
    movedBit(value) ||
    isAssumed(value, orZero, outer)
  )
    return true;
  if (sourcesOf(value, outer)?.every(([source, from]) => isPowerOfTwoValue(source, orZero, from)))
    return true;
  const term = outer.depth < depthLimit ? termOf(value) : undefined;
  if (!term) return false;
  const query = deeper(outer);
  const isPower = (operand: Value): boolean => isPowerOfTwoValue(operand, orZero, query);
  if (keepsOneBit(term, orZero)) return isPower(term.operands[0]);
  switch (term.operator) {
    case "select":
      return term.operands.slice(1).every(isPower);
    case "llvm.umin":
    case "llvm.umax":
    case "llvm.smin":
    case "llvm.smax":
      return term.operands.every(isPower);
    case "mul":
      return term.operands.every(isPower) && (orZero || isNonZero(value, outer));
    case "and": {
      const source = lowestBit(value)?.x;
      return source ? orZero || isNonZero(source, query) : orZero && term.operands.some(isPower);
    }
    case "phi": {
      const recurrence = value.kind === "phi" ? recurrenceOf(value) : undefined;
      return (
        recurrence !== undefined &&
        keepsOneBit(recurrence.update, orZero) &&
        isPowerOfTwoValue(recurrence.start, orZero, recurrence.startQuery(query))
      );
    }
    default:
      return term.operator === "llvm.vscale" && functionOf(query)?.attributes.has("vscale_range") === true;
  }
}
