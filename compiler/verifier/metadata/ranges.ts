import type { MetadataNode } from "../../ir/metadata.ts";
import { scalarType, type Type } from "../../ir/types.ts";
import type { Value } from "../../ir/value.ts";
import { check } from "../violation.ts";

/** Half-open, and it may wrap around. */
interface Interval {
  readonly bits: number;
  readonly lower: bigint;
  readonly upper: bigint;
}

function contains({ bits, lower, upper }: Interval, value: bigint): boolean {
  return BigInt.asUintN(bits, value - lower) < BigInt.asUintN(bits, upper - lower);
}

function checkApart(first: Interval, second: Interval, node: MetadataNode, isInOrder = true): void {
  check(!contains(first, second.lower) && !contains(second, first.lower), "Intervals are overlapping", node);
  check(isInOrder, "Intervals are not in order", node);
  check(first.upper !== second.lower && second.upper !== first.lower, "Intervals are contiguous", node);
}

/** A list of bounds, as `!range`, `!absolute_symbol` and `!noalias.addrspace` have. */
export function checkRanges(holder: Value, node: MetadataNode, type: Type, kind: string): void {
  const count = node.operands.length;
  check(count % 2 === 0, "Unfinished range!", node);
  check(count > 0, "It should have at least one range!", node);
  const intervals: Interval[] = [];
  for (let index = 0; index < count; index += 2) {
    const [low, high] = [node.constantAt(index), node.constantAt(index + 1)];
    check(low?.kind === "int", "The lower limit must be an integer!");
    check(high?.kind === "int", "The upper limit must be an integer!");
    check(low.type === high.type, "Range pair types must match!", holder);
    if (kind === "noalias.addrspace")
      check(low.type.bits === 32, "noalias.addrspace type must be i32!", holder);
    else check(low.type === scalarType(type), "Range types must match instruction type!", holder);
    if (low === high) {
      check(
        low.value === 0n || low.signedValue === -1n,
        "The upper and lower limits cannot be the same value",
        holder,
      );
      check(low.value !== 0n && kind === "absolute_symbol", "Range must not be empty!", node);
    }
    const interval = { bits: low.type.bits, lower: low.signedValue, upper: high.signedValue };
    const previous = intervals.at(-1);
    if (previous) checkApart(previous, interval, node, previous.lower < interval.lower);
    intervals.push(interval);
  }
  if (intervals.length > 2) checkApart(intervals[0], intervals[intervals.length - 1], node);
}
