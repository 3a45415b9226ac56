// The type patterns of intrinsics.tsv. A pattern is words joined by colons:
// - a fixed type: `i32`, `float`, `ptr:3`, `vector:4:i32`, `scalable:16:i1`;
// - an overload, which the function's name spells out: `any`, `anyint`, `anyfloat`, `anyvector`, `anyptr`,
//   and `anypointers:N`, a vector of pointers as long as overload N;
// - a type derived from overload N: `same:N`, `lanes:N:i1` and the others of `derivations`.
import type { Context } from "./context.ts";
import { floatFormats, type FloatKind } from "./float.ts";
import type { Intrinsic } from "./intrinsics.ts";
import {
  haveSameShape,
  scalarBits,
  scalarType,
  subtypes,
  withScalarType,
  type FunctionType,
  type Type,
} from "./types.ts";

const floatsByWidth: Readonly<Record<number, FloatKind | undefined>> = {
  16: "half",
  32: "float",
  64: "double",
};

/** The type with narrower or wider elements. Only floats that get narrower stay floats. */
function resized(type: Type, factor: number): Type | undefined {
  const bits = scalarBits(type) * factor;
  const float = scalarType(type).kind === "float" && factor < 1 ? floatsByWidth[bits] : undefined;
  if (float) return withScalarType(type, type.context.float(float));
  return bits >= 1 && Number.isInteger(bits) ? withScalarType(type, type.context.integer(bits)) : undefined;
}

function relengthened(type: Type | undefined, factor: number): Type | undefined {
  if (type?.kind !== "vector" || !Number.isInteger(type.length * factor)) return undefined;
  return type.context.vector(type.element, type.length * factor, type.scalable);
}

const derivations: Readonly<
  Record<string, ((overload: Type, detail: string) => Type | undefined) | undefined>
> = {
  same: (type) => type,
  element: (type) => (type.kind === "vector" ? type.element : undefined),
  extended: (type) => resized(type, 2),
  truncated: (type) => resized(type, 1 / 2),
  integers: (type) => (type.kind === "vector" ? resized(type, 1) : undefined),
  halves: (type) => relengthened(resized(type, 1 / 2), 2),
  quarters: (type) => relengthened(resized(type, 1 / 4), 4),
  fraction: (type, divisor) =>
    type.kind === "vector" && type.length % Number(divisor) === 0
      ? type.context.vector(type.element, type.length / Number(divisor), type.scalable)
      : undefined,
};

function fixedType(context: Context, [word, detail, ...rest]: string[]): Type {
  switch (word) {
    case "ptr":
      return context.pointerTo(context.i8, Number(detail));
    case "vector":
    case "scalable":
      return context.vector(fixedType(context, rest), Number(detail), word === "scalable");
    case "metadata":
    case "token":
    case "x86_amx":
      return context.simple(word);
    case "svcount":
      return context.target("aarch64.svcount", [], []);
    default:
      return word in floatFormats ? context.float(word as FloatKind) : context.integer(Number(word.slice(1)));
  }
}

/** The type of a pattern that is not itself an overload, unless the overloads do not allow one. */
function determinedType(context: Context, words: string[], overloads: readonly Type[]): Type | undefined {
  const [word, slot, ...rest] = words;
  const derive = derivations[word];
  if (!derive && word !== "lanes") return fixedType(context, words);
  const overload = overloads.at(Number(slot));
  if (!overload) return undefined;
  if (derive) return derive(overload, rest[0]);
  const element = determinedType(context, rest, overloads);
  return element && withScalarType(overload, element);
}

function isOverload(pattern: string): boolean {
  return pattern.startsWith("any");
}

function fitsPattern(type: Type, pattern: string, overloads: readonly Type[]): boolean {
  const words = pattern.split(":");
  switch (words[0]) {
    case "any":
      return true;
    case "anyint":
      return scalarType(type).kind === "integer";
    case "anyfloat":
      return scalarType(type).kind === "float";
    case "anyvector":
      return type.kind === "vector";
    case "anyptr":
      return type.kind === "pointer";
    case "anypointers":
      return (
        type.kind === "vector" &&
        type.element.kind === "pointer" &&
        haveSameShape(type, overloads[Number(words[1])])
      );
    case "ptr":
      return type.kind === "pointer" && type.addressSpace === Number(words[1]);
    default:
      return type === determinedType(type.context, words, overloads);
  }
}

