import type { Builder } from "../../ir/builder.ts";
import { constantInt, poison } from "../../ir/constants.ts";
import { InsertElement } from "../../ir/instructions/operations.ts";
import type { Type } from "../../ir/types.ts";
import type { Value } from "../../ir/value.ts";

/** A scalar in every lane of a vector. A value that has the type already is returned as it is. */
export function splat(build: Builder, value: Value, type: Type, name: string): Value {
  if (type.kind !== "vector" || value.type === type) return value;
  const firstLane = build.emit(
    new InsertElement(poison(type), value, constantInt(type.context.i64, 0)),
    `${name}.splatinsert`,
  );
  return build.shuffle(
    firstLane,
    Array.from({ length: type.length }, () => 0),
    `${name}.splat`,
  );
}
