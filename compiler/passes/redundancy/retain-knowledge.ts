import { underlyingObject } from "../../analysis/pointers.ts";
import { assumedBundles } from "../../analysis/values/conditions.ts";
import { isNullValid } from "../../analysis/values/null-pointers.ts";
import type { Query } from "../../analysis/values/query.ts";
import { constantInt } from "../../ir/constants.ts";
import { isGlobal } from "../../ir/value.ts";
import { assumeBefore } from "../editing/assumptions.ts";
import type { MemoryAccess } from "./memory-accesses.ts";

/** Before an access is erased, assumes at the query's point what it showed of its pointer, apart from what is known already. */
export function retainKnowledge({ instruction, pointer, type }: MemoryAccess, query: Query): void {
  const object = underlyingObject(pointer);
  if (
    (instruction.kind !== "load" && instruction.kind !== "store") ||
    object.kind === "alloca" ||
    isGlobal(object)
  )
    return;
  const { context } = instruction;
  const shown = new Map<string, number>([["dereferenceable", query.layout.storeSize(type)]]);
  if (!isNullValid(pointer.type, instruction.function)) shown.set("nonnull", 0);
  if (instruction.align > 1) shown.set("align", instruction.align);

  const isKnown = (tag: string, amount: number): boolean => {
    const stated = pointer.kind === "argument" ? pointer.attributes.entries.get(tag) : undefined;
    return (
      Number(stated ?? -1) >= amount ||
      assumedBundles(tag, pointer, query).some(
        ([assumed]) => !assumed || (assumed.kind === "int" && assumed.value >= amount),
      )
    );
  };
  const bundles = [...shown]
    .filter(([tag, amount]) => !isKnown(tag, amount))
    .map(([tag, amount]) => ({
      tag,
      inputs: amount ? [pointer, constantInt(context.i64, amount)] : [pointer],
    }));
  if (bundles.length > 0) assumeBefore(query.point ?? instruction, constantInt(context.i1, true), bundles);
}
