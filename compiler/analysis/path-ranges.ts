import { isUndefOrPoison } from "../ir/constants.ts";
import type { Value } from "../ir/value.ts";
import { uniquePredecessor } from "./control-flow.ts";
import { knownBitsOf } from "./values/bits-of.ts";
import {
  assumedConditions,
  dominatingConditions,
  nearbyUsers,
  partsOf,
  relationsIn,
  type Condition,
} from "./values/conditions.ts";
import { deeper, depthLimit, type Query } from "./values/query.ts";
import { rangeOf } from "./values/range-of.ts";
import { Range } from "./values/range.ts";

/** Phis with more inputs are not looked into. */
const inputLimit = 4;

/**
 * The range of an integer that a branch is about to depend on, narrowed by the tests on the way to it. Such a value
 * cannot be undefined, so undefined inputs do not count.
 */
export function rangeOnPaths(value: Value, query: Query, given: readonly Condition[] = []): Range {
  const known = knownBitsOf(value, query);
  if (isUndefOrPoison(value)) return Range.empty(known.bits);
  const conditions = [
    ...given,
    ...dominatingConditions(nearbyUsers(value), query),
    ...assumedConditions(value, query),
  ];
  const tested = relationsIn(conditions.flatMap(partsOf))
    .filter(({ left }) => left === value)
    .map(({ predicate, right }) => Range.allowedBy(predicate, rangeOf(right, query)));

  const inputs = query.depth < depthLimit / 2 ? inputRanges(value, deeper(query), given) : undefined;
  const limits = [
    known.toRange(false),
    ...tested,
    ...casesLeadingHere(value, query),
    ...(inputs ? [Range.covering(known.bits, inputs)] : []),
  ];
  return limits.reduce((range, limit) => range.intersect(limit), rangeOf(value, query));
}

function casesLeadingHere(value: Value, { point }: Query): Range[] {
  const block = point?.parent;
  const above = block && uniquePredecessor(block)?.terminator;
  if (above?.kind !== "switch" || above.condition !== value || above.defaultBlock === block) return [];
  const cases = above.cases
    .filter((own) => own.block === block)
    .map(({ value: own }) => Range.single(own.type.bits, own.value));
  return [Range.covering(cases[0].bits, cases)];
}

function inputRanges(value: Value, query: Query, given: readonly Condition[]): Range[] | undefined {
  if (value.kind === "select")
    return [true, false].map((holds) =>
      rangeOnPaths(holds ? value.whenTrue : value.whenFalse, query, [
        ...given,
        { value: value.condition, holds },
      ]),
    );
  if (value.kind !== "phi" || value.operandCount > inputLimit) return undefined;
  return value.incoming.map(({ value: input, block }) =>
    rangeOnPaths(input, { ...query, point: block.terminator }),
  );
}
