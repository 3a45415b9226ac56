// What both the parser and the verifier ask of operands.
import { isTokenLike } from "./target-types.ts";
import { haveSameShape } from "./types.ts";
import type { Value } from "./value.ts";

export function problemWithSelect(
  { type: condition }: Value,
  { type }: Value,
  whenFalse: Value,
): string | false {
  if (type !== whenFalse.type) return "both values to select must have same type";
  if (isTokenLike(type)) return "select values cannot have token type";
  if (condition.kind !== "vector")
    return condition !== type.context.i1 && "select condition must be i1 or <n x i1>";
  if (condition.element !== type.context.i1) return "vector select condition element type must be i1";
  if (type.kind !== "vector") return "selected values for vector select must be vectors";
  return (
    !haveSameShape(condition, type) &&
    "vector select requires selected vectors to have the same vector length as select condition"
  );
}

/** Whether the operands suit `extractelement`, or with an element `insertelement`. */
export function isValidLaneAccess(vector: Value, index: Value, element?: Value): boolean {
  return (
    vector.type.kind === "vector" &&
    index.type.kind === "integer" &&
    (!element || element.type === vector.type.element)
  );
}
