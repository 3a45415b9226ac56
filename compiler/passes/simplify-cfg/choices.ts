// The values that do the work of a branch once it is gone.
import { impliesPoison } from "../../analysis/values/poison.ts";
import { queryAt } from "../../analysis/values/query.ts";
import { Builder } from "../../ir/builder.ts";
import { Select } from "../../ir/instructions/operations.ts";
import type { Value } from "../../ir/value.ts";
import { copyMetadata } from "../editing/access-metadata.ts";
import type { Fork } from "./block-shapes.ts";

/** A select that does a fork's job, with its odds. */
export function selectFor(
  fork: Fork,
  whenTrue: Value,
  whenFalse: Value,
  name?: string,
  builder = new Builder(fork),
): Select {
  const select = builder.insert(new Select(fork.condition, whenTrue, whenFalse), name);
  copyMetadata(fork, select, ["prof", "unpredictable"]);
  return select;
}

/** `right` was not evaluated when `left` decided, so it is a plain operand only if its poison would be `left`'s too. */
export function combineConditions(
  builder: Builder,
  opcode: "and" | "or",
  left: Value,
  right: Value,
  name: string,
): Value {
  return impliesPoison(right, left, queryAt(builder.point))
    ? builder.binary(opcode, left, right, name)
    : builder.logical(opcode, left, right, name);
}
