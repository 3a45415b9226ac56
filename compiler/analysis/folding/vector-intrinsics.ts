// The intrinsics that move lanes or combine them.
import {
  constantAggregate,
  constantInt,
  constantSplat,
  elementAt,
  isNullValue,
  isUndefOrPoison,
  nullValue,
  poison,
  splatValue,
  type Constant,
} from "../../ir/constants.ts";
import type { DataLayout } from "../../ir/data-layout.ts";
import { constantBinary } from "../../ir/fold/arithmetic.ts";
import { buildAggregate } from "../../ir/fold/lanes.ts";
import { isBinaryOpcode } from "../../ir/opcodes.ts";
import { elementCount, isScalable, scalarType, type Type } from "../../ir/types.ts";
import { foldIntegerIntrinsic } from "./integer-intrinsics.ts";
import { foldLoad } from "./loads.ts";

function reduce(name: string, type: Type, vector: Constant): Constant | undefined {
  if (type.kind !== "integer") return undefined;
  if (isNullValue(vector)) return nullValue(type);
  if (vector.kind === "poison") return poison(type);
  if (isScalable(vector.type)) {
    const dependsOnLength = /^(add|mul|xor)$/.test(name);
    return dependsOnLength || vector.kind === "undef" ? undefined : splatValue(vector);
  }
  const lanes = Array.from({ length: elementCount(vector.type) }, (_, lane) => elementAt(vector, lane));
  if (lanes.some((lane) => lane?.kind === "poison")) return poison(type);
  if (!lanes.every((lane): lane is Constant => lane?.kind === "int")) return undefined;
  return lanes.reduce(
    (a, b) =>
      (isBinaryOpcode(name)
        ? constantBinary(name, a, b)
        : foldIntegerIntrinsic(`llvm.${name}`, type, [a, b]))!,
  );
}

function interleave(type: Type, parts: readonly Constant[]): Constant | undefined {
  const splat = parts.every((part) => part === parts[0]) ? splatValue(parts[0]) : undefined;
  if (splat || isScalable(type)) return splat && constantSplat(type, splat);
  return buildAggregate(type, (lane) =>
    elementAt(parts[lane % parts.length], Math.floor(lane / parts.length)),
  );
}

function deinterleave(type: Type, vector: Constant): Constant | undefined {
  if (type.kind !== "struct") return undefined;
  const splat = splatValue(vector);
  const { fields } = type;
  if (splat || isScalable(type))
    return (
      splat &&
      constantAggregate(
        type,
        fields.map((field) => constantSplat(field, splat)),
      )
    );
  return buildAggregate(type, (part) =>
    buildAggregate(fields[part], (lane) => elementAt(vector, lane * fields.length + part)),
  );
}

function maskedLoad(
  type: Type,
  [pointer, mask, passed]: readonly Constant[],
  layout: DataLayout,
): Constant | undefined {
  const loaded = foldLoad(pointer, type, layout);
  return buildAggregate(type, (lane) => {
    const chosen = elementAt(mask, lane);
    const source =
      chosen &&
      (isNullValue(chosen) || isUndefOrPoison(chosen) ? passed : chosen.kind === "int" ? loaded : undefined);
    return source && elementAt(source, lane);
  });
}

/** A mask whose first `count` lanes are set. */
export function leadingLanes(type: Type, count: bigint): Constant | undefined {
  if (isScalable(type)) return count <= 0n ? nullValue(type) : undefined;
  return buildAggregate(type, (lane) => constantInt(scalarType(type), lane < count));
}

/** `name` has no `llvm.` in front. */
export function foldVectorIntrinsic(
  name: string,
  type: Type,
  operands: readonly Constant[],
  layout: DataLayout,
): Constant | undefined {
  const [first, second, third] = operands;
  if (name.startsWith("vector.reduce.")) return reduce(name.slice("vector.reduce.".length), type, first);
  if (name.startsWith("vector.interleave")) return interleave(type, operands);
  if (name.startsWith("vector.deinterleave")) return deinterleave(type, first);
  if (name === "get.active.lane.mask")
    return first.kind === "int" && second.kind === "int"
      ? leadingLanes(type, second.value - first.value)
      : undefined;
  if (isScalable(type)) return undefined;
  if (name === "masked.load") return maskedLoad(type, operands, layout);
  if (name === "vector.extract" && second.kind === "int")
    return buildAggregate(type, (lane) => elementAt(first, lane + Number(second.value)));
  if (name !== "vector.insert" || third.kind !== "int") return undefined;
  return buildAggregate(type, (lane) => {
    const inner = lane - Number(third.value);
    return inner >= 0 && inner < elementCount(second.type)
      ? elementAt(second, inner)
      : elementAt(first, lane);
  });
}
