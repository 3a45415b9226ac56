import { elementAt, type Constant } from "../ir/constants.ts";
import type { DataLayout } from "../ir/data-layout.ts";
import { isAggregate, type Type } from "../ir/types.ts";

/** The member of a struct, an array or a vector that a byte is in or after, and where that member starts. */
export function memberAt(
  type: Type,
  offset: number,
  layout: DataLayout,
): [index: number, start: number] | undefined {
  if (type.kind === "struct") {
    const { offsets } = layout.structLayout(type);
    const field = offsets.findLastIndex((start) => start <= offset);
    return [field, offsets[field]];
  }
  if (type.kind !== "array" && type.kind !== "vector") return undefined;
  const size = type.kind === "array" ? layout.allocSize(type.element) : layout.sizeInBits(type.element) / 8;
  return Number.isInteger(size) && size > 0
    ? [Math.floor(offset / size), offset - (offset % size)]
    : undefined;
}

/** The constants that start exactly at a byte offset within another, outermost first. */
export function constantsAt(constant: Constant, offset: number, layout: DataLayout): Constant[] {
  const [index, start] = memberAt(constant.type, offset, layout) ?? [-1, 0];
  const member = elementAt(constant, index);
  return [
    ...(offset === 0 ? [constant] : []),
    ...(member ? constantsAt(member, offset - start, layout) : []),
  ];
}

/** The scalar or vector that starts exactly at a byte offset within a constant. */
export function scalarAt(constant: Constant, offset: number, layout: DataLayout): Constant | undefined {
  return constantsAt(constant, offset, layout).find((member) => !isAggregate(member.type));
}
