import {
  asConstantInt,
  constantFloat,
  constantInt,
  elementAt,
  nullValue,
  poison,
  splatValue,
  undef,
  type Constant,
  type ConstantInt,
} from "../../ir/constants.ts";
import { floatFromNumber } from "../../ir/float.ts";
import { scalarBits, scalarType, type Type } from "../../ir/types.ts";
import type { User, Value } from "../../ir/value.ts";
import { appendTo } from "../collections.ts";
import { lowMask, signBit } from "./integers.ts";
import { parsePattern, type Shape } from "./pattern-syntax.ts";
import { operatorOf } from "./term.ts";

/** A name in capitals is an integer constant, or the one that a vector has in each lane that is not poison. */
export type Captures = Record<Lowercase<string>, Value> & Record<Uppercase<string>, ConstantInt>;

const floatLiterals: Readonly<Record<string, number | undefined>> = {
  nan: NaN,
  inf: Infinity,
  "-inf": -Infinity,
};

/** The constant that a word such as `-1`, `0.0` or `signbit` means in a type, if it means one. */
export function literalValue(word: string, type: Type): Constant | undefined {
  if (word === "poison" || word === "undef") return word === "poison" ? poison(type) : undef(type);
  if (word === "0") return nullValue(type);
  const scalar = scalarType(type);
  const isFloat = word.includes(".") || word in floatLiterals;
  if (scalar.kind !== (isFloat ? "float" : "integer")) return undefined;
  if (scalar.kind === "float")
    return constantFloat(type, floatFromNumber(floatLiterals[word] ?? Number(word), scalar.name));
  const bits = scalarBits(type);
  switch (word) {
    case "true":
    case "false":
      return bits === 1 ? constantInt(type, word === "true") : undefined;
    case "signbit":
      return constantInt(type, signBit(bits));
    case "maxsigned":
      return constantInt(type, lowMask(bits - 1));
    default:
      return constantInt(type, word === "allones" ? -1 : Number(word));
  }
}

/** A constant's scalar, or the one in each lane that is not poison. */
export function uniformLane(value: Value): Value | undefined {
  return value.type.kind === "vector" ? splatValue(value, true) : value;
}

/** Lanes may be poison, except in `allones`. `undef` matches poison too. */
export function isLiteralValue(value: Value, word: string): boolean {
  if (value.category !== "data" && value.category !== "compound") return false;
  if (word === "undef")
    return (
      value.kind === "undef" ||
      value.kind === "poison" ||
      (value.kind === "aggregate" && value.operands.every((lane) => isLiteralValue(lane, word)))
    );
  const lane = word === "allones" ? value : uniformLane(value);
  return lane !== undefined && lane === literalValue(word, lane.type);
}

function bind(captures: Record<string, Value>, name: string, value: Value | undefined): boolean {
  return value !== undefined && (name === "_" || (captures[name] ??= value) === value);
}

export function matchShape(shape: Shape, value: Value, captures: Captures): boolean {
  switch (shape.kind) {
    case "variable":
      return bind(captures, shape.name, value);
    case "integer":
      return bind(captures, shape.name, asConstantInt(value, true));
    case "literal":
      return isLiteralValue(value, shape.name);
    case "named":
      return matchShape(shape.shape, value, captures) && bind(captures, shape.name, value);
    default: {
      if (
        operatorOf(value) !== shape.operator ||
        ((value as { flags: number }).flags & shape.flags) !== shape.flags
      )
        return false;
      if (shape.predicate && value.kind === "icmp" && value.predicate !== shape.predicate) return false;
      // A select of whole vectors is not lane-by-lane logic.
      if (
        value.kind === "select" &&
        isLogical(shape.operands) &&
        (value.condition.type !== value.type ||
          value.operands.some((arm) => arm.kind === "aggregate" && !splatValue(arm)))
      )
        return false;
      const { operandUses } = value as User;
      return shape.operands.every(
        (operand, index) =>
          index < operandUses.length && matchShape(operand, operandUses[index].value, captures),
      );
    }
  }
}

export function isLogical(operands: readonly Shape[]): boolean {
  return operands.some(
    (shape) => shape.kind === "literal" && (shape.name === "true" || shape.name === "false"),
  );
}

/** The operator that a value needs in order to match, or nothing if any may do. */
export function requiredOperator(shape: Shape): string | undefined {
  if (shape.kind === "named") return requiredOperator(shape.shape);
  return shape.kind === "operation" ? shape.operator : undefined;
}

/** `given` says what some of the pattern's variables must be. */
export type Matcher = (value: Value, given?: Readonly<Record<string, Value>>) => Captures | undefined;

/** Matches any of the patterns, which must be operations. They are parsed when first used. */
export function pattern(...texts: string[]): Matcher {
  let byOperator: Map<string | undefined, Shape[]> | undefined;
  return (value, given) => {
    if (!byOperator) {
      byOperator = new Map();
      for (const shape of texts.flatMap(parsePattern)) appendTo(byOperator, requiredOperator(shape), shape);
    }
    for (const shape of byOperator.get(operatorOf(value)) ?? []) {
      const captures = { ...given } as Captures;
      if (matchShape(shape, value, captures)) return captures;
    }
    return undefined;
  };
}

/** Whether a test holds in each lane of some integer constants, leaving out lanes where any is poison. */
export function inEveryLane(values: readonly Value[], test: (...lanes: ConstantInt[]) => boolean): boolean {
  const { type } = values[0];
  return Array.from({ length: type.kind === "vector" ? type.length : 1 }).every((_, lane) => {
    const lanes = values.map((value) => (type.kind === "vector" ? elementAt(value, lane) : value));
    return (
      lanes.some((scalar) => scalar?.kind === "poison") ||
      (lanes.every((scalar) => scalar?.kind === "int") && test(...lanes))
    );
  });
}
