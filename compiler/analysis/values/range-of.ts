import { asConstantInt } from "../../ir/constants.ts";
import { bitLength, floatFormats } from "../../ir/float.ts";
import type { IrFunction } from "../../ir/function.ts";
import type { Select } from "../../ir/instructions/operations.ts";
import type { MetadataNode } from "../../ir/metadata.ts";
import { Flag } from "../../ir/opcodes.ts";
import { scalarBits, scalarType } from "../../ir/types.ts";
import { isInstruction, type Value } from "../../ir/value.ts";
import { attributesOfValue } from "../effects.ts";
import { assumedConditions, relationsIn } from "./conditions.ts";
import { countOnes, highMask, lowMask, signBit } from "./integers.ts";
import { pattern } from "./pattern.ts";
import { deeper, depthLimit, functionOf, widthOf, type Query } from "./query.ts";
import { Range } from "./range.ts";
import { hasRangeRule, rangeOfOperation } from "./range-arithmetic.ts";
import { selectIdiom } from "./select-idioms.ts";
import { constantLanes } from "./sources.ts";
import { operatorOf, termOf } from "./term.ts";

function rangesInMetadata(node: MetadataNode, bits: number): Range[] {
  return Array.from({ length: node.operands.length / 2 }, (_, pair) =>
    Range.fromHalfOpen(bits, {
      lower: node.integerAt(2 * pair) ?? 0n,
      upper: node.integerAt(2 * pair + 1) ?? 0n,
    }),
  );
}

/** The pieces that `!range` or a `range` attribute keeps a value within. */
export function declaredRanges(value: Value): Range[] | undefined {
  const node = isInstruction(value) ? value.getMetadata("range") : undefined;
  const attribute = attributesOfValue(value)?.get("range");
  const stated = attribute && Range.fromHalfOpen(attribute.bits, attribute);
  if (!node) return stated && [stated];
  return rangesInMetadata(node, scalarBits(value.type)).map((range) =>
    stated ? range.intersect(stated) : range,
  );
}

export function declaredRange(value: Value): Range | undefined {
  const pieces = declaredRanges(value);
  return pieces && Range.covering(pieces[0].bits, pieces);
}

export function vscaleRange(fn: IrFunction | undefined, bits: number): Range {
  const [least, greatest] = (fn?.attributes.get("vscale_range") ?? [1, 0]).map(BigInt);
  if (bitLength(least) > bits) return Range.empty(bits);
  return Range.between(bits, least, greatest && bitLength(greatest) <= bits ? greatest : lowMask(bits));
}

/** The range of a constant's lanes, or of one of them. Anything else may have any value. */
export function rangeOfConstant(value: Value, bits: number, lane?: number): Range {
  if (value.kind === "int") return Range.single(bits, value.value);
  const lanes = constantLanes(value, lane);
  return lanes?.length
    ? Range.covering(
        bits,
        lanes.map((scalar) => rangeOfConstant(scalar, bits)),
      )
    : Range.full(bits);
}

export function constantRange(value: Value, query: Query): Range {
  return rangeOfConstant(value, widthOf(value.type, query), query.lane);
}

function selectRange(select: Select, query: Query): Range {
  const arms = rangeOf(select.whenTrue, query).union(rangeOf(select.whenFalse, query));
  const idiom = selectIdiom(select);
  if (!idiom) return arms;
  if (idiom.operator === "negated abs")
    return arms.intersect(Range.between(arms.bits, -signBit(arms.bits), 0n));
  return arms.intersect(
    rangeOfOperation(
      idiom.operator,
      idiom.operands.map((operand) => constantRange(operand, query)),
      0,
      arms.bits,
    ),
  );
}

export const lowestBit = pattern("and(x, neg(x))");

/** It looks at one operation only: operands that are not constants may have any value. */
function computedRange(value: Value, query: Query, signed: boolean): Range {
  const bits = widthOf(value.type, query);
  const operator = operatorOf(value);
  if (value.kind === "select" && query.depth < depthLimit) return selectRange(value, deeper(query));
  if (operator === "llvm.vscale") return vscaleRange(functionOf(query), bits);
  if (lowestBit(value)) return Range.between(bits, 0n, signBit(bits));
  const shifted =
    value.kind === "shl" && value.flags === 0 ? asConstantInt(value.left, true)?.value : undefined;
  if (shifted !== undefined) return Range.between(bits, shifted & 1n, highMask(bits, countOnes(shifted)));
  if (value.kind === "fptosi" || value.kind === "fptoui") {
    const source = scalarType(value.value.type);
    if (source.kind !== "float" || source.name !== "half") return Range.full(bits);
    const largest =
      lowMask(floatFormats.half.precision) <<
      BigInt(floatFormats.half.maxExponent + 1 - floatFormats.half.precision);
    return Range.between(bits, value.kind === "fptosi" ? -largest : 0n, largest);
  }
  const term = hasRangeRule(operator) ? termOf(value) : undefined;
  if (!term) return constantRange(value, query);
  const hasConstant = term.operands.some((operand) => asConstantInt(operand, true));
  if (!hasConstant && value.kind !== "call") return Range.full(bits);
  // The two wrap flags of a sum leave two separate ranges, and only one can be kept.
  const prefersSigned = signed && operator === "add" && term.flags & Flag.nsw;
  return rangeOfOperation(
    operator,
    term.operands.map((operand) => constantRange(operand, query)),
    prefersSigned ? Flag.nsw : term.flags,
    bits,
  );
}

/** The values that an integer, or each lane of a vector of them, may have. `signed` says how they will be compared. */
export function rangeOf(value: Value, query: Query, signed = false): Range {
  let range = computedRange(value, query, signed);
  range = declaredRange(value)?.intersect(range) ?? range;
  if (query.depth >= depthLimit) return range;
  for (const { predicate, left, right } of relationsIn(assumedConditions(value, query))) {
    if (left === value)
      range = range.intersect(
        Range.allowedBy(
          predicate,
          rangeOf(right, { ...query, depth: Math.max(query.depth + 1, depthLimit - 1) }),
        ),
      );
  }
  return range;
}
