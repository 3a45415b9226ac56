// Whether an instruction may run where the program would not have run it.
import type { AttributeSet } from "../ir/attributes.ts";
import { asConstantInt } from "../ir/constants.ts";
import type { DataLayout } from "../ir/data-layout.ts";
import type { IrFunction } from "../ir/function.ts";
import type { GlobalVariable } from "../ir/globals.ts";
import type { Instruction } from "../ir/instruction.ts";
import type { Alloca, Load } from "../ir/instructions/memory.ts";
import type { BinaryOperator } from "../ir/instructions/operations.ts";
import { isScalable, isSized, type Type } from "../ir/types.ts";
import type { Value } from "../ir/value.ts";
import { accessOf, isCall, isLifetimeMarker, mayWriteMemory } from "./effects.ts";
import { stripConstantOffsets, stripPointerCasts } from "./pointers.ts";

/** How many bytes an alloca has, if that is a constant. */
export function allocationSize(alloca: Alloca, layout: DataLayout): number | undefined {
  const { count, allocatedType } = alloca;
  return count.kind === "int" && !isScalable(allocatedType)
    ? Number(count.value) * layout.allocSize(allocatedType)
    : undefined;
}

/** The attributes of an argument, or of a call's result. */
export function attributesOfValue(pointer: Value): AttributeSet | undefined {
  return pointer.kind === "argument"
    ? pointer.attributes
    : isCall(pointer)
      ? pointer.attributesOfResult()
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
const lookBackLimit = 256;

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
  const sources =
    base.kind === "select"
      ? [base.whenTrue, base.whenFalse]
      : base.kind === "addrspacecast" || (base.kind === "expression" && base.opcode === "addrspacecast")
        ? [base.operand(0)]
        : undefined;
  if (sources)
    return (
      depth < selectDepthLimit &&
      sources.every((source) => isDereferenceable(source, end, align, layout, depth + 1))
    );
  return end <= dereferenceableBytes(base, layout) && declaredAlignment(base, layout) >= align;
}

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
    const accessed = earlier.kind === "load" ? earlier.type : earlier.value.type;
    if (layout.storeSize(accessed) >= size && stripPointerCasts(earlier.pointer) === address) return true;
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
  return dividend !== undefined && dividend.value !== 1n << BigInt(dividend.type.bits - 1);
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
