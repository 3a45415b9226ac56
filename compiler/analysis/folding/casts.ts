// The casts that need a data layout to fold.
import {
  constantFloat,
  constantInt,
  elementAt,
  isNullValue,
  isUndefOrPoison,
  undef,
  type Constant,
} from "../../ir/constants.ts";
import type { DataLayout } from "../../ir/data-layout.ts";
import { constantBinary } from "../../ir/fold/arithmetic.ts";
import { constantCast } from "../../ir/fold/casts.ts";
import { buildAggregate } from "../../ir/fold/lanes.ts";
import type { CastOpcode } from "../../ir/opcodes.ts";
import { elementCount, isScalable, scalarBits, scalarType, type Type } from "../../ir/types.ts";
import { asAddress, stripConstantOffsets } from "../pointers.ts";
import { lowMask } from "../values/integers.ts";
import { pattern } from "../values/pattern.ts";

/** The bits of each lane laid end to end, as `bitcast` sees them. Lanes that are wholly undef stay so. */
function repackLanes(constant: Constant, type: Type, layout: DataLayout): Constant | undefined {
  const lanes =
    constant.type.kind === "vector"
      ? Array.from({ length: elementCount(constant.type) }, (_, lane) => elementAt(constant, lane))
      : [constant];
  const [from, to] = [scalarBits(constant.type), scalarBits(type)];
  const target = scalarType(type);
  const place = (lane: number, width: number): bigint =>
    BigInt(layout.bigEndian ? lanes.length * from - (lane + 1) * width : lane * width);
  let whole = 0n;
  for (const [index, lane] of lanes.entries()) {
    if (!lane || !(lane.kind === "int" || lane.kind === "float" || isUndefOrPoison(lane))) return undefined;
    whole |=
      (lane.kind === "int" ? lane.value : lane.kind === "float" ? lane.bits : 0n) << place(index, from);
  }
  const laneAt = (index: number): Constant => {
    const source = to <= from && from % to === 0 ? lanes[Math.floor((index * to) / from)] : undefined;
    if (source && isUndefOrPoison(source)) return undef(target);
    const bits = (whole >> place(index, to)) & lowMask(to);
    return target.kind === "float" ? constantFloat(target, bits) : constantInt(target, bits);
  };
  return type.kind === "vector" ? buildAggregate(type, laneAt) : laneAt(0);
}

/** Truncates or zero-extends. */
export function resizeInteger(value: Constant, type: Type): Constant | undefined {
  return constantCast(scalarBits(value.type) > scalarBits(type) ? "trunc" : "zext", value, type);
}

export function castOperand(opcode: CastOpcode, value: Constant): Constant | undefined {
  return value.kind === "expression" && value.opcode === opcode ? value.operand(0) : undefined;
}

const opposite = pattern("neg(x)");

/** A pointer's address as an integer constant of any width. */
function addressOf(pointer: Constant, layout: DataLayout): Constant | undefined {
  const integer = castOperand("inttoptr", pointer);
  if (integer) return resizeInteger(integer, layout.pointerSizedType(pointer.type));
  const address = pointer.type.kind === "pointer" ? asAddress(pointer) : undefined;
  if (!address) return undefined;
  const indexType = layout.indexType(pointer.type);
  const { base, offset } = stripConstantOffsets(pointer, layout);
  if (isNullValue(base)) return constantInt(indexType, offset);
  const subtracted = address.sourceType === pointer.context.i8 ? opposite(address.indices[0])?.x : undefined;
  const start =
    subtracted?.type === indexType
      ? constantCast("ptrtoint", address.pointer as Constant, indexType)
      : undefined;
  return start && indexType === layout.pointerSizedType(pointer.type)
    ? constantBinary("sub", start, subtracted as Constant)
    : undefined;
}

function isRepackable(type: Type): boolean {
  const scalar = scalarType(type);
  return (
    !isScalable(type) &&
    (scalar.kind === "integer" || (scalar.kind === "float" && scalar.name !== "ppc_fp128"))
  );
}

export function foldCast(
  opcode: CastOpcode,
  value: Constant,
  type: Type,
  layout: DataLayout,
): Constant | undefined {
  if (opcode === "ptrtoint") {
    const address = addressOf(value, layout);
    if (address) return resizeInteger(address, type);
  }
  const pointer = opcode === "inttoptr" ? castOperand("ptrtoint", value) : undefined;
  if (pointer?.type === type && scalarBits(value.type) >= scalarBits(layout.pointerSizedType(type)))
    return pointer;
  const changesLanes =
    (opcode === "bitcast" && scalarBits(value.type) !== scalarBits(type)) ||
    (value.type.kind !== type.kind && opcode === "bitcast");
  const repacked =
    changesLanes && !isUndefOrPoison(value) && isRepackable(type) && isRepackable(value.type)
      ? repackLanes(value, type, layout)
      : undefined;
  return repacked ?? constantCast(opcode, value, type);
}
