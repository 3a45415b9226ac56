// The `llvm.experimental.constrained` intrinsics, which say how they round and whether exceptions matter.
import { constantFloat, type Constant, type ConstantFloat } from "../../ir/constants.ts";
import { floatFromNumber, isSignallingNan, type Rounding } from "../../ir/float.ts";
import { roundFloatToIntegral } from "../../ir/float-arithmetic.ts";
import { foldFloatCompare } from "../../ir/fold/comparisons.ts";
import { floatPredicates } from "../../ir/opcodes.ts";
import type { Type } from "../../ir/types.ts";
import type { Value } from "../../ir/value.ts";
import { integralRoundings, isNan } from "./float-intrinsics.ts";
import { computeRounded } from "./rounding.ts";

export const constrainedPrefix = "llvm.experimental.constrained.";

export interface FloatEnvironment {
  /** Undefined if it is only known at run time. */
  readonly rounding: Rounding | undefined;
  readonly exceptions: "ignore" | "maytrap" | "strict";
}

const roundings: Readonly<Record<string, Rounding | undefined>> = {
  "round.tonearest": "nearestEven",
  "round.tonearestaway": "nearestAway",
  "round.towardzero": "towardZero",
  "round.upward": "up",
  "round.downward": "down",
};

function wordsIn(operands: readonly Value[]): string[] {
  return operands.flatMap((operand) =>
    operand.kind === "metadata" && typeof operand.metadata === "string" ? [operand.metadata] : [],
  );
}

/** What an operation's metadata operands say. With none, it is the default environment. */
export function environmentOf(operands: readonly Value[]): FloatEnvironment {
  const words = wordsIn(operands);
  return {
    rounding: roundings[words.find((word) => word.startsWith("round.")) ?? "round.tonearest"],
    exceptions:
      (["strict", "maytrap"] as const).find((care) => words.includes(`fpexcept.${care}`)) ?? "ignore",
  };
}

function evaluate(
  name: string,
  type: Type,
  values: readonly ConstantFloat[],
  all: readonly Value[],
  rounding: Rounding | undefined,
): [result: Constant | undefined, raises: boolean] {
  const [a, b] = values;
  const signals = values.some(({ bits }) => isSignallingNan(bits, a.type.name));
  const predicate = floatPredicates.find((candidate) => candidate === wordsIn(all)[0]);
  if (predicate) return [foldFloatCompare(predicate, a, b), name === "fcmps" ? values.some(isNan) : signals];
  if (name in integralRoundings) {
    if (signals) return [constantFloat(a.type, floatFromNumber(NaN, a.type.name)), true];
    const mode = name === "rint" || name === "nearbyint" ? rounding : integralRoundings[name];
    const result = mode && constantFloat(a.type, roundFloatToIntegral(a.bits, a.type.name, mode));
    return [result, name === "rint" && result !== a];
  }
  const outcomes = (rounding ? [rounding] : (["up", "down"] as const)).map((mode) =>
    computeRounded(
      name,
      values.map(({ bits }) => bits),
      a.type.name,
      mode,
    ),
  );
  const [first] = outcomes;
  if (
    !first ||
    name === "sqrt" ||
    outcomes.some((other) => other?.bits !== first.bits) ||
    (!rounding && first.raises)
  )
    return [undefined, true];
  return [constantFloat(type, first.bits), first.raises];
}

/** An operation that signals an exception is folded only where that need not be seen. */
export function foldConstrained(name: string, type: Type, operands: readonly Value[]): Constant | undefined {
  const values = operands.filter((operand) => operand.kind !== "metadata");
  if (!values.every((value) => value.kind === "float")) return undefined;
  const { rounding, exceptions } = environmentOf(operands);
  const [result, raises] = evaluate(name, type, values, operands, rounding);
  return raises && exceptions === "strict" ? undefined : result;
}
