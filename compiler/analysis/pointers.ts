// Where a pointer comes from. Instructions and constant expressions are treated alike.
import { asConstantInt, isNullValue } from "../ir/constants.ts";
import type { DataLayout } from "../ir/data-layout.ts";
import { Flag } from "../ir/opcodes.ts";
import { addressSpaceOf, elementType, isScalable, type Type } from "../ir/types.ts";
import type { Value } from "../ir/value.ts";
import { intrinsicOf, isCall } from "./effects.ts";
import { operatorOf, termOf } from "./values/term.ts";

/** A `getelementptr`, as an instruction or a constant. */
export interface Address {
  readonly sourceType: Type;
  readonly pointer: Value;
  readonly indices: readonly Value[];
  readonly flags: number;
}

/** In bytes, signed, at the pointer's index width: `constant`, plus each value times its scale. */
export interface Offset {
  readonly constant: bigint;
  readonly scales: ReadonlyMap<Value, bigint>;
}

export function asAddress(value: Value): Address | undefined {
  if (value.kind === "getelementptr") return value;
  if (value.kind !== "expression" || !value.details.sourceType) return undefined;
  const [pointer, ...indices] = value.operands;
  return { sourceType: value.details.sourceType, pointer, indices, flags: value.flags };
}

/** What an address adds to its pointer. Undefined if that depends on vscale. */
export function offsetOf({ sourceType, pointer, indices }: Address, layout: DataLayout): Offset | undefined {
  let constant = 0n;
  const scales = new Map<Value, bigint>();
  let outer: Type | undefined;
  for (const index of indices) {
    const known = asConstantInt(index)?.signedValue;
    const type: Type = outer ? elementType(outer, Number(known ?? 0))! : sourceType;
    if (known !== 0n) {
      if (isScalable(type)) return undefined;
      if (outer?.kind === "struct") constant += BigInt(layout.structLayout(outer).offsets[Number(known)]);
      else {
        const stride = BigInt(outer?.kind === "vector" ? layout.storeSize(type) : layout.allocSize(type));
        if (known !== undefined) constant += known * stride;
        else if (stride !== 0n) scales.set(index, (scales.get(index) ?? 0n) + stride);
      }
    }
    outer = type;
  }
  return { constant: BigInt.asIntN(layout.indexBits(addressSpaceOf(pointer.type)), constant), scales };
}

export function constantOffsetOf(address: Address, layout: DataLayout): bigint | undefined {
  const offset = offsetOf(address, layout);
  return offset?.scales.size === 0 ? offset.constant : undefined;
}

/** The operand of a cast from one pointer type to another. */
function castPointer(value: Value): Value | undefined {
  const operator = operatorOf(value);
  if (value.type.kind !== "pointer" || (operator !== "bitcast" && operator !== "addrspacecast"))
    return undefined;
  const [source] = termOf(value)!.operands;
  return source.type.kind === "pointer" ? source : undefined;
}

/** The argument that a call promises to return. */
export function returnedArgument(value: Value): Value | undefined {
  return isCall(value)
    ? value.args.find((_, index) => value.attributesOfArgument(index).has("returned"))
    : undefined;
}

/** It bounds the work for one pointer. In unreachable code the steps can even go round in a circle. */
const stepLimit = 64;

function follow(start: Value, step: (value: Value) => Value | undefined): Value {
  let value = start;
  for (let count = 0; count < stepLimit; count++) {
    const next = step(value);
    if (!next) break;
    value = next;
  }
  return value;
}

/** Looks through casts and addresses whose indices are all zero. */
export function stripPointerCasts(pointer: Value): Value {
  return follow(pointer, (value) => {
    const address = asAddress(value);
    return address?.indices.every(isNullValue)
      ? address.pointer
      : (castPointer(value) ?? returnedArgument(value));
  });
}

/** Splits a pointer into a base in the same address space and a constant number of bytes. */
export function stripConstantOffsets(
  pointer: Value,
  layout: DataLayout,
  inBoundsOnly = false,
): { base: Value; offset: bigint } {
  let offset = 0n;
  const base = follow(pointer, (value) => {
    const address = asAddress(value);
    if (address) {
      const step =
        inBoundsOnly && !(address.flags & Flag.inbounds) ? undefined : constantOffsetOf(address, layout);
      offset += step ?? 0n;
      return step === undefined ? undefined : address.pointer;
    }
    if (value.kind === "alias") return value.isInterposable ? undefined : value.target;
    const source = castPointer(value) ?? returnedArgument(value);
    return source && addressSpaceOf(source.type) === addressSpaceOf(value.type) ? source : undefined;
  });
  return { base, offset: BigInt.asIntN(layout.indexBits(addressSpaceOf(pointer.type)), offset) };
}

const addressKeepers = new Set<string | undefined>([
  "llvm.launder.invariant.group",
  "llvm.strip.invariant.group",
  "llvm.ptrmask",
]);

/** The alloca, global, argument or other source that a pointer is based on, as far as that can be seen. */
export function underlyingObject(pointer: Value): Value {
  return follow(pointer, (value) => {
    if (value.kind === "alias") return value.isInterposable ? undefined : value.target;
    if (value.kind === "phi") return value.operandCount === 1 ? value.operand(0) : undefined;
    if (value.kind === "call" && addressKeepers.has(intrinsicOf(value))) return value.operand(0);
    const base = asAddress(value)?.pointer;
    return base?.type.kind === "pointer" ? base : (castPointer(value) ?? returnedArgument(value));
  });
}
