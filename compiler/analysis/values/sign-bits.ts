import { asConstantInt } from "../../ir/constants.ts";
import { bitLength } from "../../ir/float.ts";
import { scalarBits, scalarType } from "../../ir/types.ts";
import type { Value } from "../../ir/value.ts";
import { knownBitsOf } from "./bits-of.ts";
import { deeper, depthLimit, widthOf, type Query } from "./query.ts";
import { sourcesOf } from "./sources.ts";
import { termOf, type Term } from "./term.ts";

function signBitsOfResult({ operator, operands, type }: Term, query: Query): number {
  const bits = widthOf(type, query);
  const of = (index: number): number => signBitsOf(operands[index], query);
  const constant = operands.length > 1 ? asConstantInt(operands[1])?.signedValue : undefined;
  switch (operator) {
    case "sext":
    case "trunc":
      return of(0) + bits - widthOf(operands[0].type, query);
    case "bitcast": {
      // Lanes that are all sign bits can be cut anywhere.
      const source = operands[0].type;
      const isCut = scalarType(source).kind === "integer" && scalarBits(source) % bits === 0;
      return isCut && signBitsOf(operands[0], { ...query, lane: undefined }) === scalarBits(source)
        ? bits
        : 1;
    }
    case "ashr":
      return of(0) + Math.max(0, Number(constant ?? 0));
    case "shl":
      return constant !== undefined && constant >= 0n ? of(0) - Number(constant) : 1;
    case "sdiv":
      return constant !== undefined && constant > 0n ? of(0) + bitLength(constant) - 1 : 1;
    case "srem":
      return Math.max(of(0), constant !== undefined && constant > 0n ? bits - bitLength(constant - 1n) : 1);
    case "and":
    case "or":
    case "xor":
    case "llvm.smin":
    case "llvm.smax":
      return Math.min(of(0), of(1));
    case "select":
      return Math.min(of(1), of(2));
    case "add":
    case "sub": {
      const subtracted = operator === "sub" ? knownBitsOf(operands[1], query) : undefined;
      if (subtracted?.isNonNegative && asConstantInt(operands[0])?.value === 0n)
        return subtracted.greatest <= 1n ? bits : of(1);
      if (operator === "add" && constant === -1n && knownBitsOf(operands[0], query).greatest <= 1n)
        return bits;
      return Math.min(of(0), of(1)) - 1;
    }
    case "mul":
      return of(0) + of(1) - bits - 1;
    default:
      return 1;
  }
}

/** How many of an integer's top bits are sure to be copies of its sign, the sign included. */
export function signBitsOf(value: Value, query: Query): number {
  const known = knownBitsOf(value, query);
  const term = query.depth < depthLimit ? termOf(value) : undefined;
  const passed = sourcesOf(value, query)?.reduce(
    (fewest, [source, from]) => Math.min(fewest, signBitsOf(source, from)),
    known.bits,
  );
  return Math.min(
    known.bits,
    Math.max(known.signBits, passed ?? 1, term ? signBitsOfResult(term, deeper(query)) : 1),
  );
}
