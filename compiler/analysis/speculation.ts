// Whether an instruction may run where the program would not have run it.
import { asConstantInt } from "../ir/constants.ts";
import type { IrFunction } from "../ir/function.ts";
import type { Instruction } from "../ir/instruction.ts";
import type { Load } from "../ir/instructions/memory.ts";
import type { BinaryOperator } from "../ir/instructions/operations.ts";
import { isScalable, type Type } from "../ir/types.ts";
import type { Value } from "../ir/value.ts";
import { isDereferenceable } from "./dereferenceable.ts";
import { accessedType, accessOf, isLifetimeMarker, mayWriteMemory } from "./effects.ts";
import { stripPointerCasts } from "./pointers.ts";
import { signBit } from "./values/integers.ts";

const lookBackLimit = 256;

/** Whether a load just before `point` cannot fault: by its pointer, or as the block has just made the same access. */
export function isSafeToLoad(pointer: Value, type: Type, align: number, point: Instruction): boolean {
  if (isScalable(type)) return false;
  const layout = point.module.dataLayout;
  const size = layout.storeSize(type);
  if (!isSanitized(point.function) && isDereferenceable(pointer, size, align, layout)) return true;

  const address = stripPointerCasts(pointer);
  for (
    let earlier = point.previous, left = lookBackLimit;
    earlier && left > 0;
    earlier = earlier.previous, left--
  ) {
    // The call may have freed the memory.
    if (earlier.kind === "call" && mayWriteMemory(earlier) && !isLifetimeMarker(earlier)) return false;
    if ((earlier.kind !== "load" && earlier.kind !== "store") || earlier.volatile || earlier.align < align)
      continue;
    if (layout.storeSize(accessedType(earlier)) >= size && stripPointerCasts(earlier.pointer) === address)
      return true;
  }
  return false;
}

/** A sanitizer would report a load that the source did not make. */
function isSanitized({ attributes }: IrFunction): boolean {
  return (
    attributes.has("sanitize_thread") ||
    attributes.has("sanitize_address") ||
    attributes.has("sanitize_hwaddress")
  );
}

function isSafeLoad(load: Load): boolean {
  if (!load.isUnordered || isScalable(load.type) || isSanitized(load.function)) return false;
  const layout = load.module.dataLayout;
  return isDereferenceable(load.pointer, layout.storeSize(load.type), load.align, layout);
}

function isSafeDivision({ kind, left, right }: BinaryOperator): boolean {
  const divisor = asConstantInt(right);
  if (!divisor || divisor.value === 0n) return false;
  if (kind === "udiv" || kind === "urem" || divisor.signedValue !== -1n) return true;
  const dividend = asConstantInt(left);
  return dividend !== undefined && dividend.value !== signBit(dividend.type.bits);
}

/**
 * Whether it has no side effect and no undefined behaviour, wherever its operands are available. A load may still
 * see another value there, and attributes and metadata such as `noundef` must be dropped when it moves.
 */
export function isSafeToSpeculate(instruction: Instruction): boolean {
  switch (instruction.kind) {
    case "udiv":
    case "urem":
    case "sdiv":
    case "srem":
      return isSafeDivision(instruction);
    case "load":
      return isSafeLoad(instruction);
    case "call":
      return instruction.calledFunction?.attributes.has("speculatable") === true;
    case "alloca":
    case "phi":
      return false;
    default:
      return !instruction.isTerminator && !instruction.isExceptionPad && accessOf(instruction) === 0;
  }
}
