// Where an alloca is cut.
import { accessedType } from "../../analysis/effects.ts";
import { sortSlices, type Slice, type Span } from "./slices.ts";

/** Bytes that become one alloca. */
export interface Partition extends Span {
  /** The slices that start here. */
  readonly slices: readonly Slice[];
  /** The slices that reach in from earlier partitions. */
  readonly tails: readonly Slice[];
  /** How many slices start before it. It numbers the new alloca. */
  readonly index: number;
}

export const sizeOf = ({ start, end }: Span): number => end - start;

export const coincide = (a: Span, b: Span): boolean => a.start === b.start && a.end === b.end;

export const overlapOf = (a: Span, b: Span): Span => ({
  start: Math.max(a.start, b.start),
  end: Math.min(a.end, b.end),
});

/** The end of the run of overlapping slices that starts at `first`, and the index after it. */
function runFrom(slices: readonly Slice[], first: number): { end: number; next: number } {
  const { splittable } = slices[first];
  let { end } = slices[first];
  let next = first + 1;
  for (; next < slices.length && slices[next].start < end; next++) {
    const slice = slices[next];
    if (slice.splittable === splittable) end = Math.max(end, slice.end);
    else if (splittable) return { end: slice.start, next };
  }
  return { end, next };
}

/** No cut falls within a slice that is not splittable. The slices must be sorted. */
export function partitionsOf(slices: readonly Slice[]): Partition[] {
  const partitions: Partition[] = [];
  let tails: Slice[] = [];
  let reached = 0;
  for (let index = 0; index < slices.length || tails.length > 0;) {
    const first = slices.at(index);
    const onlyTails = tails.length > 0 && (!first || (!first.splittable && first.start > reached));
    const { end, next } = onlyTails
      ? { end: first?.start ?? tails.reduce((last, tail) => Math.max(last, tail.end), 0), next: index }
      : runFrom(slices, index);
    const own = slices.slice(index, next);
    partitions.push({ start: tails.length > 0 ? reached : own[0].start, end, slices: own, tails, index });
    tails = [...tails, ...own].filter((slice) => slice.end > end);
    [reached, index] = [end, next];
  }
  return partitions;
}

/** Past this size an integer access is cut only if it covers the whole alloca. */
const finelyCutSize = 1024;

/** Cutting an integer access pays only if both its ends are places that no other slice spans. */
export function pinStraddlingAccesses(slices: Slice[], size: number): void {
  const spanned = new Uint8Array(size <= finelyCutSize ? size + 1 : 0);
  for (const { start, end } of slices) spanned.fill(1, start + 1, end);
  for (const slice of slices) {
    const isClean =
      size <= finelyCutSize ? !spanned[slice.start] && !spanned[slice.end] : sizeOf(slice) === size;
    if (!isClean && accessedType(slice.user)) slice.splittable = false;
  }
  sortSlices(slices);
}
