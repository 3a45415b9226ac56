import { asConstantInt } from "../../ir/constants.ts";
import type { Phi } from "../../ir/instructions/control.ts";
import type { Select } from "../../ir/instructions/operations.ts";
import { Flag } from "../../ir/opcodes.ts";
import { addressSpaceOf, elementCount, haveSameShape, isScalable, scalarType } from "../../ir/types.ts";
import type { Value } from "../../ir/value.ts";
import { declaredAlignment } from "../dereferenceable.ts";
import { asAddress, offsetOf, type Address } from "../pointers.ts";
import { bitsFromConditions } from "./bits-from-conditions.ts";
import { assumedBundles, assumedConditions, edgeCondition, partsOf } from "./conditions.ts";
import { Class, floatKindOf } from "./float-classes.ts";
import { floatClassesOf } from "./float-classes-of.ts";
import { isPowerOfTwo } from "./integers.ts";
import { KnownBits } from "./known-bits.ts";
import { hasKnownBitsRule, knownBitsOfOperation } from "./known-bits-arithmetic.ts";
import { pattern } from "./pattern.ts";
import { isNeverPoison, isNeverUndef } from "./poison.ts";
import { deeper, depthLimit, functionOf, widthOf, type Query } from "./query.ts";
import { declaredRanges, vscaleRange } from "./range-of.ts";
import { recurrenceBits } from "./recurrences.ts";
import { sourcesOf } from "./sources.ts";
import { operatorOf, termOf, type Term } from "./term.ts";

function selectBits({ condition, whenTrue, whenFalse }: Select, query: Query): KnownBits {
  const arm = (value: Value, holds: boolean): KnownBits => {
    const known = knownBitsOf(value, query);
    const implied =
      condition.kind === "icmp" && !asConstantInt(value)
        ? bitsFromConditions(value, [{ value: condition, holds }], query)
        : undefined;
    return implied && !implied.isUnknown && !implied.both(known).hasConflict && isNeverUndef(value, query)
      ? implied.both(known)
      : known;
  };
  return arm(whenTrue, true).either(arm(whenFalse, false));
}

function addressBits(address: Address, bits: number, query: Query): KnownBits | undefined {
  const offset = offsetOf(address, query.layout);
  if (!offset || query.layout.indexBits(addressSpaceOf(address.pointer.type)) !== bits) return undefined;
  let known = knownBitsOf(address.pointer, query);
  if (known.isUnknown) return known;
  for (const [index, scale] of offset.scales)
    known = known.plus(
      knownBitsOfOperation(
        "mul",
        [knownBitsOf(index, query).resized(bits, true), KnownBits.constant(bits, scale)],
        0,
        bits,
      ),
    );
  return known.plus(KnownBits.constant(bits, offset.constant));
}

const oddNeighbours = pattern(
  "and|or|xor(x, add(x, y))",
  "and|or|xor(x, sub(x, y))",
  "and|or|xor(x, sub(y, x))",
);

/** What follows from one value being in both operands. */
function relatedOperandBits(
  value: Value,
  { operator, operands, flags }: Term,
  bits: number,
  query: Query,
): KnownBits | undefined {
  if (operator === "mul" && operands[0] === operands[1] && isNeverUndef(operands[0], query)) {
    const square = new KnownBits(bits, 2n);
    return flags & Flag.nsw ? square.withSign(false) : square;
  }
  const odd = oddNeighbours(value)?.y;
  if (!odd || !(knownBitsOf(odd, query).one & 1n)) return undefined;
  return operator === "and" ? new KnownBits(bits, 1n) : new KnownBits(bits, 0n, 1n);
}

function bitcastBits(source: Value, value: Value, bits: number, query: Query): KnownBits | undefined {
  if (scalarType(source.type).kind === "float")
    return haveSameShape(source.type, value.type) ? floatBits(source, bits, query) : undefined;
  if (haveSameShape(source.type, value.type)) return knownBitsOf(source, query);
  const part = widthOf(source.type, query);
  const count = bits / part;
  if (!Number.isInteger(count) || elementCount(source.type) > 16 || isScalable(source.type)) return undefined;
  const bitsOfLane = (lane: number): KnownBits => {
    const pieces = Array.from({ length: count }, (_, piece) => {
      const at = BigInt(query.layout.bigEndian ? bits - (piece + 1) * part : piece * part);
      const { zero, one } = knownBitsOf(source, { ...query, lane: lane * count + piece });
      return new KnownBits(bits, zero << at, one << at);
    });
    return pieces.reduce((all, piece) => all.both(piece));
  };
  const lanes =
    query.lane === undefined || value.type.kind !== "vector"
      ? Array.from({ length: elementCount(value.type) || 1 }, (_, lane) => lane)
      : [query.lane];
  return lanes.map(bitsOfLane).reduce((all, lane) => all.either(lane));
}

