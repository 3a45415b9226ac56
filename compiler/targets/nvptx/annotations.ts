// What `!nvvm.annotations` still says once the reader has turned the rest into attributes.
import type { Argument } from "../../ir/function.ts";
import type { GlobalValue } from "../../ir/globals.ts";
import type { Module } from "../../ir/module.ts";
import type { Value } from "../../ir/value.ts";

type Annotation = readonly [key: string, value: bigint | undefined];

const annotations = new WeakMap<Module, Map<Value | undefined, Annotation[]>>();

function readAnnotations(module: Module): Map<Value | undefined, Annotation[]> {
  const byGlobal = new Map<Value | undefined, Annotation[]>();
  for (const node of module.namedMetadata.get("nvvm.annotations") ?? []) {
    const listed = byGlobal.get(node.constantAt(0)) ?? [];
    for (let at = 1; at + 1 < node.operands.length; at += 2)
      listed.push([node.stringAt(at) ?? "", node.integerAt(at + 1)]);
    byGlobal.set(node.constantAt(0), listed);
  }
  return byGlobal;
}

function annotationsOf(global: GlobalValue): readonly Annotation[] {
  if (!annotations.has(global.parent)) annotations.set(global.parent, readAnnotations(global.parent));
  return annotations.get(global.parent)!.get(global) ?? [];
}

const references: Readonly<Record<string, string | undefined>> = {
  texture: "texref",
  rdoimage: "texref",
  surface: "surfref",
  wroimage: "surfref",
  rdwrimage: "surfref",
  sampler: "samplerref",
};

/** The opaque type of a variable or parameter that is a texture, a surface or a sampler. */
export function imageKindOf(value: GlobalValue | Argument): string | undefined {
  const listed =
    value.kind === "argument"
      ? annotationsOf(value.parent).filter(([, index]) => Number(index) === value.index)
      : annotationsOf(value);
  return listed.map(([key]) => references[key]).find(Boolean);
}

export function isManaged(global: GlobalValue): boolean {
  return annotationsOf(global).some(([key]) => key === "managed");
}
