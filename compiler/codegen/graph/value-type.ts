// The types of a selection graph. They are interned, so `===` compares them. A pointer is an integer here.
import type { DataLayout } from "../../ir/data-layout.ts";
import { floatWidth, type FloatKind } from "../../ir/float.ts";
import { printType } from "../../ir/printer/print-type.ts";
import { nextPowerOfTwo } from "../../ir/sizes.ts";
import type { Type } from "../../ir/types.ts";
import { UnsupportedError } from "../../passes/pass.ts";

export class ValueType {
  /** Such as `i32`, `bf16` or `v2f16`. */
  readonly name: string;
  readonly bits: number;
  /** The format of a floating-point type, or of its lanes. */
  readonly float: FloatKind | undefined;
  /** 0 for a scalar. */
  readonly lanes: number;
  /** A scalar is its own element. */
  readonly element: ValueType;
  private readonly vectors = new Map<number, ValueType>();

  constructor(name: string, bits: number, float?: FloatKind, element?: ValueType) {
    this.name = name;
    this.bits = bits;
    this.float = float;
    this.lanes = element ? bits / element.bits : 0;
    this.element = element ?? this;
  }

  get isVector(): boolean {
    return this.lanes > 0;
  }

  get isInteger(): boolean {
    return this.lanes === 0 && this.bits > 0 && !this.float;
  }

  /** What a store of it writes. */
  get bytes(): number {
    return Math.ceil(this.bits / 8);
  }

  /** A vector of this scalar. */
  times(lanes: number): ValueType {
    let vector = this.vectors.get(lanes);
    if (!vector)
      this.vectors.set(
        lanes,
        (vector = new ValueType(`v${lanes}${this.name}`, lanes * this.bits, this.float, this)),
      );
    return vector;
  }

  /** The same shape with another element. */
  withElement(element: ValueType): ValueType {
    return this.isVector ? element.times(this.lanes) : element;
  }
}

const integers = new Map<number, ValueType>();

export function intType(bits: number): ValueType {
  let type = integers.get(bits);
  if (!type) integers.set(bits, (type = new ValueType(`i${bits}`, bits)));
  return type;
}

const floatType = (name: string, kind: FloatKind): ValueType => new ValueType(name, floatWidth(kind), kind);

/** The type of a node that has no result, or several. */
export const noValue: ValueType = new ValueType("none", 0);
export const i1: ValueType = intType(1);
export const i8: ValueType = intType(8);
export const i16: ValueType = intType(16);
export const i32: ValueType = intType(32);
export const i64: ValueType = intType(64);
export const i128: ValueType = intType(128);
export const f16: ValueType = floatType("f16", "half");
export const bf16: ValueType = floatType("bf16", "bfloat");
export const f32: ValueType = floatType("f32", "float");
export const f64: ValueType = floatType("f64", "double");

const floats: Partial<Record<FloatKind, ValueType>> = { half: f16, bfloat: bf16, float: f32, double: f64 };

/** Floating-point types wider than `double` can only be moved, so they are integers. */
export function valueTypeOf(type: Type, layout: DataLayout): ValueType {
  if (type.kind === "integer") return intType(type.bits);
  if (type.kind === "pointer") return intType(layout.pointerBits(type.addressSpace));
  if (type.kind === "float") return floats[type.name] ?? intType(type.bits);
  if (type.kind === "vector" && !type.scalable) return valueTypeOf(type.element, layout).times(type.length);
  throw new UnsupportedError(`a value of type ${printType(type)}`);
}

/** The greatest power of two that is less than the count. */
export function firstShare(count: number): number {
  return nextPowerOfTwo(count) / 2;
}
