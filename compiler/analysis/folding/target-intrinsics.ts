// Intrinsics of particular targets, each as its instruction set defines it.
import { constantInt, elementAt, isNullValue, nullValue, type Constant } from "../../ir/constants.ts";
import { floatToInteger, roundFloatToIntegral } from "../../ir/float-arithmetic.ts";
import { buildAggregate } from "../../ir/fold/lanes.ts";
import { elementCount, scalarBits, scalarType, type Type } from "../../ir/types.ts";
import { fits } from "../values/integers.ts";
import { foldAmdgcn } from "./amdgcn-intrinsics.ts";
import { foldNvvm } from "./nvvm-intrinsics.ts";
import { leadingLanes } from "./vector-intrinsics.ts";

/** `words` are the parts of the name after the target's. */
export type Folder = (
  words: readonly string[],
  type: Type,
  operands: readonly Constant[],
) => Constant | undefined;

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

function integerLanes(vector: Constant): bigint[] | undefined {
  const lanes = Array.from({ length: elementCount(vector.type) }, (_, lane) => elementAt(vector, lane));
  return lanes.every((lane) => lane?.kind === "int") ? lanes.map((lane) => lane.signedValue) : undefined;
}

function wasmLanes(name: string, type: Type, operands: readonly Constant[]): Constant | undefined {
  const [a, b] = operands.map(integerLanes);
  if (!a) return undefined;
  if (name === "alltrue" || name === "anytrue")
    return constantInt(type, name === "alltrue" ? a.every(Boolean) : a.some(Boolean));
  if (name !== "dot" || !b) return undefined;
  return buildAggregate(type, (lane) =>
    constantInt(scalarType(type), a[2 * lane] * b[2 * lane] + a[2 * lane + 1] * b[2 * lane + 1]),
  );
}

const wasm: Folder = ([name, sign], type, operands) => {
  const [value] = operands;
  if (value.type.kind === "vector") return wasmLanes(name, type, operands);
  const integer =
    name === "trunc" && value.kind === "float" ? floatToInteger(value.bits, value.type.name) : undefined;
  return integer !== undefined && fits(integer, scalarBits(type), sign === "signed")
    ? constantInt(type, integer)
    : undefined;
};

const folders: Readonly<Record<string, Folder | undefined>> = {
  x86,
  nvvm: foldNvvm,
  amdgcn: foldAmdgcn,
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
