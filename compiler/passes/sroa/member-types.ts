// Finding a type for some bytes of an aggregate.
import type { DataLayout } from "../../ir/data-layout.ts";
import { elementType, isAggregate, type StructType, type Type } from "../../ir/types.ts";

/** Looks through aggregates that hold nothing but one member. */
function unwrapped(type: Type, layout: DataLayout): Type {
  if (!isAggregate(type)) return type;
  const inner = elementType(
    type,
    type.kind === "struct" ? layout.structLayout(type).offsets.lastIndexOf(0) : 0,
  );
  return inner && layout.sizeInBits(inner) >= layout.sizeInBits(type) ? unwrapped(inner, layout) : type;
}

function fieldsAt(type: StructType, offset: number, size: number, layout: DataLayout): Type | undefined {
  const { offsets, size: total } = layout.structLayout(type);
  const first = offsets.findLastIndex((start) => start <= offset);
  const within = offset - offsets[first];
  if (within > 0 || size <= layout.allocSize(type.fields[first]))
    return memberTypeAt(type.fields[first], within, size, layout);

  const after = offset + size < total ? offsets.lastIndexOf(offset + size) : offsets.length;
  const run = after > first ? type.context.struct(type.fields.slice(first, after), type.packed) : undefined;
  return run && layout.structLayout(run).size === size ? run : undefined;
}

/** The member, or the run of members, that takes up exactly these bytes. */
export function memberTypeAt(type: Type, offset: number, size: number, layout: DataLayout): Type | undefined {
  const total = layout.allocSize(type);
  if (offset === 0 && size === total) return unwrapped(type, layout);
  if (offset + size > total) return undefined;
  if (type.kind === "struct") return fieldsAt(type, offset, size, layout);
  if (type.kind !== "array" && type.kind !== "vector") return undefined;

  const stride = layout.allocSize(type.element);
  if (offset >= stride * type.length) return undefined;
  if (offset % stride > 0 || size <= stride) return memberTypeAt(type.element, offset % stride, size, layout);
  return size % stride === 0 ? type.context.array(type.element, size / stride) : undefined;
}
