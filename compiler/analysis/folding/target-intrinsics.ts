// Intrinsics of particular targets, each as its instruction set defines it.
import {
  constantFloat,
  constantInt,
  elementAt,
  isNullValue,
  isUndefOrPoison,
  nullValue,
  undef,
  type Constant,
  type ConstantFloat,
} from "../../ir/constants.ts";
import {
  classifyFloat,
  floatFromNumber,
  floatToNumber,
  isNegativeFloat,
  type Rounding,
} from "../../ir/float.ts";
import {
  addFloats,
  compareFloats,
  floatToInteger,
  negateFloat,
  roundFloatToIntegral,
  subtractFloats,
} from "../../ir/float-arithmetic.ts";
import { scalarBits, type Type } from "../../ir/types.ts";
import { fits, signBit } from "../values/integers.ts";
import {
  extremeFloat,
  flushed,
  foldFloatIntrinsic,
  isNan,
  saturatedInteger,
  withFloatSign,
} from "./float-intrinsics.ts";
import { computeRounded } from "./rounding.ts";
import { leadingLanes } from "./vector-intrinsics.ts";

type Folder = (words: readonly string[], type: Type, operands: readonly Constant[]) => Constant | undefined;

const areFloats = (operands: readonly Constant[]): operands is readonly ConstantFloat[] =>
  operands.every((operand) => operand.kind === "float");
const isZero = ({ bits, type }: ConstantFloat): boolean => classifyFloat(bits, type.name) === "zero";
const isBelowZero = (value: ConstantFloat): boolean =>
  compareFloats(value.bits, 0n, value.type.name) === "less";

/** The rounding mode is only known at run time, unless the conversion truncates. */
const x86: Folder = ([, instruction], type, [vector, control]) => {
  const [, truncates, unsigned] = /^v?cvt(t?)s[sd]2(u?)si(32|64)?$/.exec(instruction) ?? [];
  const value = elementAt(vector, 0);
  const usesCurrentMode = !control || (control.kind === "int" && control.value === 4n);
  if (truncates === undefined || value?.kind !== "float" || !usesCurrentMode) return undefined;
  const integer = floatToInteger(value.bits, value.type.name);
  const isExact = roundFloatToIntegral(value.bits, value.type.name, "towardZero") === value.bits;
  return integer !== undefined && (truncates || isExact) && fits(integer, scalarBits(type), !unsigned)
    ? constantInt(type, integer)
    : undefined;
};

const ptxRoundings: Readonly<Record<string, Rounding | undefined>> = {
  rn: "nearestEven",
  rz: "towardZero",
  rm: "down",
  rp: "up",
};
const ptxArithmetic: Readonly<Record<string, string | undefined>> = {
  add: "fadd",
  mul: "fmul",
  div: "fdiv",
  rcp: "fdiv",
  fma: "fma",
  sqrt: "sqrt",
};

function ptxExtreme([name, ...modifiers]: readonly string[], [a, b]: readonly ConstantFloat[]): Constant {
  const { type } = a;
  const magnitudes = [a, b].map((value) =>
    modifiers.includes("abs") ? constantFloat(type, withFloatSign(value.bits, false, type.name)) : value,
  );
  const result = extremeFloat(magnitudes[0], magnitudes[1], name === "fmax", modifiers.includes("nan"));
  if (isNan(result)) return type.name === "double" ? b : constantFloat(type, signBit(type.bits) - 1n);
  const signsDiffer = isNegativeFloat(a.bits, type.name) !== isNegativeFloat(b.bits, type.name);
  return modifiers.includes("xorsign")
    ? constantFloat(type, withFloatSign(result.bits, signsDiffer, type.name))
    : result;
}

function ptxResult(
  words: readonly string[],
  type: Type,
  values: readonly ConstantFloat[],
): Constant | undefined {
  const [name, mode] = words;
  const [a] = values;
  const kind = a.type.name;
  const rounding = ptxRoundings[mode];
  if (/^[fd]2(u?i|u?ll)$/.test(name) && rounding) {
    const nanGivesZero = name === "f2i" || name === "f2ui";
    return isNan(a) && !nanGivesZero
      ? constantInt(type, signBit(scalarBits(type)))
      : saturatedInteger(a, type, !name.includes("u"), rounding);
  }
  if (kind !== "float" && kind !== "double") return undefined;
  if (name === "fmin" || name === "fmax") return ptxExtreme(words, values);
  if (/^(ceil|floor|fabs|round)$/.test(name))
    return foldFloatIntrinsic(name === "round" ? "roundeven" : name, type, values, undefined);
  if (name === "saturate" && !isNan(a))
    return isNegativeFloat(a.bits, kind)
      ? nullValue(type)
      : extremeFloat(a, constantFloat(a.type, floatFromNumber(1, kind)), false, false);
  if (words.includes("sat") || words.includes("approx") || (!rounding && name !== "sqrt")) return undefined;
  const inputs = [...(name === "rcp" ? [floatFromNumber(1, kind)] : []), ...values.map(({ bits }) => bits)];
  const result = computeRounded(ptxArithmetic[name] ?? "", inputs, kind, rounding)?.bits;
  const dividesByZero = (name === "div" || name === "rcp") && isZero(values[values.length - 1]);
  return result === undefined || dividesByZero || classifyFloat(result, kind) === "nan"
    ? undefined
    : constantFloat(type, result);
}

