// Selects that do the work of an intrinsic.
import { constantInt } from "../../ir/constants.ts";
import { Flag, inverseIntegerPredicate, swappedPredicate, type IntegerPredicate } from "../../ir/opcodes.ts";
import type { Value } from "../../ir/value.ts";
import { pattern } from "./pattern.ts";
import { extremes, isEquality } from "./predicates.ts";
import { operation, operatorOf, termOf, type Term } from "./term.ts";

function extremeFor(predicate: IntegerPredicate): string {
  return `llvm.${predicate[0]}${predicate[1] === "g" ? "max" : "min"}`;
}

/** The minimum or maximum that `select (icmp predicate left, right), whenTrue, whenFalse` is. */
export function extremeChosenBy(condition: Value, whenTrue: Value, whenFalse: Value): string | undefined {
  if (condition.kind !== "icmp" || isEquality(condition.predicate)) return undefined;
  const { left, right, predicate } = condition;
  if (left === whenTrue && right === whenFalse) return extremeFor(predicate);
  return left === whenFalse && right === whenTrue ? extremeFor(swappedPredicate(predicate)) : undefined;
}

const signTest = pattern("slt(x, 0|1)", "sgt(x, 0|-1)", "sge(x, 0|1)", "sle(x, 0|-1)");
const opposite = pattern("n@neg(x)");
const difference = pattern("sub(a, b)");

export function areOpposite(first: Value, second: Value): boolean {
  if (opposite(first, { x: second }) || opposite(second, { x: first })) return true;
  const parts = difference(first);
  return parts !== undefined && difference(second, { a: parts.b, b: parts.a }) !== undefined;
}

/** A select as a minimum, a maximum, `llvm.abs` or a "negated abs". */
export function selectIdiom(value: Value): Term | undefined {
  if (value.kind !== "select" || value.condition.kind !== "icmp") return undefined;
  const { condition, whenTrue, whenFalse } = value;
  const extreme = extremeChosenBy(condition, whenTrue, whenFalse);
  if (extreme) return operation(extreme, [whenTrue, whenFalse]);

  const tested = signTest(condition)?.x;
  if (
    !tested ||
    (tested !== whenTrue && tested !== whenFalse) ||
    !areOpposite(whenTrue, whenFalse) ||
    tested.type === condition.type
  )
    return undefined;
  const predicate = condition.left === tested ? condition.predicate : swappedPredicate(condition.predicate);
  const keptWhen = tested === whenTrue ? predicate : inverseIntegerPredicate(predicate);
  const negated = (opposite(whenFalse, { x: whenTrue }) ?? opposite(whenTrue, { x: whenFalse }))?.n;
  const minimumIsPoison = constantInt(value.context.i1, negated?.kind === "sub" && negated.hasFlag(Flag.nsw));
  return operation(keptWhen[1] === "g" ? "llvm.abs" : "negated abs", [tested, minimumIsPoison]);
}

/** A minimum or maximum, written as a call or as a select. */
export function asExtreme(value: Value): Term | undefined {
  if (value.kind !== "select") return operatorOf(value) in extremes ? termOf(value) : undefined;
  const term = selectIdiom(value);
  return term && term.operator in extremes ? term : undefined;
}
