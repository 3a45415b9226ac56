// What `!nvvm.annotations` said about a function is now in its calling convention and attributes.
import type { IrFunction } from "../function.ts";
import { metadataNode, type MetadataNode, type MetadataOperand } from "../metadata.ts";
import type { Module } from "../module.ts";

const attributeNames = new Map([
  ["maxclusterrank", "nvvm.maxclusterrank"],
  ["cluster_max_blocks", "nvvm.maxclusterrank"],
  ["minctasm", "nvvm.minctasm"],
  ["maxnreg", "nvvm.maxnreg"],
]);

/** Sets one of x, y and z. Those before it are 1 unless they were given. */
function setDimension(owner: IrFunction, name: string, axis: number, size: bigint): void {
  const given = owner.attributes.getString(name)?.split(",") ?? [];
  const sizes = Array.from({ length: Math.max(given.length, axis + 1) }, (_, index) =>
    index === axis ? size : (given[index] ?? 1),
  );
  owner.attributes = owner.attributes.withString(name, sizes.join());
}

/** The high half is the position, with 0 for the result, and the low half is the alignment. */
function setAlignment(owner: IrFunction, packed: number): void {
  const [position, align] = [packed >>> 16, packed & 0xffff];
  const argument = owner.args.at(position - 1);
  if (position === 0) owner.returnAttributes = owner.returnAttributes.with("alignstack", align);
  else if (argument) argument.attributes = argument.attributes.with("alignstack", align);
}

function markGridConstants(owner: IrFunction, positions: MetadataNode): void {
  for (const index of positions.operands.keys()) {
    const argument = owner.args[Number(positions.integerAt(index)) - 1];
    if (argument) argument.attributes = argument.attributes.withString("nvvm.grid_constant");
  }
}

/** Tells whether the pair at `index` had a newer form. */
function applyAnnotation(owner: IrFunction, annotation: MetadataNode, index: number): boolean {
  const [key = "", value, list] = [
    annotation.stringAt(index),
    annotation.integerAt(index + 1),
    annotation.nodeAt(index + 1),
  ];
  const [, family, axis] = /^(maxntid|reqntid|cluster_dim)_?([xyz])$/.exec(key) ?? [];
  const attribute = attributeNames.get(key);
  if (key === "grid_constant" && list) markGridConstants(owner, list);
  else if (value === undefined) return false;
  else if (key === "kernel") owner.callingConvention = value === 0n ? owner.callingConvention : "ptx_kernel";
  else if (key === "align") setAlignment(owner, Number(value));
  else if (attribute) owner.attributes = owner.attributes.withString(attribute, String(value));
  else if (family) setDimension(owner, `nvvm.${family}`, "xyz".indexOf(axis), value);
  else return false;
  return true;
}

export function upgradeNvvmAnnotations(module: Module): void {
  const annotations = module.namedMetadata.get("nvvm.annotations");
  if (!annotations) return;
  const remaining = [...new Set(annotations)].flatMap((annotation) => {
    const global = annotation.constantAt(0);
    if (global?.category !== "global") return [];
    const kept: MetadataOperand[] = [];
    for (let index = 1; index + 1 < annotation.operands.length; index += 2) {
      if (global.kind !== "function" || !applyAnnotation(global, annotation, index))
        kept.push(...annotation.operands.slice(index, index + 2));
    }
    return kept.length > 0 ? [metadataNode(module.context, [global, ...kept])] : [];
  });
  module.namedMetadata.set("nvvm.annotations", remaining);
}