/** A function's result as the list that an intrinsic's `results` is compared with. */
function resultTypes(result: Type, patterns: readonly string[]): readonly Type[] {
  if (patterns.length < 2) return result.kind === "void" && patterns[0] !== "any" ? [] : [result];
  return result.kind === "struct" && result.name === undefined && !result.packed ? result.fields : [];
}

type IntrinsicMatch =
  | { readonly overloads: Type[] }
  | { readonly mismatch: "return" | "argument" | "vararg" };

export function matchIntrinsic(intrinsic: Intrinsic, type: FunctionType): IntrinsicMatch {
  const results = resultTypes(type.result, intrinsic.results);
  if (results.length !== intrinsic.results.length) return { mismatch: "return" };
  const types = [...results, ...type.parameters];
  const patterns = [...intrinsic.results, ...intrinsic.parameters];
  const overloads = types.filter((_, index) => isOverload(patterns[index] ?? ""));

  const isMisfit = (part: Type, index: number): boolean =>
    index >= patterns.length || !fitsPattern(part, patterns[index], overloads);
  // A bad overload is the cause, where the types that derive from it fail too.
  const badOverload = types.findIndex(
    (part, index) => isOverload(patterns[index] ?? "") && isMisfit(part, index),
  );
  const misfit = badOverload >= 0 ? badOverload : types.findIndex(isMisfit);
  if (misfit >= 0) return { mismatch: misfit < results.length ? "return" : "argument" };
  const complete = types.length === patterns.length && type.variadic === intrinsic.variadic;
  return complete ? { overloads } : { mismatch: "vararg" };
}

export function intrinsicType(
  context: Context,
  intrinsic: Intrinsic,
  overloads: readonly Type[],
): FunctionType {
  let slot = 0;
  const typeOf = (pattern: string): Type => {
    const type = isOverload(pattern)
      ? overloads.at(slot++)
      : determinedType(context, pattern.split(":"), overloads);
    if (!type) throw new Error(`these overloads do not fit ${intrinsic.name}`);
    return type;
  };
  const results = intrinsic.results.map(typeOf);
  const result = results.length > 1 ? context.struct(results) : (results[0] ?? context.void);
  return context.function(result, intrinsic.parameters.map(typeOf), intrinsic.variadic);
}

const simpleSuffixes = {
  void: "isVoid",
  metadata: "Metadata",
  x86_amx: "x86amx",
  label: "label",
  token: "token",
};

function mangleType(type: Type): string {
  const all = (types: readonly Type[]): string => types.map(mangleType).join("");
  switch (type.kind) {
    case "integer":
      return `i${type.bits}`;
    case "float":
      return `${type.name === "bfloat" ? "b" : type.name === "ppc_fp128" ? "ppc" : ""}f${type.bits}`;
    case "pointer":
      return `p${type.addressSpace}${type.pointee ? mangleType(type.pointee) : ""}`;
    case "vector":
      return `${type.scalable ? "nx" : ""}v${type.length}${mangleType(type.element)}`;
    case "array":
      return `a${type.length}${mangleType(type.element)}`;
    case "struct":
      return type.name === undefined ? `sl_${all(type.fields)}s` : `s_${type.name}s`;
    case "function":
      return `f_${all([type.result, ...type.parameters])}${type.variadic ? "vararg" : ""}f`;
    case "target":
      return `t${[type.name, ...type.types.map(mangleType), ...type.integers].join("_")}t`;
    default:
      return simpleSuffixes[type.kind];
  }
}

/** The name of the function that declares the intrinsic for these types, such as `llvm.abs.v4i32`. */
export function mangleIntrinsic(intrinsic: Intrinsic, overloads: readonly Type[]): string {
  return [intrinsic.name, ...overloads.map(mangleType)].join(".");
}

/** Whether mangling cannot tell the type from others, because a struct in it has no name. */
export function manglesAmbiguously(type: Type): boolean {
  return type.kind === "struct" && type.name !== undefined
    ? type.name === ""
    : subtypes(type).some(manglesAmbiguously);
}
