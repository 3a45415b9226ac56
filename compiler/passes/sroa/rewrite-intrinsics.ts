// `memset`, `memcpy` and `memmove` on a piece. Each function returns whether the piece can still become a register.
import { attributesOfParameter, setAttributesOfParameter } from "../../ir/attributes.ts";
import { constantInt } from "../../ir/constants.ts";
import type { CallInstruction } from "../../ir/instructions/calls.ts";
import { alignmentAt } from "../../ir/sizes.ts";
import { isAggregate, scalarType, withScalarType } from "../../ir/types.ts";
import type { Value } from "../../ir/value.ts";
import { copyAliasTags } from "../editing/access-metadata.ts";
import { splat } from "../editing/splat.ts";
import { sizeOf } from "./partitions.ts";
import { isVolatile } from "./slices.ts";
import { isReinterpretable, reinterpret, repeatByte } from "./values.ts";
import type { Window } from "./window.ts";

interface Place {
  readonly pointer: Value;
  readonly align: number;
}

function setAlignment(call: CallInstruction, index: number, align: number): void {
  setAttributesOfParameter(call, index, attributesOfParameter(call, index).with("align", align));
}

/** For an operation that cannot be cut, and so lies within the piece. */
export function retarget(window: Window, call: CallInstruction): false {
  const { use } = window.slice;
  const old = use.value;
  use.set(window.address());
  setAlignment(call, use.index, window.align);
  window.agenda.discardIfUnused(old);
  return false;
}

/** The same operation on the window's bytes alone. */
function narrowed(window: Window, call: CallInstruction, places: readonly Place[]): CallInstruction {
  const pointers = places.map(({ pointer }) => pointer);
  const length = constantInt(call.operand(2).type, window.size);
  const overloads = [...pointers, length].map(({ type }) => type);
  const [name, leading] =
    places.length === 1 ? ["llvm.memset", [pointers[0], call.operand(1)]] : ["llvm.memcpy", pointers];
  const narrow = window.builder.intrinsic(name, overloads, [...leading, length, call.operand(3)]);
  places.forEach(({ align }, index) => setAlignment(narrow, index, align));
  copyAliasTags(call, narrow, window.offsetInSlice, places.length === 1 ? window.size : undefined);
  return narrow;
}

/** The piece's whole value after a `memset` of the window, if that can be computed. */
function pieceAfterSet(window: Window, byte: Value): Value | undefined {
  const { piece, builder, agenda, slice } = window;
  if (piece.integer) return window.withPart(repeatByte(builder, byte, window.size));
  const scalar = scalarType(piece.type);
  const scalarBits = agenda.layout.sizeInBits(scalar);
  if (piece.vector) {
    const lane = reinterpret(builder, repeatByte(builder, byte, scalarBits / 8), scalar);
    return window.withPart(splat(builder, lane, window.partType, "vsplat"));
  }
  const bytes = byte.context.vector(byte.type, sizeOf(slice));
  if (
    !window.isWholePiece ||
    !agenda.layout.isLegalInteger(scalarBits) ||
    !isReinterpretable(bytes, piece.type, agenda)
  )
    return undefined;
  const bits = repeatByte(builder, byte, scalarBits / 8);
  return splat(builder, bits, withScalarType(piece.type, bits.type), "vsplat");
}

export function rewriteSet(window: Window, call: CallInstruction): boolean {
  window.agenda.discard(call);
  const whole = pieceAfterSet(window, call.operand(1));
  if (whole) window.storePiece(whole, isVolatile(call));
  else narrowed(window, call, [{ pointer: window.address(), align: window.align }]);
  return whole !== undefined && !isVolatile(call);
}

function copiesOneRegister({ piece, isWholePiece, size, agenda }: Window): boolean {
  if (piece.vector || piece.integer) return true;
  return isWholePiece && !isAggregate(piece.type) && agenda.layout.sizeInBits(piece.type) === 8 * size;
}

/** The end of a copy that is not in this alloca. */
function otherEnd(window: Window, call: CallInstruction): Place {
  const index = 1 - window.slice.use.index;
  const base = call.operand(index);
  window.agenda.revisit(base);
  return {
    pointer: window.builder.bytesPast(base, window.offsetInSlice, `${base.name}.sroa_idx`),
    align: alignmentAt(attributesOfParameter(call, index).get("align") ?? 1, window.offsetInSlice),
  };
}

function copyThroughRegister(window: Window, call: CallInstruction): void {
  const { builder, piece, isWholePiece } = window;
  const volatile = isVolatile(call);
  const other = otherEnd(window, call);
  const own = { pointer: window.pieceAddress(volatile), align: window.align };
  const load = ({ pointer, align }: Place): Value => {
    const type = isWholePiece ? piece.type : window.partType;
    return Object.assign(window.inherit(builder.load(type, pointer, align, "copyload")), { volatile });
  };
  const store = (value: Value, { pointer, align }: Place): void => {
    window.inherit(builder.store(value, pointer, align)).volatile = volatile;
  };
  if (window.slice.use.index === 1)
    store(isWholePiece ? load(own) : window.readPart(window.loadPiece("load")), other);
  else
    store(isWholePiece ? load(other) : reinterpret(builder, window.withPart(load(other)), piece.type), own);
}

export function rewriteCopy(window: Window, call: CallInstruction): boolean {
  const inRegister = copiesOneRegister(window);
  if (!inRegister && window.piece.isReused && window.isWholeSlice) return false;
  window.agenda.discard(call);
  if (inRegister) copyThroughRegister(window, call);
  else {
    const places = [otherEnd(window, call), { pointer: window.address(), align: window.align }];
    narrowed(window, call, window.slice.use.index === 0 ? places.reverse() : places);
  }
  return inRegister && !isVolatile(call);
}
