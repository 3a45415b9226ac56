// Types are interned by their context, so `===` compares them.
import type { Context } from "./context.ts";
import type { FloatKind } from "./float.ts";
import { Content, contentsOf } from "./type-contents.ts";

export interface TypeBase {
  readonly context: Context;
  readonly id: number;
  /** Kept by `contentsOf`, and 0 until then. */
  contents: number;
}

export interface SimpleType extends TypeBase {
  readonly kind: "void" | "label" | "metadata" | "token" | "x86_amx";
}

export interface IntegerType extends TypeBase {
  readonly kind: "integer";
  readonly bits: number;
}

export interface FloatType extends TypeBase {
  readonly kind: "float";
  readonly name: FloatKind;
  readonly bits: number;
}

export interface PointerType extends TypeBase {
  readonly kind: "pointer";
  readonly addressSpace: number;
  /** Only in the typed-pointer dialect. */
  readonly pointee: Type | undefined;
}

export interface VectorType extends TypeBase {
  readonly kind: "vector";
  readonly element: Type;
  /** For a scalable vector, the length when vscale is 1. */
  readonly length: number;
  readonly scalable: boolean;
}

export interface ArrayType extends TypeBase {
  readonly kind: "array";
  readonly element: Type;
  readonly length: number;
  /** Differs from `length` only past 2^53. */
  readonly exactLength: number | bigint;
}

export interface StructType extends TypeBase {
  readonly kind: "struct";
  /** Undefined for a literal struct, and empty for a numbered one. */
  readonly name: string | undefined;
  fields: readonly Type[];
  packed: boolean;
  opaque: boolean;
}

export interface FunctionType extends TypeBase {
  readonly kind: "function";
  readonly result: Type;
  readonly parameters: readonly Type[];
  readonly variadic: boolean;
}

export interface TargetType extends TypeBase {
  readonly kind: "target";
  readonly name: string;
  readonly types: readonly Type[];
  readonly integers: readonly number[];
}

export type Type =
  | SimpleType
  | IntegerType
  | FloatType
  | PointerType
  | VectorType
  | ArrayType
  | StructType
  | FunctionType
  | TargetType;

/** A vector's element type, or the type itself. */
export function scalarType(type: Type): Type {
  return type.kind === "vector" ? type.element : type;
}

/** `scalar` in the shape of `shape`: a vector of it if `shape` is a vector. */
export function withScalarType(shape: Type, scalar: Type): Type {
  return shape.kind === "vector" ? shape.context.vector(scalar, shape.length, shape.scalable) : scalar;
}

/** The width of an integer or floating-point type, or of a vector's elements. Otherwise 0. */
export function scalarBits(type: Type): number {
  const scalar = scalarType(type);
  return scalar.kind === "integer" || scalar.kind === "float" ? scalar.bits : 0;
}

/** The width that needs no data layout, with vscale as 1. It is 0 for pointers and aggregates. */
export function primitiveBits(type: Type): number {
  if (type.kind === "x86_amx") return 8192;
  return scalarBits(type) * (type.kind === "vector" ? type.length : 1);
}

/** The address space of a pointer or of a vector of pointers. */
export function addressSpaceOf(type: Type): number {
  const scalar = scalarType(type);
  if (scalar.kind !== "pointer") throw new Error(`a ${scalar.kind} type has no address space`);
  return scalar.addressSpace;
}

/** An integer, a floating-point number or a pointer. */
export function isScalar({ kind }: Type): boolean {
  return kind === "integer" || kind === "float" || kind === "pointer";
}

export function isAggregate(type: Type): type is StructType | ArrayType {
  return type.kind === "struct" || type.kind === "array";
}

/** Whether an instruction can produce it. */
export function isFirstClass(type: Type): boolean {
  return type.kind !== "function" && type.kind !== "void" && !(type.kind === "struct" && type.opaque);
}

export function isScalableVector(type: Type): boolean {
  return type.kind === "vector" && type.scalable;
}

/** Whether both are scalars, or both are vectors of one length. */
export function haveSameShape(a: Type, b: Type): boolean {
  if (a.kind !== "vector" || b.kind !== "vector") return a.kind !== "vector" && b.kind !== "vector";
  return a.length === b.length && a.scalable === b.scalable;
}

/** The number of fields or elements. It is 0 for a scalar. */
export function elementCount(type: Type): number {
  if (type.kind === "struct") return type.fields.length;
  return type.kind === "array" || type.kind === "vector" ? type.length : 0;
}

/** The type of a field or element. Only a struct's index is checked. */
export function elementType(type: Type, index: number): Type | undefined {
  if (type.kind === "struct") return type.fields[index];
  return type.kind === "array" || type.kind === "vector" ? type.element : undefined;
}

/** The type that `extractvalue` finds at the indices, if they are valid. */
export function memberType(aggregate: Type, indices: readonly number[]): Type | undefined {
  let type: Type | undefined = aggregate;
  for (const index of indices) {
    if (!type || !isAggregate(type) || index >= elementCount(type)) return undefined;
    type = elementType(type, index);
  }
  return type;
}

/** The types that this one is written in terms of. */
export function subtypes(type: Type): readonly Type[] {
  switch (type.kind) {
    case "pointer":
      return type.pointee ? [type.pointee] : [];
    case "vector":
    case "array":
      return [type.element];
    case "struct":
      return type.fields;
    case "function":
      return [type.result, ...type.parameters];
    case "target":
      return type.types;
    default:
      return [];
  }
}

/** Whether it has a size in memory. */
export function isSized(type: Type): boolean {
  return (contentsOf(type) & Content.sizeless) === 0;
}

export function isScalable(type: Type): boolean {
  return (contentsOf(type) & Content.scalable) !== 0;
}

/** Whether it holds a target type that cannot live in such a place. */
export function isMisplaced(type: Type, place: "global" | "local"): boolean {
  return (contentsOf(type) & (place === "global" ? Content.neverGlobal : Content.neverLocal)) !== 0;
}

/** Floats, vectors of them, arrays of those, and literal structs of one such type. */
export function allowsFastMath(result: Type): boolean {
  let type = result;
  if (type.kind === "struct" && type.name === undefined && new Set(type.fields).size === 1)
    type = type.fields[0];
  while (type.kind === "array") type = type.element;
  return scalarType(type).kind === "float";
}
