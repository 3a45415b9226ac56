// AMDGPU's intrinsics, as its instruction set defines them.
import { constantFloat, constantInt, undef, type Constant, type ConstantFloat } from "../../ir/constants.ts";
import {
  addFloats,
  compareFloats,
  negateFloat,
  roundFloatToIntegral,
  subtractFloats,
} from "../../ir/float-arithmetic.ts";
import { floatFromNumber, floatToNumber } from "../../ir/float.ts";
import type { Type } from "../../ir/types.ts";
import { lowMask } from "../values/integers.ts";
import { areFloats, extremeFloat, foldFloatIntrinsic, isZero } from "./float-intrinsics.ts";
import type { Folder } from "./target-intrinsics.ts";

const isBelowZero = (value: ConstantFloat): boolean =>
  compareFloats(value.bits, 0n, value.type.name) === "less";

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

/** The scalar instructions on lane masks. Each turns groups of one size into groups of another, all set if any bit was. */
const maskGroups: Readonly<Record<string, readonly [from: number, to: number] | undefined>> = {
  wqm: [4, 4],
  quadmask: [4, 1],
  bitreplicate: [1, 2],
};

function regroupMask(name: string, type: Type, mask: Constant): Constant | undefined {
  const [from, to] = maskGroups[name] ?? [];
  if (!from || !to || mask.kind !== "int") return undefined;
  let result = 0n;
  for (let group = 0; group * from < mask.type.bits; group++)
    if ((mask.value >> BigInt(group * from)) & lowMask(from)) result |= lowMask(to) << BigInt(group * to);
  return constantInt(type, result);
}

export const foldAmdgcn: Folder = ([name, ...rest], type, operands) => {
  if (name === "wave")
    return /^reduce,(u?m(in|ax)|and|or)$/.test(rest.join()) && operands[0].category === "data"
      ? operands[0]
      : undefined;
  if (name === "s") return regroupMask(rest[0], type, operands[0]);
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
