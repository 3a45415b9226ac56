import { Range } from "../../analysis/values/range.ts";
import type { AttributeSet } from "../../ir/attributes.ts";
import type { IrFunction } from "../../ir/function.ts";
import type { Fact } from "./facts.ts";

/** The attributes of an argument or a result, with a fact added as `range` or `nonnull`. */
export function withFact(attributes: AttributeSet, fact: Fact): AttributeSet {
  if (fact.kind === "unequal") return fact.constant.kind === "null" ? attributes.with("nonnull") : attributes;
  if (fact.kind !== "range" || fact.mayBeUndef || fact.range.size === 1n) return attributes;
  const stated = attributes.get("range");
  const range = stated ? fact.range.intersect(Range.fromHalfOpen(stated.bits, stated)) : fact.range;
  return range.isEmpty ? attributes : attributes.with("range", { ...range.toHalfOpen(), bits: range.bits });
}

/** Whether this body is the one that runs, and not just one that does the same. */
export function hasExactDefinition(fn: IrFunction): boolean {
  return !fn.isInterposable && !/_odr$|^available/.test(fn.linkage) && !fn.attributes.has("naked");
}