const nvvm: Folder = (words, type, operands) => {
  if (/^fm(in|ax)$/.test(words[0]) && operands.some(isUndefOrPoison))
    return operands[isUndefOrPoison(operands[0]) ? 1 : 0];
  if (!areFloats(operands)) return undefined;
  const flush = (value: ConstantFloat): ConstantFloat =>
    flushed(value, words.includes("ftz") ? "preserve-sign" : "ieee")!;
  const result = ptxResult(words, type, operands.map(flush));
  return result?.kind === "float" ? flush(result) : result;
};

/** The face of a cube map that a direction meets, and the coordinates on it. */
function cubeCoordinate(name: string, [x, y, z]: readonly ConstantFloat[]): Constant {
  const { type } = x;
  const size = ({ bits }: ConstantFloat): number => Math.abs(floatToNumber(bits, type.name));
  const signed = ({ bits }: ConstantFloat, negates: boolean): bigint =>
    negates ? negateFloat(bits, type.name) : bits;
  const major = size(z) >= size(x) && size(z) >= size(y) ? 2 : size(y) >= size(x) ? 1 : 0;
  const axis = [x, y, z][major];
  const backwards = isBelowZero(axis);
  if (name === "cubeid")
    return constantFloat(type, floatFromNumber(2 * major + Number(backwards), type.name));
  if (name === "cubema") return constantFloat(type, addFloats(axis.bits, axis.bits, type.name));
  if (name === "cubesc")
    return constantFloat(type, major === 0 ? signed(z, !backwards) : signed(x, major === 2 && backwards));
  return constantFloat(type, major === 1 ? signed(z, backwards) : signed(y, true));
}

/** The angle is in turns. Some chips only take those up to 256. */
function turnSine(isCosine: boolean, { bits, type }: ConstantFloat): Constant | undefined {
  const turns = floatToNumber(bits, type.name);
  if (!(Math.abs(turns) <= 256)) return undefined;
  const exact = Number.isInteger(turns * 4) ? [0, 1, 0, -1][(turns * 4 + Number(isCosine)) & 3] : undefined;
  return constantFloat(
    type,
    floatFromNumber(exact ?? Math[isCosine ? "cos" : "sin"](turns * 2 * Math.PI), type.name),
  );
}

/** A selector names one of eight bytes, the sign of one of four words, zeros or ones. */
function selectedByte(source: bigint, selector: bigint): bigint {
  if (selector < 8n) return source >> (8n * selector);
  if (selector < 12n) return -((source >> (16n * (selector - 8n) + 15n)) & 1n);
  return selector === 12n ? 0n : -1n;
}

function permuteBytes(type: Type, [high, low, selectors]: readonly Constant[]): Constant | undefined {
  if (selectors.kind !== "int") return selectors.kind === "undef" ? undef(type) : undefined;
  if (high.kind === "expression" || low.kind === "expression") return undefined;
  const source = ((high.kind === "int" ? high.value : 0n) << 32n) | (low.kind === "int" ? low.value : 0n);
  const undefinedSources = [low, high].map(({ kind }) => kind !== "int");
  let [result, undefinedBytes] = [0n, 0];
  for (let at = 0n; at < 32n; at += 8n) {
    const selector = (selectors.value >> at) & 0xffn;
    const byte = selectedByte(source, selector);
    if (selector < 12n && undefinedSources[Number(selector < 8n ? selector / 4n : (selector - 8n) / 2n)])
      undefinedBytes++;
    result |= (byte & 0xffn) << at;
  }
  return undefinedBytes === 4 ? undef(type) : constantInt(type, result);
}

const amdgcn: Folder = ([name, ...rest], type, operands) => {
  if (name === "wave")
    return /^reduce,(u?m(in|ax)|and|or)$/.test(rest.join()) && operands[0].category === "data"
      ? operands[0]
      : undefined;
  if (name === "perm") return permuteBytes(type, operands);
  if (!areFloats(operands)) return undefined;
  const [a, b, c] = operands;
  const kind = a.type.name;
  if (name.startsWith("cube")) return cubeCoordinate(name, operands);
  if (name === "sin" || name === "cos") return turnSine(name === "cos", a);
  if (name === "fract") {
    const fraction = constantFloat(
      a.type,
      subtractFloats(a.bits, roundFloatToIntegral(a.bits, kind, "down"), kind),
    );
    return extremeFloat(fraction, constantFloat(a.type, floatFromNumber(1, kind) - 1n), false, true);
  }
  if (rest[0] !== "legacy" || (name !== "fmul" && name !== "fma")) return undefined;
  // In the legacy operations, zero times anything is +0.
  if (isZero(a) || isZero(b)) return constantFloat(type, c ? addFloats(0n, c.bits, kind) : 0n);
  return foldFloatIntrinsic(name, type, operands, undefined);
};

const wasm: Folder = ([name, sign], type, [value]) => {
  const integer =
    name === "trunc" && value.kind === "float" ? floatToInteger(value.bits, value.type.name) : undefined;
  return integer !== undefined && fits(integer, scalarBits(type), sign === "signed")
    ? constantInt(type, integer)
    : undefined;
};

const folders: Readonly<Record<string, Folder | undefined>> = {
  x86,
  nvvm,
  amdgcn,
  wasm,
  arm: ([unit, name], type, [count]) =>
    unit === "mve" && name.startsWith("vctp") && count.kind === "int"
      ? leadingLanes(type, count.value)
      : undefined,
  aarch64: (words, type, [mask]) =>
    words.join(".") === "sve.convert.from.svbool" && isNullValue(mask) ? nullValue(type) : undefined,
};

/** `name` has no `llvm.` in front. */
export function foldTargetIntrinsic(
  name: string,
  type: Type,
  operands: readonly Constant[],
): Constant | undefined {
  const [target, ...words] = name.split(".");
  return folders[target]?.(words, type, operands);
}
