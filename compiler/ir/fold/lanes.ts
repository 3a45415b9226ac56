import { constantAggregate, constantSplat, elementAt, splatValue, type Constant } from "../constants.ts";
import { elementCount, type Type, type VectorType } from "../types.ts";

/** A struct, an array or a fixed vector of the elements that a function gives, if it gives them all. */
export function buildAggregate(
  type: Type,
  element: (index: number) => Constant | undefined,
): Constant | undefined {
  const elements: Constant[] = [];
  for (let index = 0; index < elementCount(type); index++) {
    const next = element(index);
    if (!next) return undefined;
    elements.push(next);
  }
  return constantAggregate(type, elements);
}

/** Folds an operation on vectors lane by lane. Scalable vectors must be splats. */
export function foldLanes(
  type: VectorType,
  operands: readonly Constant[],
  fold: (...lanes: Constant[]) => Constant | undefined,
): Constant | undefined {
  const foldKnown = (lanes: (Constant | undefined)[]): Constant | undefined =>
    lanes.every((lane) => lane !== undefined) ? fold(...lanes) : undefined;
  const splat = foldKnown(operands.map((operand) => splatValue(operand)));
  if (splat) return constantSplat(type, splat);
  return type.scalable
    ? undefined
    : buildAggregate(type, (index) => foldKnown(operands.map((operand) => elementAt(operand, index))));
}
