// A load that is marked invariant becomes `ld.global.nc`, which may use the read-only cache.
import { reachableFrom } from "../../../analysis/graph.ts";
import { underlyingObject } from "../../../analysis/pointers.ts";
import type { IrFunction } from "../../../ir/function.ts";
import { metadataNode } from "../../../ir/metadata.ts";
import { addressSpaceOf } from "../../../ir/types.ts";
import type { Value } from "../../../ir/value.ts";
import { isKernel } from "../calls/parameters.ts";
import { Space } from "../subtarget.ts";

const choicesOf = (pointer: Value): Value[] =>
  (pointer.kind === "phi"
    ? pointer.operands
    : pointer.kind === "select"
      ? pointer.operands.slice(1)
      : []
  ).map(underlyingObject);

function isNeverWritten(object: Value): boolean {
  if (object.kind === "variable") return object.isConstant;
  if (object.kind !== "argument") return object.kind === "phi" || object.kind === "select";
  const { attributes } = object;
  return (
    isKernel(object.parent) &&
    attributes.has("noalias") &&
    (attributes.has("readonly") || attributes.has("readnone"))
  );
}

export default function markInvariantLoads(fn: IrFunction): void {
  const verdicts = new Map<Value, boolean>();
  for (const load of fn.instructions) {
    if (load.kind !== "load" || !load.isSimple || addressSpaceOf(load.pointer.type) !== Space.global)
      continue;
    const object = underlyingObject(load.pointer);
    if (!verdicts.has(object))
      verdicts.set(object, [...reachableFrom(object, choicesOf)].every(isNeverWritten));
    if (verdicts.get(object)) load.setMetadata("invariant.load", metadataNode(fn.context, []));
  }
}