function floatBits(source: Value, bits: number, query: Query): KnownBits | undefined {
  const classes = floatKindOf(source.type) === "ppc_fp128" ? Class.any : floatClassesOf(source, query);
  return classes & Class.negative && classes & Class.positive
    ? undefined
    : new KnownBits(bits).withSign(!(classes & Class.positive));
}

function operationBits(value: Value, bits: number, query: Query): KnownBits | undefined {
  const term = termOf(value);
  if (!term)
    return value.kind === "alias" && !value.isInterposable ? knownBitsOf(value.target, query) : undefined;
  const { operator, operands, flags } = term;
  const [first] = operands;
  if (hasKnownBitsRule(operator)) {
    const known = knownBitsOfOperation(
      operator,
      operands.map((operand) => knownBitsOf(operand, query)),
      flags,
      bits,
    );
    return relatedOperandBits(value, term, bits, query)?.both(known) ?? known;
  }
  switch (operator) {
    case "select":
      return selectBits(value as Select, query);
    case "phi":
      return recurrenceBits(value as Phi, query);
    case "getelementptr":
      return addressBits(asAddress(value)!, bits, query);
    case "bitcast":
      return bitcastBits(first, value, bits, query);
    case "freeze":
      return isNeverPoison(first, query) ? knownBitsOf(first, query) : undefined;
    case "llvm.vscale":
      return KnownBits.ofRange(vscaleRange(functionOf(query), bits));
    case "llvm.vector.reduce.and":
    case "llvm.vector.reduce.or":
      return knownBitsOf(first, { ...query, lane: undefined });
    case "extractvalue": {
      const { arithmetic, operands: inputs } =
        (value.kind === "extractvalue" && value.indices[0] === 0 && checkedArithmetic(first)) || {};
      return arithmetic && inputs
        ? knownBitsOfOperation(
            arithmetic,
            inputs.map((input) => knownBitsOf(input, query)),
            0,
            bits,
          )
        : undefined;
    }
    default:
      return undefined;
  }
}

/** A call such as `llvm.sadd.with.overflow`. */
export function checkedArithmetic(
  value: Value,
): { arithmetic: string; signed: boolean; operands: Value[] } | undefined {
  const parts =
    value.kind === "call" ? /^llvm\.([su])(add|sub|mul)\.with\.overflow$/.exec(operatorOf(value)) : null;
  return parts && value.kind === "call"
    ? { arithmetic: parts[2], signed: parts[1] === "s", operands: value.args }
    : undefined;
}

function sourceBits(value: Value, bits: number, query: Query): KnownBits | undefined {
  let common: KnownBits | undefined;
  for (const [source, from] of sourcesOf(value, query) ?? []) {
    let known = knownBitsOf(source, from);
    const edge =
      value.kind === "phi" && from.point ? edgeCondition(from.point.parent, value.parent) : undefined;
    if (edge && source.kind !== "int") known = known.both(bitsFromConditions(source, partsOf(edge), from));
    common = common?.either(known) ?? known;
    if (common.isUnknown) return new KnownBits(bits);
  }
  return common;
}

function alignmentOf(pointer: Value, query: Query): bigint {
  const assumed = assumedBundles("align", pointer, query).map(([align, offset]) =>
    align.kind === "int" && !offset && isPowerOfTwo(align.value) ? align.value : 1n,
  );
  return assumed.reduce(
    (most, align) => (align > most ? align : most),
    BigInt(declaredAlignment(pointer, query.layout)),
  );
}

/** The known bits of an integer or a pointer, or those that all the lanes of a vector share. */
export function knownBitsOf(value: Value, query: Query): KnownBits {
  if (value.kind === "int") return KnownBits.constant(value.type.bits, value.value);
  const bits = widthOf(value.type, query);
  if (value.kind === "null") return KnownBits.constant(bits, 0n);

  const facts = [
    sourceBits(value, bits, query),
    declaredRanges(value)
      ?.map((range) => KnownBits.ofRange(range))
      .reduce((a, b) => a.either(b)),
  ];
  if (query.depth < depthLimit) {
    const assumed = assumedConditions(value, query);
    facts.push(
      operationBits(value, bits, deeper(query)),
      assumed.length > 0 ? bitsFromConditions(value, assumed, query) : undefined,
    );
  }
  if (value.type.kind === "pointer") facts.push(new KnownBits(bits, alignmentOf(value, query) - 1n));
  const known = facts.reduce((all, fact) => (all && fact ? all.both(fact) : (all ?? fact)));
  return !known || known.hasConflict ? new KnownBits(bits) : known;
}
