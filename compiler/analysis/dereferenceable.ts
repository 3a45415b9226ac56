// How much can be read at a pointer, and how it is aligned.
import type { AttributeSet } from "../ir/attributes.ts";
import type { DataLayout } from "../ir/data-layout.ts";
import type { GlobalVariable } from "../ir/globals.ts";
import type { Alloca } from "../ir/instructions/memory.ts";
import { isScalable, isSized, type Type } from "../ir/types.ts";
import type { Value } from "../ir/value.ts";
import { attributesOfValue } from "./effects.ts";
import { stripConstantOffsets } from "./pointers.ts";
import { operatorOf, termOf } from "./values/term.ts";

/** How many bytes an alloca has, if that is a constant. */
export function allocationSize(alloca: Alloca, layout: DataLayout): number | undefined {
  const { count, allocatedType } = alloca;
  return count.kind === "int" && !isScalable(allocatedType)
    ? Number(count.value) * layout.allocSize(allocatedType)
    : undefined;
}

/** The type of the memory that an argument's attributes say it points to. */
function passedType(attributes: AttributeSet | undefined): Type | undefined {
  const keys = ["byval", "byref", "sret", "inalloca", "preallocated"] as const;
  return keys.map((key) => attributes?.get(key)).find((type) => type !== undefined && type !== true);
}

/** How many bytes at a pointer can be read, by its own definition. */
export function dereferenceableBytes(pointer: Value, layout: DataLayout): number {
  switch (pointer.kind) {
    case "alloca":
      return (
        allocationSize(pointer, layout) ?? (pointer.isArray ? 0 : layout.storeSize(pointer.allocatedType))
      );
    case "variable":
      return pointer.linkage !== "extern_weak" && isSized(pointer.valueType)
        ? layout.storeSize(pointer.valueType)
        : 0;
    case "load":
    case "inttoptr":
      return Number(pointer.getMetadata("dereferenceable")?.integerAt(0) ?? 0);
    default: {
      const attributes = attributesOfValue(pointer);
      const type = passedType(attributes);
      const unlessNull = attributes?.has("nonnull") ? attributes.get("dereferenceable_or_null") : undefined;
      return Number(
        attributes?.get("dereferenceable") ?? (type ? layout.storeSize(type) : (unlessNull ?? 0)),
      );
    }
  }
}

/** Only a definition that is sure to be the one used is known to get more than the least. */
function defaultAlignment({ valueType, isDeclaration, linkage }: GlobalVariable, layout: DataLayout): number {
  if (!isSized(valueType)) return 1;
  const isFinal = !isDeclaration && ["external", "internal", "private"].includes(linkage);
  return isFinal ? layout.preferredAlignment(valueType) : layout.abiAlignment(valueType);
}

/** The alignment in bytes that a pointer has, by its own definition. */
export function declaredAlignment(pointer: Value, layout: DataLayout): number {
  switch (pointer.kind) {
    case "alloca":
      return pointer.align || 1;
    case "variable":
      return pointer.align || defaultAlignment(pointer, layout);
    case "load":
      return Number(pointer.getMetadata("align")?.integerAt(0) ?? 1);
    default: {
      const attributes = attributesOfValue(pointer);
      const result = attributes?.get("sret");
      return attributes?.get("align") ?? (result && result !== true ? layout.abiAlignment(result) : 1);
    }
  }
}

const selectDepthLimit = 6;

/** Whether an access of this many bytes at this alignment is sure not to fault. */
export function isDereferenceable(
  pointer: Value,
  size: number,
  align: number,
  layout: DataLayout,
  depth = 0,
): boolean {
  const { base, offset } = stripConstantOffsets(pointer, layout);
  if (offset < 0n || offset % BigInt(align || 1) !== 0n) return false;
  const end = Number(offset) + size;
  const holdsFor = (source: Value): boolean =>
    depth < selectDepthLimit && isDereferenceable(source, end, align, layout, depth + 1);
  if (base.kind === "select") return holdsFor(base.whenTrue) && holdsFor(base.whenFalse);
  if (operatorOf(base) === "addrspacecast") return termOf(base)!.operands.every(holdsFor);
  return end <= dereferenceableBytes(base, layout) && declaredAlignment(base, layout) >= align;
}
