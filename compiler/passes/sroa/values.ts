// Treating a register as the bytes that it would be in memory.
import { lowMask } from "../../analysis/values/integers.ts";
import { allOnes, constantAggregate, constantInt, poison } from "../../ir/constants.ts";
import { ExtractElement, InsertElement } from "../../ir/instructions/operations.ts";
import {
  elementCount,
  isAggregate,
  isScalable,
  scalarBits,
  scalarType,
  type Type,
  type VectorType,
} from "../../ir/types.ts";
import type { Value } from "../../ir/value.ts";
import type { Builder } from "../../ir/builder.ts";
import type { Agenda } from "./agenda.ts";
import type { Span } from "./slices.ts";

/** Whether a value can be read as another type by casts that change no bit. */
export function isReinterpretable(from: Type, to: Type, { layout, vscale }: Agenda): boolean {
  if (from === to) return true;
  if (isAggregate(from) || isAggregate(to) || (from.kind === "integer" && to.kind === "integer"))
    return false;
  const bitsOf = (type: Type): number => layout.sizeInBits(type) * (isScalable(type) ? vscale : 1);
  const sameScale = isScalable(from) === isScalable(to);
  if (sameScale ? layout.sizeInBits(from) !== layout.sizeInBits(to) : bitsOf(from) !== bitsOf(to))
    return false;

  const scalars = [scalarType(from), scalarType(to)];
  const pointers = scalars.filter((scalar) => scalar.kind === "pointer");
  if (!sameScale && ![from, to].every((type) => type.kind === "vector")) return false;
  if (pointers.length === 0) return scalars.every(({ kind }) => kind !== "target");
  if (scalars[0] === scalars[1]) return true;
  if (pointers.some(({ addressSpace }) => layout.isNonIntegral(addressSpace))) return false;
  return pointers.length === 2
    ? layout.sizeInBits(pointers[0]) === layout.sizeInBits(pointers[1])
    : scalars.some(({ kind }) => kind === "integer");
}

/** A bitcast, which may also go between a fixed vector and a scalable one of the same size. */
function castBits(builder: Builder, value: Value, type: Type): Value {
  const from = value.type;
  if (from.kind !== "vector" || type.kind !== "vector" || from.scalable === type.scalable)
    return builder.cast("bitcast", value, type);
  const { context } = type;
  const layout = builder.point.module.dataLayout;
  const scalable = from.scalable ? from : type;
  const fixed = from.scalable ? type : from;
  const carrier = context.vector(
    fixed.element,
    layout.sizeInBits(scalable) / layout.sizeInBits(fixed.element),
    true,
  );
  const zero = constantInt(context.i64, 0);
  if (from.scalable)
    return builder.intrinsic(
      "llvm.vector.extract",
      [type, carrier],
      [builder.cast("bitcast", value, carrier), zero],
    );
  return builder.cast(
    "bitcast",
    builder.intrinsic("llvm.vector.insert", [carrier, from], [poison(carrier), value, zero]),
    type,
  );
}

/** Check `isReinterpretable` first. */
export function reinterpret(builder: Builder, value: Value, type: Type): Value {
  const layout = builder.point.module.dataLayout;
  const [from, to] = [scalarType(value.type), scalarType(type)];
  if (from === to) return castBits(builder, value, type);
  const bits =
    from.kind === "pointer" ? builder.cast("ptrtoint", value, layout.pointerSizedType(value.type)) : value;
  if (to.kind !== "pointer") return castBits(builder, bits, type);
  return builder.cast("inttoptr", castBits(builder, bits, layout.pointerSizedType(type)), type);
}

function shiftOf(builder: Builder, whole: Type, part: Type, offset: number): number {
  const layout = builder.point.module.dataLayout;
  return 8 * (layout.bigEndian ? layout.storeSize(whole) - layout.storeSize(part) - offset : offset);
}

export function extractBytes(builder: Builder, whole: Value, type: Type, offset: number): Value {
  const shift = shiftOf(builder, whole.type, type, offset);
  return builder.cast(
    "trunc",
    shift ? builder.binary("lshr", whole, shift, "extract.shift") : whole,
    type,
    "extract.trunc",
  );
}

export function insertBytes(builder: Builder, whole: Value, part: Value, offset: number): Value {
  if (part.type === whole.type) return part;
  const shift = shiftOf(builder, whole.type, part.type, offset);
  const extended = builder.cast("zext", part, whole.type, "insert.ext");
  const placed = shift ? builder.binary("shl", extended, shift, "insert.shift") : extended;
  const mask = lowMask(scalarBits(part.type)) << BigInt(shift);
  return builder.binary("or", builder.binary("and", whole, ~mask, "insert.mask"), placed, "insert.insert");
}

/** The type of some lanes of a vector. */
export function laneType({ context, element }: VectorType, count: number): Type {
  return count === 1 ? element : context.vector(element, count);
}

export function extractLanes(builder: Builder, vector: Value, { start, end }: Span): Value {
  if (end - start === elementCount(vector.type)) return vector;
  if (end - start === 1)
    return builder.emit(new ExtractElement(vector, constantInt(vector.context.i32, start)), "vec.extract");
  return builder.shuffle(
    vector,
    Array.from({ length: end - start }, (_, lane) => start + lane),
    "vec.extract",
  );
}

export function insertLanes(builder: Builder, vector: Value, part: Value, { start, end }: Span): Value {
  const { context, type } = vector;
  if (part.type === type) return part;
  if (part.type.kind !== "vector")
    return builder.emit(new InsertElement(vector, part, constantInt(context.i32, start)), "vec.insert");
  const sources = Array.from({ length: elementCount(type) }, (_, lane) =>
    lane >= start && lane < end ? lane - start : -1,
  );
  const isNew = constantAggregate(
    context.vector(context.i1, sources.length),
    sources.map((source) => constantInt(context.i1, source >= 0)),
  );
  return builder.select(isNew, builder.shuffle(part, sources, "vec.expand"), vector, "vecblend");
}

/** An integer of `size` bytes that are all the given one. */
export function repeatByte(builder: Builder, byte: Value, size: number): Value {
  if (size === 1) return byte;
  const type = byte.context.integer(8 * size);
  return builder.binary(
    "mul",
    builder.cast("zext", byte, type, "zext"),
    builder.binary("udiv", allOnes(type), 255),
    "isplat",
  );
}
