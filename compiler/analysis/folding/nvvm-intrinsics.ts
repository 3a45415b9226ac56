// NVPTX's intrinsics, as PTX defines their instructions.
import {
  constantFloat,
  constantInt,
  isUndefOrPoison,
  nullValue,
  type Constant,
  type ConstantFloat,
} from "../../ir/constants.ts";
import { classifyFloat, floatFromNumber, isNegativeFloat, type Rounding } from "../../ir/float.ts";
import { scalarBits, type Type } from "../../ir/types.ts";
import { signBit } from "../values/integers.ts";
import {
  areFloats,
  extremeFloat,
  flushed,
  foldFloatIntrinsic,
  isNan,
  isZero,
  saturatedInteger,
  withFloatSign,
} from "./float-intrinsics.ts";
import { computeRounded } from "./rounding.ts";
import type { Folder } from "./target-intrinsics.ts";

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

export const foldNvvm: Folder = (words, type, operands) => {
  if (/^fm(in|ax)$/.test(words[0]) && operands.some(isUndefOrPoison))
    return operands[isUndefOrPoison(operands[0]) ? 1 : 0];
  if (!areFloats(operands)) return undefined;
  const flush = (value: ConstantFloat): ConstantFloat =>
    flushed(value, words.includes("ftz") ? "preserve-sign" : "ieee")!;
  const result = ptxResult(words, type, operands.map(flush));
  return result?.kind === "float" ? flush(result) : result;
};
