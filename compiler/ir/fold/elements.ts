// Folds the operations that choose among, take out or put in elements.
import { unfoldedExpression } from "../compound-constants.ts";
import {
  asConstantInt,
  constantInt,
  constantSplat,
  elementAt,
  isNullValue,
  isUndefOrPoison,
  poison,
  splatValue,
  undef,
  type Constant,
} from "../constants.ts";
import { elementCount, isScalableVector, scalarType, type Type } from "../types.ts";
import { buildAggregate, foldLanes } from "./lanes.ts";

function isNeverPoison(value: Constant): boolean {
  if (value.kind === "aggregate") return value.operands.every(isNeverPoison);
  return value.kind !== "poison" && value.kind !== "expression";
}

export function foldSelect(
  condition: Constant,
  whenTrue: Constant,
  whenFalse: Constant,
): Constant | undefined {
  const { type } = whenTrue;
  const choice = splatValue(condition) ?? condition;
  if (choice.kind === "int") return choice.value ? whenTrue : whenFalse;
  if (choice.kind === "poison") return poison(type);
  if (choice.kind === "undef") return isUndefOrPoison(whenTrue) ? whenTrue : whenFalse;
  if (condition.kind === "aggregate" && type.kind === "vector")
    return foldLanes(type, [condition, whenTrue, whenFalse], foldSelect);

  const yieldsTo = (arm: Constant, other: Constant): boolean =>
    arm.kind === "poison" || (arm.kind === "undef" && isNeverPoison(other));
  if (whenTrue === whenFalse || yieldsTo(whenTrue, whenFalse)) return whenFalse;
  return yieldsTo(whenFalse, whenTrue) ? whenTrue : undefined;
}

export function foldExtractElement(vector: Constant, index: Constant): Constant | undefined {
  const type = scalarType(vector.type);
  if (vector.kind === "poison" || isUndefOrPoison(index)) return poison(type);
  if (vector.kind === "undef") return undef(type);
  if (index.kind !== "int") return undefined;
  if (vector.kind === "expression" && vector.opcode === "insertelement" && vector.operand(2).kind === "int")
    return asConstantInt(vector.operand(2))?.value === index.value
      ? vector.operand(1)
      : foldExtractElement(vector.operand(0), index);
  if (index.value < elementCount(vector.type)) return elementAt(vector, Number(index.value));
  return isScalableVector(vector.type) ? undefined : poison(type);
}

/** A lane of a fixed vector, as an expression if need be. */
export function laneOf(vector: Constant, index: number): Constant {
  const lane = constantInt(vector.context.i32, index);
  return (
    foldExtractElement(vector, lane) ??
    unfoldedExpression("extractelement", scalarType(vector.type), [vector, lane])
  );
}

export function foldInsertElement(
  vector: Constant,
  element: Constant,
  index: Constant,
): Constant | undefined {
  const { type } = vector;
  if (isUndefOrPoison(index)) return poison(type);
  if (isNullValue(vector) && isNullValue(element)) return vector;
  if (index.kind !== "int" || isScalableVector(type)) return undefined;
  return index.value < elementCount(type)
    ? foldInsertValue(vector, element, [Number(index.value)])
    : poison(type);
}

/** Lane 0 of a vector, even of a scalable one that is still an `insertelement`. */
function firstLane(vector: Constant): Constant | undefined {
  const isInserted =
    vector.kind === "expression" && vector.opcode === "insertelement" && isNullValue(vector.operand(2));
  return isInserted ? vector.operand(1) : elementAt(vector, 0);
}

export function foldShuffle(
  type: Type,
  left: Constant,
  right: Constant,
  mask: readonly number[],
): Constant | undefined {
  if (mask.every((lane) => lane < 0)) return poison(type);
  const splat = mask.every((lane) => lane === 0) ? firstLane(left) : undefined;
  if (splat) return constantSplat(type, splat);
  if (isScalableVector(type)) return undefined;
  const length = elementCount(left.type);
  return buildAggregate(type, (index) => {
    const lane = mask[index];
    return lane < 0 ? undef(scalarType(type)) : laneOf(lane < length ? left : right, lane % length);
  });
}

export function foldExtractValue(aggregate: Constant, indices: readonly number[]): Constant | undefined {
  return indices.reduce<Constant | undefined>((outer, index) => outer && elementAt(outer, index), aggregate);
}

export function foldInsertValue(
  aggregate: Constant,
  element: Constant,
  indices: readonly number[],
): Constant | undefined {
  if (indices.length === 0) return element;
  return buildAggregate(aggregate.type, (index) => {
    const member = elementAt(aggregate, index);
    return member && index === indices[0] ? foldInsertValue(member, element, indices.slice(1)) : member;
  });
}
