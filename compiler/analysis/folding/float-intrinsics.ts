// The floating-point intrinsics, one lane at a time. The C library's functions of the same names share them.
import {
  constantAggregate,
  constantFloat,
  constantInt,
  isUndefOrPoison,
  nullValue,
  poison,
  type Constant,
  type ConstantFloat,
} from "../../ir/constants.ts";
import {
  bitLength,
  classifyFloat,
  decodeFloat,
  floatFromNumber,
  floatToNumber,
  isNegativeFloat,
  isSignallingNan,
  type FloatKind,
  type Rounding,
} from "../../ir/float.ts";
import {
  compareFloats,
  convertFloat,
  floatToInteger,
  negateFloat,
  roundFloatToIntegral,
  scaleFloat,
} from "../../ir/float-arithmetic.ts";
import type { IrFunction } from "../../ir/function.ts";
import { scalarBits, type Type } from "../../ir/types.ts";
import { classesInMask, classOfFloat, denormalMode } from "../values/float-classes.ts";
import { clamp, limitsOf } from "../values/integers.ts";
import { evaluateElementary } from "./elementary.ts";
import { computeRounded } from "./rounding.ts";

export const integralRoundings: Readonly<Record<string, Rounding | undefined>> = {
  floor: "down",
  ceil: "up",
  trunc: "towardZero",
  round: "nearestAway",
  roundeven: "nearestEven",
  rint: "nearestEven",
  nearbyint: "nearestEven",
};

export function withFloatSign(bits: bigint, negative: boolean, kind: FloatKind): bigint {
  // The sign of a pair of doubles is that of the first.
  return isNegativeFloat(BigInt.asUintN(kind === "ppc_fp128" ? 64 : 128, bits), kind) === negative
    ? bits
    : negateFloat(bits, kind);
}

export const isNan = ({ bits, type }: ConstantFloat): boolean => classifyFloat(bits, type.name) === "nan";

export function quietened({ bits, type }: ConstantFloat): ConstantFloat {
  return constantFloat(type, convertFloat(bits, type.name, type.name));
}

/** A subnormal as a mode treats it. Undefined if that is only known at run time. */
export function flushed(value: ConstantFloat, mode: string): ConstantFloat | undefined {
  const { bits, type } = value;
  if (mode === "ieee" || classifyFloat(bits, type.name) !== "subnormal") return value;
  return mode === "dynamic"
    ? undefined
    : constantFloat(
        type,
        withFloatSign(0n, mode === "preserve-sign" && isNegativeFloat(bits, type.name), type.name),
      );
}

/** Apart from logarithms, what overflows, underflows or is outside the domain is left to run time. */
function approximate(name: string, operands: readonly ConstantFloat[]): Constant | undefined {
  const { type } = operands[0];
  if (type.bits > 64 || type.name === "bfloat") return undefined;
  const inputs = operands.map(({ bits }) => floatToNumber(bits, type.name));
  const result = evaluateElementary(name, inputs);
  if (result === undefined || (inputs.length === 1 && !Number.isFinite(inputs[0]))) return undefined;
  if (/^log(2|10)?$/.test(name) && inputs[0] <= 0)
    return constantFloat(type, floatFromNumber(result, type.name));
  if (Number.isNaN(result)) return operands.find(isNan) && quietened(operands.find(isNan)!);
  const underflows =
    result === 0 ? /^(exp|pow)/.test(name) && inputs[0] !== 0 : Math.abs(result) < 2 ** -1022;
  if (inputs.every(Number.isFinite) && (underflows || !Number.isFinite(result))) return undefined;
  return constantFloat(type, floatFromNumber(result, type.name));
}

/** -0 counts as less than +0. `passesNan` tells `minimum` and `maximum` from the others. */
export function extremeFloat(
  a: ConstantFloat,
  b: ConstantFloat,
  isMaximum: boolean,
  passesNan: boolean,
): ConstantFloat {
  if (isNan(a) || isNan(b)) {
    const chosen = isNan(a) === passesNan ? a : b;
    return quietened(chosen);
  }
  const order = compareFloats(a.bits, b.bits, a.type.name);
  const isLess = order === "equal" ? isNegativeFloat(a.bits, a.type.name) : order === "less";
  return isLess === isMaximum ? b : a;
}

/** The integer that a value rounds to, kept within a type. NaN gives 0. */
export function saturatedInteger(
  value: ConstantFloat,
  type: Type,
  signed: boolean,
  rounding?: Rounding,
): Constant {
  const rounded = floatToInteger(value.bits, value.type.name, rounding);
  const limit = limitsOf(scalarBits(type), signed)[isNegativeFloat(value.bits, value.type.name) ? 0 : 1];
  return constantInt(type, isNan(value) ? 0n : clamp(rounded ?? limit, scalarBits(type), signed));
}

/** The power of two at or below a finite value's magnitude. Zero has none. */
export function exponentOf({ bits, type }: ConstantFloat): number | undefined {
  const value = decodeFloat(bits, type.name);
  return value.category === "finite" && value.significand !== 0n
    ? value.exponent + bitLength(value.significand) - 1
    : undefined;
}

