// What the address zero means, and which pointers are declared not to be it.
import type { AttributeSet } from "../../ir/attributes.ts";
import type { IrFunction } from "../../ir/function.ts";
import { addressSpaceOf, type Type } from "../../ir/types.ts";
import { isGlobal, type Value } from "../../ir/value.ts";
import { attributesOfValue } from "../effects.ts";

/** Whether an object may be at address zero. */
export function isNullValid(pointer: Type, fn: IrFunction | undefined): boolean {
  return addressSpaceOf(pointer) !== 0 || fn?.attributes.has("null_pointer_is_valid") === true;
}

/** Whether a pointer's own definition says that it is not null. */
export function isDeclaredNonNull(pointer: Value, fn: IrFunction | undefined): boolean {
  if (isGlobal(pointer))
    return (
      pointer.kind !== "alias" &&
      pointer.linkage !== "extern_weak" &&
      pointer.addressSpace === 0 &&
      !pointer.getMetadata("absolute_symbol")
    );
  if (pointer.kind === "alloca") return pointer.type.addressSpace === 0;
  if (pointer.kind === "load")
    return (
      pointer.getMetadata("nonnull") !== undefined ||
      (pointer.getMetadata("dereferenceable") !== undefined && !isNullValid(pointer.type, fn))
    );
  const attributes = attributesOfValue(pointer);
  if (!attributes) return false;
  return (
    attributes.has("nonnull") ||
    (["dereferenceable", "byval", "inalloca", "preallocated"].some((key) => attributes.has(key)) &&
      !isNullValid(pointer.type, fn))
  );
}

/** Whether passing null would be undefined behaviour, where no object can be at that address. */
export function rejectsNull(attributes: AttributeSet): boolean {
  return attributes.has("dereferenceable") || (attributes.has("nonnull") && attributes.has("noundef"));
}
