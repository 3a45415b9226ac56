// Reads constants as the bytes that they are in memory.
import {
  allOnes,
  constantInt,
  elementAt,
  isNullValue,
  isUndefOrPoison,
  nullValue,
  poison,
  undef,
  type Constant,
} from "../../ir/constants.ts";
import type { DataLayout } from "../../ir/data-layout.ts";
import { constantCast } from "../../ir/fold/casts.ts";
import {
  addressSpaceOf,
  isAggregate,
  isScalable,
  scalarBits,
  scalarType,
  type Type,
} from "../../ir/types.ts";
import type { Value } from "../../ir/value.ts";
import { constantsAt, memberAt } from "../constant-contents.ts";
import { stripConstantOffsets, stripPointerCasts, underlyingObject } from "../pointers.ts";
import { foldCast } from "./casts.ts";

/** Padding and undef read as zero. An address has no known bytes. */
function byteAt(constant: Constant, offset: number, layout: DataLayout): bigint | undefined {
  const size = layout.storeSize(constant.type);
  if (offset < 0 || offset >= size || isNullValue(constant) || isUndefOrPoison(constant)) return 0n;
  if (constant.kind === "int" || constant.kind === "float") {
    if (constant.type.bits % 8 !== 0 || (constant.kind === "float" && constant.type.name === "ppc_fp128"))
      return undefined;
    return (
      ((constant.kind === "int" ? constant.value : constant.bits) >>
        BigInt(8 * (layout.bigEndian ? size - 1 - offset : offset))) &
      0xffn
    );
  }
  if (constant.kind === "expression")
    return constant.opcode === "inttoptr" &&
      constant.operand(0).type === layout.pointerSizedType(constant.type)
      ? byteAt(constant.operand(0), offset, layout)
      : undefined;
  const [index, start] = memberAt(constant.type, offset, layout) ?? [-1, 0];
  const member = elementAt(constant, index);
  return member && byteAt(member, offset - start, layout);
}

function isNonIntegral(type: Type, layout: DataLayout): boolean {
  return scalarType(type).kind === "pointer" && layout.isNonIntegral(addressSpaceOf(type));
}

const widestRead = 32;

function reinterpret(
  constant: Constant,
  offset: number,
  type: Type,
  layout: DataLayout,
): Constant | undefined {
  const size = layout.storeSize(type);
  if (
    !["integer", "float", "pointer"].includes(scalarType(type).kind) ||
    isScalable(type) ||
    size > widestRead
  )
    return undefined;
  if (offset <= -size) return poison(type);
  let value = 0n;
  for (let index = 0; index < size; index++) {
    const byte = byteAt(constant, offset + (layout.bigEndian ? index : size - 1 - index), layout);
    if (byte === undefined) return undefined;
    value = (value << 8n) | byte;
  }
  const bits = constantInt(type.context.integer(layout.sizeInBits(type)), value);
  if (bits.value === 0n) return nullValue(type);
  if (scalarType(type).kind !== "pointer") return foldCast("bitcast", bits, type, layout);
  const address = isNonIntegral(type, layout)
    ? undefined
    : foldCast("bitcast", bits, layout.pointerSizedType(type), layout);
  return address && constantCast("inttoptr", address, type);
}

/** What any load from a constant gives, if all its bits are alike. */
function loadUniform(constant: Constant, type: Type, layout: DataLayout): Constant | undefined {
  if (isUndefOrPoison(constant)) return constant.kind === "poison" ? poison(type) : undef(type);
  if (layout.sizeInBits(constant.type) % 8 !== 0) return undefined;
  if (isNullValue(constant) && type.kind !== "x86_amx") return nullValue(type);
  return scalarBits(type) > 0 && scalarBits(constant.type) > 0 && constant === allOnes(constant.type)
    ? allOnes(type)
    : undefined;
}

function loadWhole(constant: Constant, type: Type, layout: DataLayout): Constant | undefined {
  const from = constant.type;
  if (from === type) return constant;
  if (layout.sizeInBits(from) < layout.sizeInBits(type) || isScalable(from) !== isScalable(type))
    return undefined;
  const uniform = loadUniform(constant, type, layout);
  if (uniform || isAggregate(from) || isAggregate(type)) return uniform;
  if (
    layout.sizeInBits(from) !== layout.sizeInBits(type) ||
    isNonIntegral(from, layout) ||
    isNonIntegral(type, layout)
  )
    return undefined;
  if (from.kind === "pointer")
    return type.kind === "integer" ? foldCast("ptrtoint", constant, type, layout) : undefined;
  if (type.kind === "pointer")
    return from.kind === "integer" ? foldCast("inttoptr", constant, type, layout) : undefined;
  return scalarBits(from) > 0 && scalarBits(type) > 0
    ? foldCast("bitcast", constant, type, layout)
    : undefined;
}

/** What a load gives at a byte offset into memory that holds a constant. */
function loadFromConstant(
  constant: Constant,
  offset: number,
  type: Type,
  layout: DataLayout,
): Constant | undefined {
  for (const member of constantsAt(constant, offset, layout)) {
    const loaded = loadWhole(member, type, layout);
    if (loaded) return loaded;
  }
  if (isScalable(constant.type)) return undefined;
  if (offset >= layout.allocSize(constant.type)) return poison(type);
  return loadUniform(constant, type, layout) ?? reinterpret(constant, offset, type, layout);
}

function withoutGroupMarkers(pointer: Value): Value {
  const source = stripPointerCasts(pointer);
  return source.kind === "call" && source.intrinsic?.endsWith(".invariant.group")
    ? source.operand(0)
    : source;
}

/** What a load gives if its pointer is into a constant global. */
export function foldLoad(
  pointer: Value,
  type: Type,
  layout: DataLayout,
  extraOffset = 0n,
): Constant | undefined {
  const global = underlyingObject(pointer);
  const contents = global.kind === "variable" && global.isConstant ? global.definitiveInitializer : undefined;
  if (!contents) return undefined;
  let total = extraOffset;
  for (let at = pointer, last; at !== last;) {
    const { base, offset } = stripConstantOffsets((last = at), layout);
    total += offset;
    if (base === global) return loadFromConstant(contents, Number(total), type, layout);
    at = withoutGroupMarkers(base);
  }
  return loadUniform(contents, type, layout);
}
