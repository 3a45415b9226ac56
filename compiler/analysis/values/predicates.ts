// An integer predicate is the set of outcomes that satisfy it, so logic on predicates is logic on bits.
import type { IntegerPredicate } from "../../ir/opcodes.ts";

/** One bit for equality, and one for each pairing of an unsigned order with a signed one. */
export const outcomes: Readonly<Record<IntegerPredicate, number>> = {
  eq: 0b00001,
  ne: 0b11110,
  ult: 0b00110,
  ule: 0b00111,
  ugt: 0b11000,
  uge: 0b11001,
  slt: 0b01010,
  sle: 0b01011,
  sgt: 0b10100,
  sge: 0b10101,
};

export const allOutcomes = 0b11111;
export const sameSignOutcomes = 0b10011;

/** What a predicate gives when only these outcomes are possible. */
export function decideByOutcomes(possible: number, predicate: IntegerPredicate): boolean | undefined {
  const satisfying = possible & outcomes[predicate];
  return satisfying === possible ? true : satisfying === 0 ? false : undefined;
}

export function isEquality(predicate: string): boolean {
  return predicate === "eq" || predicate === "ne";
}

export function isSigned(predicate: IntegerPredicate): boolean {
  return predicate[0] === "s";
}

export function withSign(predicate: IntegerPredicate, signed: boolean): IntegerPredicate {
  return isEquality(predicate)
    ? predicate
    : (`${signed ? "s" : "u"}${predicate.slice(1)}` as IntegerPredicate);
}

/** How the result of each minimum or maximum compares with its operands. */
export const extremes: Readonly<Record<string, IntegerPredicate | undefined>> = {
  "llvm.umax": "uge",
  "llvm.umin": "ule",
  "llvm.smax": "sge",
  "llvm.smin": "sle",
};