/** Of a pair of doubles, the first alone. */
function leadingBits({ bits, type }: ConstantFloat): bigint {
  return type.name === "ppc_fp128" ? BigInt.asUintN(64, bits) : bits;
}

function canonical(value: ConstantFloat, fn: IrFunction | undefined): Constant | undefined {
  const { bits, type } = value;
  const category = classifyFloat(bits, type.name);
  const leading = leadingBits(value);
  if (classifyFloat(leading, type.name) === "zero") return constantFloat(type, leading);
  if (category === "nan" || type.name === "ppc_fp128" || type.name === "x86_fp80") return undefined;
  const { input, output } = denormalMode(fn, type.name);
  const read = flushed(value, input);
  return read && flushed(read, output);
}

function foldWithInteger(name: string, type: Type, a: ConstantFloat, count: bigint): Constant | undefined {
  const kind = a.type.name;
  if (name === "is.fpclass")
    return constantInt(type, (classOfFloat(a.bits, kind) & classesInMask(Number(count))) !== 0);
  if (name === "ldexp" && kind !== "ppc_fp128")
    return constantFloat(type, scaleFloat(a.bits, Number(count), kind));
  return name === "powi" && a.type.bits <= 64
    ? constantFloat(
        type,
        floatFromNumber(evaluateElementary("pow", [floatToNumber(a.bits, kind), Number(count)])!, kind),
      )
    : undefined;
}

function foldKnown(
  name: string,
  type: Type,
  operands: readonly ConstantFloat[],
  fn: IrFunction | undefined,
): Constant | undefined {
  const [a, b] = operands;
  const kind = a.type.name;
  const rounding = integralRoundings[name];
  if (rounding) return constantFloat(type, roundFloatToIntegral(a.bits, kind, rounding));
  // Targets differ on what these make of a signalling NaN.
  if (/^m(in|ax)num$/.test(name) && operands.some(({ bits }) => isSignallingNan(bits, kind)))
    return undefined;
  if (/^m(in|ax)(num|imum|imumnum)$/.test(name))
    return extremeFloat(a, b, name[1] === "a", name.endsWith("imum"));
  switch (name) {
    case "fabs":
    case "copysign":
      return constantFloat(
        type,
        withFloatSign(a.bits, b !== undefined && withFloatSign(b.bits, true, kind) === b.bits, kind),
      );
    case "canonicalize":
      return canonical(a, fn);
    case "fptosi.sat":
    case "fptoui.sat":
      return saturatedInteger(a, type, name === "fptosi.sat");
    case "convert.to.fp16":
      return constantInt(type, convertFloat(a.bits, kind, "half"));
    case "frexp": {
      const isZero = classifyFloat(leadingBits(a), kind) === "zero";
      const exponent = isZero ? 0 : (exponentOf(a) ?? -1) + 1;
      return type.kind === "struct"
        ? constantAggregate(type, [
            isZero ? a : constantFloat(a.type, scaleFloat(a.bits, -exponent, kind)),
            constantInt(type.fields[1], exponent),
          ])
        : undefined;
    }
    case "sincos": {
      const [sine, cosine] = [approximate("sin", operands), approximate("cos", operands)];
      return sine && cosine && constantAggregate(type, [sine, cosine]);
    }
    default: {
      const rounded = computeRounded(
        name,
        operands.map(({ bits }) => bits),
        kind,
      );
      if (name === "sqrt" && rounded && !isNan(a) && classifyFloat(rounded.bits, kind) === "nan")
        return undefined;
      return rounded ? constantFloat(type, rounded.bits) : approximate(name, operands);
    }
  }
}

/** `name` has no `llvm.` in front. */
export function foldFloatIntrinsic(
  name: string,
  type: Type,
  operands: readonly Constant[],
  fn: IrFunction | undefined,
): Constant | undefined {
  const [first, second] = operands;
  if (operands.every((operand) => operand.kind === "float")) return foldKnown(name, type, operands, fn);
  if (first.kind === "float" && second?.kind === "int")
    return foldWithInteger(name, type, first, second.signedValue);
  if (first.kind === "poison" && /^(frexp|sincos|canonicalize)$/.test(name)) return poison(type);
  if (/^(cos|fpto[su]i\.sat|canonicalize)$/.test(name))
    return isUndefOrPoison(first) ? nullValue(type) : undefined;
  const undefinedAt = operands.findIndex(isUndefOrPoison);
  return undefinedAt >= 0 && /^m(in|ax)(num|imum|imumnum)$/.test(name)
    ? operands[1 - undefinedAt]
    : undefined;
}

export const areFloats = (operands: readonly Constant[]): operands is readonly ConstantFloat[] =>
  operands.every((operand) => operand.kind === "float");

export const isZero = ({ bits, type }: ConstantFloat): boolean => classifyFloat(bits, type.name) === "zero";
