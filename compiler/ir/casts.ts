import type { CastOpcode } from "./opcodes.ts";
import {
  addressSpaceOf,
  haveSameShape,
  isAggregate,
  isFirstClass,
  isScalableVector,
  primitiveBits,
  scalarBits,
  scalarType,
  type Type,
} from "./types.ts";

function laneCount(type: Type): number {
  return type.kind === "vector" ? type.length : 1;
}

function isValidBitcast(from: Type, to: Type): boolean {
  const source = scalarType(from);
  const target = scalarType(to);
  if (isScalableVector(from) !== isScalableVector(to)) return false;
  if (source.kind !== "pointer" && target.kind !== "pointer")
    return primitiveBits(from) === primitiveBits(to);
  if (source.kind !== "pointer" || target.kind !== "pointer") return false;
  return source.addressSpace === target.addressSpace && laneCount(from) === laneCount(to);
}

interface Conversion {
  readonly from: Type["kind"];
  readonly to: Type["kind"];
  /** The sign that the change in width must have, if it matters. */
  readonly growth: -1 | 1 | undefined;
}

const conversion = (from: Type["kind"], to: Type["kind"], growth?: -1 | 1): Conversion => ({
  from,
  to,
  growth,
});

const conversions: Readonly<Record<Exclude<CastOpcode, "bitcast">, Conversion>> = {
  trunc: conversion("integer", "integer", -1),
  zext: conversion("integer", "integer", 1),
  sext: conversion("integer", "integer", 1),
  fptrunc: conversion("float", "float", -1),
  fpext: conversion("float", "float", 1),
  uitofp: conversion("integer", "float"),
  sitofp: conversion("integer", "float"),
  fptoui: conversion("float", "integer"),
  fptosi: conversion("float", "integer"),
  ptrtoint: conversion("pointer", "integer"),
  ptrtoaddr: conversion("pointer", "integer"),
  inttoptr: conversion("integer", "pointer"),
  addrspacecast: conversion("pointer", "pointer"),
};

export function isValidCast(opcode: CastOpcode, from: Type, to: Type): boolean {
  if (opcode === "bitcast")
    return (
      isFirstClass(from) &&
      isFirstClass(to) &&
      !isAggregate(from) &&
      !isAggregate(to) &&
      isValidBitcast(from, to)
    );
  const rule = conversions[opcode];
  if (scalarType(from).kind !== rule.from || scalarType(to).kind !== rule.to || !haveSameShape(from, to))
    return false;
  if (opcode === "addrspacecast") return addressSpaceOf(from) !== addressSpaceOf(to);
  return rule.growth === undefined || Math.sign(scalarBits(to) - scalarBits(from)) === rule.growth;
}
