// Calls that are not arithmetic.
import { isCall } from "../../../analysis/effects.ts";
import { functionOf } from "../../../analysis/values/query.ts";
import { vscaleRange } from "../../../analysis/values/range-of.ts";
import {
  constantInt,
  isNullValue,
  isUndefOrPoison,
  nullValue,
  poison,
  undef,
} from "../../../ir/constants.ts";
import { scalarBits } from "../../../ir/types.ts";
import type { Value } from "../../../ir/value.ts";
import { derive, type Rule } from "../rule.ts";

/** The pointer that a `gc.relocate` stands for: one of its statepoint's live values. */
export function relocatedPointer(token: Value, index: Value): Value | undefined {
  const statepoint = token.kind === "landingpad" ? token.parent.singlePredecessor?.terminator : token;
  if (!statepoint || !isCall(statepoint) || index.kind !== "int") return undefined;
  return (statepoint.bundles.find(({ tag }) => tag === "gc-live")?.inputs ?? statepoint.args)[
    Number(index.value)
  ];
}

export const callRules: readonly Rule[] = [
  derive("call()", "a callee that cannot be called", (_, __, { origin, type }) =>
    origin && isCall(origin) && (isUndefOrPoison(origin.callee) || origin.callee.kind === "null")
      ? poison(type)
      : undefined,
  ),
  derive("vscale()", "the one value that the function allows", (_, scope, { type }) => {
    const only = vscaleRange(functionOf(scope), scalarBits(type)).onlyValue;
    return only === undefined ? undefined : constantInt(type, only);
  }),
  derive(
    "experimental.gc.relocate(token, base, derived)",
    "a pointer that no collector moves",
    ({ token, base, derived }, _, { type }) => {
      const pointers = [base, derived].map((index) => relocatedPointer(token, index));
      if (isUndefOrPoison(token) || pointers.some((pointer) => pointer && isUndefOrPoison(pointer)))
        return undef(type);
      return pointers[1] && type.kind === "pointer" && isNullValue(pointers[1]) ? nullValue(type) : undefined;
    },
  ),
];
