// How the members of floating-point classes compare. A set of outcomes is an index into `floatPredicates`.
import type { ConstantFloat } from "../../ir/constants.ts";
import { compareFloats, negateFloat } from "../../ir/float-arithmetic.ts";
import {
  classifyFloat,
  encodeFloat,
  finite,
  floatFormats,
  floatInfinity,
  type FloatKind,
} from "../../ir/float.ts";
import { Class, denormalMode, withFlushed } from "./float-classes.ts";
import { lowMask } from "./integers.ts";
import { functionOf, type Query } from "./query.ts";

export const Outcome = { equal: 1, greater: 2, less: 4, unordered: 8 } as const;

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
  if (category === "subnormal" && input !== "ieee") return 15;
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
