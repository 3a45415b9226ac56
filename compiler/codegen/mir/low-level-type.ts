// The types of generic machine instructions: sizes, with no difference between integers and floats.
import type { DataLayout } from "../../ir/data-layout.ts";
import type { Type } from "../../ir/types.ts";

const interned = new Map<string, LowLevelType>();

/** Interned, so `===` compares them. */
export class LowLevelType {
  /** As MIR spells it, such as `s32`, `p1` or `<2 x s16>`. */
  readonly text: string;
  readonly bits: number;
  /** The type itself, unless it is a vector. */
  readonly element: LowLevelType;
  /** 1 unless it is a vector. */
  readonly length: number;
  /** Of a pointer or a vector of pointers. */
  readonly addressSpace: number | undefined;

  constructor(text: string, bits: number, addressSpace?: number, element?: LowLevelType) {
    this.text = text;
    this.bits = bits;
    this.addressSpace = addressSpace;
    this.element = element ?? this;
    this.length = element ? bits / element.bits : 1;
  }

  get isVector(): boolean {
    return this.element !== this;
  }

  get isPointer(): boolean {
    return !this.isVector && this.addressSpace !== undefined;
  }

  get isScalar(): boolean {
    return !this.isVector && this.addressSpace === undefined;
  }

  get bytes(): number {
    return Math.ceil(this.bits / 8);
  }

  /** The same shape, made of another element. */
  withElement(element: LowLevelType): LowLevelType {
    return vector(this.length, element);
  }
}

function intern(text: string, bits: number, addressSpace?: number, element?: LowLevelType): LowLevelType {
  const key = `${text}:${bits}`;
  let type = interned.get(key);
  if (!type) interned.set(key, (type = new LowLevelType(text, bits, addressSpace, element)));
  return type;
}

export function scalar(bits: number): LowLevelType {
  return intern(`s${bits}`, bits);
}

export function pointer(addressSpace: number, bits: number): LowLevelType {
  return intern(`p${addressSpace}`, bits, addressSpace);
}

/** A vector of one element is that element. */
export function vector(length: number, element: LowLevelType): LowLevelType {
  if (length === 1) return element;
  return intern(`<${length} x ${element.text}>`, length * element.bits, element.addressSpace, element);
}

export const s1: LowLevelType = scalar(1);
export const s16: LowLevelType = scalar(16);
export const s32: LowLevelType = scalar(32);
export const s64: LowLevelType = scalar(64);

/** An aggregate is one wide scalar. */
export function lowLevelTypeOf(type: Type, layout: DataLayout): LowLevelType {
  if (type.kind === "vector") return vector(type.length, lowLevelTypeOf(type.element, layout));
  if (type.kind === "pointer") return pointer(type.addressSpace, layout.pointerBits(type.addressSpace));
  return scalar(type.kind === "token" ? 0 : layout.sizeInBits(type));
}
