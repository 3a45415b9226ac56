import { unfoldedExpression, type ConstantExpression } from "../compound-constants.ts";
import {
  allOnes,
  constantAggregate,
  constantFloat,
  constantInt,
  isNullValue,
  nullValue,
  poison,
  undef,
  type Constant,
} from "../constants.ts";
import { convertFloat, floatFromInteger, floatToInteger } from "../float-arithmetic.ts";
import type { CastOpcode } from "../opcodes.ts";
import { haveSameShape, scalarBits, type Type } from "../types.ts";
import { laneOf } from "./elements.ts";
import { buildAggregate, foldLanes } from "./lanes.ts";

/** The casts that a constant expression can be. */
export const expressionCasts: ReadonlySet<CastOpcode> = new Set<CastOpcode>([
  "trunc",
  "ptrtoint",
  "ptrtoaddr",
  "inttoptr",
  "bitcast",
  "addrspacecast",
]);

/** These cannot give every bit pattern, so of `undef` they give zero. */
const wideningCasts = new Set<CastOpcode>(["zext", "sext", "uitofp", "sitofp"]);

/** The one cast that does the work of two, where that needs no data layout. */
function combinedCast(inner: ConstantExpression, outer: CastOpcode, type: Type): CastOpcode | undefined {
  if (outer === "trunc")
    return inner.opcode === "trunc" || inner.opcode === "ptrtoint" ? inner.opcode : undefined;
  if (outer !== inner.opcode) return undefined;
  if (outer === "addrspacecast")
    return inner.operand(0).type === type ? "bitcast" : type.context.typedPointers ? undefined : outer;
  return outer === "bitcast" ? outer : undefined;
}

function foldBitcast(value: Constant, type: Type): Constant | undefined {
  if (scalarBits(value.type) > 0 && scalarBits(type) > 0 && value === allOnes(value.type))
    return allOnes(type);
  if (value.kind !== "int" && value.kind !== "float") return undefined;
  if (type.kind === "vector")
    return constantCast("bitcast", constantAggregate(type.context.vector(value.type, 1), [value]), type);
  // The halves of a `ppc_fp128` are in an order that depends on the target.
  if ([value.type, type].some((side) => side.kind === "float" && side.name === "ppc_fp128")) return undefined;
  if (value.kind === "float" && type.kind === "float") return undefined;
  const bits = value.kind === "int" ? value.value : value.bits;
  if (type.kind === "float") return constantFloat(type, bits);
  return type.kind === "integer" ? constantInt(type, bits) : undefined;
}

function foldScalarCast(opcode: CastOpcode, value: Constant, type: Type): Constant | undefined {
  if (value.kind === "int") {
    const integer = opcode === "sext" || opcode === "sitofp" ? value.signedValue : value.value;
    if (type.kind === "float") return constantFloat(type, floatFromInteger(integer, type.name));
    return type.kind === "integer" ? constantInt(type, integer) : undefined;
  }
  if (value.kind !== "float") return undefined;
  if (type.kind === "float") return constantFloat(type, convertFloat(value.bits, value.type.name, type.name));
  const integer = floatToInteger(value.bits, value.type.name);
  const wrap = opcode === "fptosi" ? "asIntN" : "asUintN";
  return integer !== undefined && BigInt[wrap](scalarBits(type), integer) === integer
    ? constantInt(type, integer)
    : poison(type);
}

function foldCast(opcode: CastOpcode, value: Constant, type: Type): Constant | undefined {
  if (value.type === type) return value;
  if (value.kind === "poison") return poison(type);
  if (value.kind === "undef") return wideningCasts.has(opcode) ? nullValue(type) : undef(type);
  if (isNullValue(value) && opcode !== "addrspacecast" && type.kind !== "x86_amx") return nullValue(type);
  if (value.kind === "expression" && value.opcode !== "splat") {
    const combined = combinedCast(value, opcode, type);
    if (combined) return constantCast(combined, value.operand(0), type);
    if (type.kind !== "vector" || type.scalable || !haveSameShape(type, value.type)) return undefined;
    return buildAggregate(type, (index) => constantCast(opcode, laneOf(value, index), type.element));
  }
  if (type.kind === "vector" && haveSameShape(type, value.type))
    return foldLanes(type, [value], (lane) => constantCast(opcode, lane, type.element));
  return opcode === "bitcast" ? foldBitcast(value, type) : foldScalarCast(opcode, value, type);
}

/** The folded cast, or else a constant expression if the opcode can be one. */
export function constantCast(opcode: CastOpcode, value: Constant, type: Type): Constant | undefined {
  return (
    foldCast(opcode, value, type) ??
    (expressionCasts.has(opcode) ? unfoldedExpression(opcode, type, [value]) : undefined)
  );
}
