// Moves a value into and out of the equal parts that a calling convention passes it in.
import { scalar, vector, type LowLevelType } from "../../mir/low-level-type.ts";
import { typeOf, type VirtualRegister } from "../../mir/registers.ts";
import type { GenericBuilder, Result } from "../generic-builder.ts";

/** How a narrow integer fills its part. */
export type Extension = "G_SEXT" | "G_ZEXT" | "G_ANYEXT";

/** Records what the other side has promised of the bits above `bits`. */
function assertExtension(
  builder: GenericBuilder,
  value: VirtualRegister,
  extension: Extension,
  bits: number,
): VirtualRegister {
  return extension === "G_ANYEXT"
    ? value
    : builder.op(extension.replace("G_", "G_ASSERT_"), typeOf(value), [value, bits]);
}

function padLanes(
  builder: GenericBuilder,
  result: Result,
  value: VirtualRegister,
  length: number,
): VirtualRegister {
  const { element } = typeOf(value);
  const lanes = builder.unmerge(element, value);
  return builder.merge(result, [
    ...lanes,
    ...Array<VirtualRegister>(length - lanes.length).fill(builder.undefined(element)),
  ]);
}

export function splitIntoParts(
  builder: GenericBuilder,
  parts: readonly VirtualRegister[],
  value: VirtualRegister,
  extension: Extension,
): void {
  const [type, part] = [typeOf(value), typeOf(parts[0])];
  const total = part.bits * parts.length;
  let whole = value;
  if (type.isVector && !part.isVector && part.bits > type.element.bits) {
    return builder
      .unmerge(type.element, value)
      .forEach((lane, index) => builder.op("G_ANYEXT", parts[index], [lane]));
  }
  if (parts.length === 1)
    return void builder.op(total === type.bits ? "G_BITCAST" : extension, parts[0], [value]);
  if (total > type.bits) {
    if (part.isVector)
      whole = padLanes(
        builder,
        vector(total / type.element.bits, type.element),
        value,
        total / type.element.bits,
      );
    else
      whole = builder.op(
        type.isVector ? "G_ANYEXT" : extension,
        type.withElement(scalar(total / type.length)),
        [value],
      );
  }
  builder.build("G_UNMERGE_VALUES", parts, [whole]);
}

function joinLanes(
  builder: GenericBuilder,
  result: VirtualRegister,
  parts: readonly VirtualRegister[],
): void {
  const { element, length } = typeOf(result);
  const part = typeOf(parts[0]);
  if (element.bits < part.bits) {
    const unpack = (packed: VirtualRegister): VirtualRegister[] =>
      builder.unmerge(element, packed).map((lane) => builder.op("G_ANYEXT", part, [lane]));
    const wide = parts.length === length ? parts : parts.flatMap(unpack).slice(0, length);
    return void builder.op("G_TRUNC", result, [builder.merge(vector(length, part), wide)]);
  }
  const perLane = parts.length / length;
  const lanes = Array.from({ length }, (_, index) => {
    let lane =
      perLane === 1
        ? parts[index]
        : builder.merge(scalar(part.bits * perLane), parts.slice(index * perLane, (index + 1) * perLane));
    if (typeOf(lane).bits > element.bits) lane = builder.op("G_TRUNC", element, [lane]);
    // A lane of a vector of pointers is a pointer from the start.
    lane.type = element;
    return lane;
  });
  builder.merge(result, lanes);
}

function narrow(builder: GenericBuilder, result: VirtualRegister, wide: VirtualRegister): void {
  const type: LowLevelType = typeOf(result);
  if (type.isPointer) builder.op("G_INTTOPTR", result, [builder.op("G_TRUNC", scalar(type.bits), [wide])]);
  else builder.op("G_TRUNC", result, [wide]);
}

export function joinParts(
  builder: GenericBuilder,
  result: VirtualRegister,
  parts: readonly VirtualRegister[],
  extension: Extension,
): void {
  const [type, part] = [typeOf(result), typeOf(parts[0])];
  const total = part.bits * parts.length;
  if (parts.length === 1) {
    if (total === type.bits) builder.op("G_BITCAST", result, parts);
    else narrow(builder, result, assertExtension(builder, parts[0], extension, type.element.bits));
  } else if (type.isVector && !part.isVector) joinLanes(builder, result, parts);
  else if (total === type.bits) builder.merge(result, parts);
  else if (!type.isVector) narrow(builder, result, builder.merge(scalar(total), parts));
  else
    builder.merge(
      result,
      builder
        .unmerge(type.element, builder.merge(vector(total / type.element.bits, type.element), parts))
        .slice(0, type.length),
    );
}
