import { elementAt, type Constant } from "../ir/constants.ts";
import type { DataLayout } from "../ir/data-layout.ts";
import { isAggregate, type ArrayType, type StructType } from "../ir/types.ts";

function memberAt(
  type: StructType | ArrayType,
  offset: number,
  layout: DataLayout,
): [index: number, start: number] {
  if (type.kind === "array") {
    const size = layout.allocSize(type.element);
    return [Math.floor(offset / size), offset - (offset % size)];
  }
  const { offsets } = layout.structLayout(type);
  const field = offsets.findLastIndex((start) => start <= offset);
  return [field, offsets[field]];
}

/** The scalar or vector that starts exactly at a byte offset within a constant. */
export function scalarAt(constant: Constant, offset: number, layout: DataLayout): Constant | undefined {
  const { type } = constant;
  if (!isAggregate(type)) return offset === 0 ? constant : undefined;
  const [index, start] = memberAt(type, offset, layout);
  const member = elementAt(constant, index);
  return member && scalarAt(member, offset - start, layout);
}
