// Which globals mention which, through the constants in between.
import { reachableFrom } from "../../analysis/graph.ts";
import type { Constant } from "../../ir/constants.ts";
import type { GlobalValue } from "../../ir/globals.ts";
import { isCompoundConstant, isGlobal, type Value } from "../../ir/value.ts";

const partsOf = (constant: Constant): Constant[] => (isCompoundConstant(constant) ? constant.operands : []);

/** The globals that a constant mentions, without looking into them. */
export function globalsWithin(constant: Constant): GlobalValue[] {
  return [...reachableFrom(constant, partsOf)].filter(isGlobal);
}

/** The globals whose definitions mention one directly or within a constant. */
export function globalsMentioning(global: GlobalValue): GlobalValue[] {
  const users = reachableFrom<Value>(global, (value) =>
    value === global || isCompoundConstant(value) ? value.users : [],
  );
  return [...users].filter(isGlobal);
}
