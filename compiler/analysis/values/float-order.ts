// How the members of floating-point classes compare. A set of outcomes is an index into `floatPredicates`.
import type { ConstantFloat } from "../../ir/constants.ts";
import {
  classifyFloat,
  encodeFloat,
  finite,
  floatFormats,
  floatInfinity,
  type FloatKind,
} from "../../ir/float.ts";
import { compareFloats, negateFloat } from "../../ir/float-arithmetic.ts";
import { floatPredicates, swappedPredicate } from "../../ir/opcodes.ts";
import type { Value } from "../../ir/value.ts";
import type { Condition } from "./conditions.ts";
import { Class, classOfFloat, denormalMode, withFlushed } from "./float-classes.ts";
import { lowMask } from "./integers.ts";
import { uniformLane } from "./pattern.ts";
import { functionOf, type Query } from "./query.ts";

export const Outcome = { equal: 1, greater: 2, less: 4, unordered: 8, any: 15 } as const;

export function largestFloat(kind: FloatKind): bigint {
  const { precision, maxExponent } = floatFormats[kind === "ppc_fp128" ? "double" : kind];
  return encodeFloat(finite(false, lowMask(precision), maxExponent - precision + 1), kind);
}

/** The least and greatest members of the positive zero, subnormals, normals and infinity. */
function positiveBounds(kind: FloatKind): [bigint, bigint][] {
  const { precision, maxExponent } = floatFormats[kind === "ppc_fp128" ? "double" : kind];
  const units = (count: bigint): bigint =>
    encodeFloat(finite(false, count, 2 - maxExponent - precision), kind);
  const [top, infinity] = [lowMask(precision - 1), floatInfinity(kind)];
  return [
    [0n, 0n],
    [units(1n), units(top)],
    [
      units(top + 1n),
      kind === "ppc_fp128" ? largestFloat(kind) | (largestFloat(kind) << 64n) : largestFloat(kind),
    ],
    [infinity, infinity],
  ];
}

/** The outcomes that comparing a member of some classes with a constant may have. */
export function outcomesWithConstant(
  classes: number,
  { bits, type: { name } }: ConstantFloat,
  query: Query,
): number {
  const { input } = denormalMode(functionOf(query), name);
  const category = classifyFloat(bits, name);
  if (category === "nan") return Outcome.unordered;
  if (category === "subnormal" && input !== "ieee") return Outcome.any;
  const read = withFlushed(classes, input);
  let outcomes = read & Class.nan ? Outcome.unordered : 0;
  const include = (least: bigint, greatest: bigint): void => {
    const ends = Outcome[compareFloats(least, bits, name)] | Outcome[compareFloats(greatest, bits, name)];
    outcomes |= ends === (Outcome.less | Outcome.greater) ? ends | Outcome.equal : ends;
  };
  positiveBounds(name).forEach(([least, greatest], step) => {
    if (read & (Class.positiveZero << step)) include(least, greatest);
    if (read & (Class.negativeZero >> step)) include(negateFloat(greatest, name), negateFloat(least, name));
  });
  return outcomes;
}

/** A constant that is not NaN, and that no mode flushes to zero. */
function isOrdinaryFloat(value: Value | undefined): value is ConstantFloat {
  return (
    value?.kind === "float" && !(classOfFloat(value.bits, value.type.name) & (Class.nan | Class.subnormal))
  );
}

/** The pairs of outcomes that one value may have with each of two bounds. */
function jointOutcomes(first: Value, second: Value): [number, number][] | undefined {
  const { equal, greater, less, unordered } = Outcome;
  const [a, b] = [uniformLane(first), uniformLane(second)];
  if (!isOrdinaryFloat(a) || !isOrdinaryFloat(b))
    return first === second
      ? [equal, greater, less, unordered].map((outcome) => [outcome, outcome])
      : undefined;
  const kind = a.type.name;
  const order = Outcome[compareFloats(a.bits, b.bits, kind)];
  const opposite = order === equal ? equal : less + greater - order;
  const isBound = (negative: boolean): boolean =>
    a.bits === floatInfinity(kind, negative) || b.bits === floatInfinity(kind, negative);
  const beyond = [...(isBound(true) ? [] : [less]), ...(isBound(false) ? [] : [greater]), unordered];
  return [
    [equal, order],
    [opposite, equal],
    [opposite, order],
    ...beyond.map((outcome): [number, number] => [outcome, outcome]),
  ];
}

/** The result of an `fcmp`, given that of another on the same value. */
export function impliedFloatComparison(
  { value: known, holds }: Condition,
  asked: Value,
): boolean | undefined {
  if (known.kind !== "fcmp" || asked.kind !== "fcmp") return undefined;
  const isSwapped = known.left !== asked.left;
  const pairs =
    known.operand(Number(isSwapped)) === asked.left
      ? jointOutcomes(known.operand(Number(!isSwapped)), asked.right)
      : undefined;
  const given =
    floatPredicates.indexOf(isSwapped ? swappedPredicate(known.predicate) : known.predicate) ^
    (holds ? 0 : Outcome.any);
  const verdicts = pairs
    ?.filter(([outcome]) => outcome & given)
    .map(([, outcome]) => (outcome & floatPredicates.indexOf(asked.predicate)) !== 0);
  return verdicts?.every((verdict) => verdict === verdicts[0]) ? verdicts.at(0) : undefined;
}
