// What each type holds is worked out once, so that questions about a large type take constant time.
import { storageType, targetTypeHas } from "./target-types.ts";
import { isScalableVector, subtypes, type StructType, type Type } from "./types.ts";

/** What a type is, or has among its fields and array elements at any depth. */
export const Content = {
  known: 1,
  sizeless: 2,
  scalable: 4,
  opaque: 8,
  neverGlobal: 16,
  neverLocal: 32,
} as const;

function structContents({ fields, opaque }: StructType): number {
  if (opaque) return Content.opaque | Content.sizeless;
  const contents = fields.reduce((all, field) => all | contentsOf(field), 0);
  // Scalable vectors have known offsets only among their like.
  const hasOffsets =
    !(contents & Content.scalable) || fields.every((field) => field === fields[0] && isScalableVector(field));
  return hasOffsets ? contents : contents | Content.sizeless;
}

function findContents(type: Type): number {
  switch (type.kind) {
    case "struct":
      return structContents(type);
    case "array":
      return contentsOf(type.element);
    case "vector":
      return type.scalable ? Content.scalable : 0;
    case "target":
      return (
        contentsOf(storageType(type)) |
        (targetTypeHas(type, "global") ? 0 : Content.neverGlobal) |
        (targetTypeHas(type, "local") ? 0 : Content.neverLocal)
      );
    case "void":
    case "label":
    case "metadata":
    case "token":
    case "function":
      return Content.sizeless;
    default:
      return 0;
  }
}

export function contentsOf(type: Type): number {
  if (type.contents !== 0) return type.contents;
  type.contents = findContents(type) | Content.known;
  if (type.contents & Content.opaque) type.context.unfinishedTypes.push(type);
  return type.contents;
}

/** Gives an opaque struct its fields. It refuses, by returning false, if the struct would hold itself. */
export function completeStruct(struct: StructType, fields: readonly Type[], packed: boolean): boolean {
  const isUnfinished = (type: Type): boolean => (contentsOf(type) & Content.opaque) !== 0;
  const suspects = new Set(fields.filter(isUnfinished));
  // Only if its contents have been asked for can any type have been found to hold it.
  if (struct.contents !== 0) {
    for (const type of suspects) for (const part of subtypes(type).filter(isUnfinished)) suspects.add(part);
    if (suspects.has(struct)) return false;
    for (const type of struct.context.unfinishedTypes.splice(0)) type.contents = 0;
  }
  Object.assign(struct, { fields, packed, opaque: false });
  return true;
}
