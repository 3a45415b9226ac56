// Folds constant addresses, and the comparisons and arithmetic on them.
import type { ExpressionDetails } from "../../ir/compound-constants.ts";
import { constantInt, isNullValue, isUndefOrPoison, nullValue, type Constant } from "../../ir/constants.ts";
import type { DataLayout } from "../../ir/data-layout.ts";
import { foldExpression } from "../../ir/fold.ts";
import { constantCast } from "../../ir/fold/casts.ts";
import { foldIntegerCompare } from "../../ir/fold/comparisons.ts";
import { Flag, inboundsFlags, swappedPredicate, type IntegerPredicate } from "../../ir/opcodes.ts";
import {
  addressSpaceOf,
  elementType,
  isScalable,
  scalarBits,
  withScalarType,
  type Type,
} from "../../ir/types.ts";
import { isGlobal, type Value } from "../../ir/value.ts";
import { dereferenceableBytes } from "../dereferenceable.ts";
import { asAddress, constantOffsetOf, stripConstantOffsets } from "../pointers.ts";
import { lowMask } from "../values/integers.ts";
import { pattern } from "../values/pattern.ts";
import { isEquality, isSigned, withSign } from "../values/predicates.ts";
import { castOperand, resizeInteger } from "./casts.ts";

/** Gives each index that does not choose a field the pointer's index type. */
function widenedIndices(
  sourceType: Type,
  [pointer, ...indices]: readonly Constant[],
  layout: DataLayout,
): Constant[] {
  const bits = layout.indexBits(addressSpaceOf(pointer.type));
  let outer: Type | undefined;
  return indices.map((index) => {
    const choosesField = outer?.kind === "struct";
    outer = outer ? elementType(outer, index.kind === "int" ? Number(index.value) : 0) : sourceType;
    const type = withScalarType(index.type, index.context.integer(bits));
    return (
      (choosesField
        ? undefined
        : constantCast(scalarBits(index.type) > bits ? "trunc" : "sext", index, type)) ?? index
    );
  });
}

/** An address whose offset is known becomes one step of bytes from its base, or a plain number. */
export function foldAddress(
  type: Type,
  operands: readonly Constant[],
  details: ExpressionDetails,
  layout: DataLayout,
): Constant | undefined {
  const { sourceType } = details;
  if (
    !sourceType ||
    (isScalable(sourceType) &&
      !operands.slice(1).every((index) => isNullValue(index) || isUndefOrPoison(index)) &&
      !isUndefOrPoison(operands[0]))
  )
    return undefined;
  const written = foldExpression(
    "getelementptr",
    type,
    [operands[0], ...widenedIndices(sourceType, operands, layout)],
    details,
  );
  if (type.kind !== "pointer" || type.pointee || details.inRange) return written;

  let [base, offset, flags, steps] = [written, 0n, -1, 0];
  for (
    let address = asAddress(base);
    address && base.kind === "expression" && !base.details.inRange;
    address = asAddress(base)
  ) {
    const step = constantOffsetOf(address, layout);
    if (step === undefined) break;
    [base, offset, flags, steps] = [base.operand(0), offset + step, flags & address.flags, steps + 1];
  }
  if (steps === 0) return written;
  const bytes = constantInt(layout.indexType(type), offset);
  const start = isNullValue(base) ? nullValue(layout.pointerSizedType(type)) : castOperand("inttoptr", base);
  if (start?.kind === "int" && !layout.isNonIntegral(type.addressSpace)) {
    const indexed = lowMask(scalarBits(bytes.type));
    const number = (start.value & ~indexed) | ((start.value + offset) & indexed);
    return constantCast("inttoptr", constantInt(layout.pointerSizedType(type), number), type);
  }
  if (bytes.kind === "int" && bytes.signedValue !== offset && !(flags & Flag.inbounds)) flags &= ~Flag.nusw;
  if (offset > 0n && offset <= dereferenceableBytes(base, layout)) flags |= inboundsFlags;
  if (offset >= 0n && flags & Flag.nusw) flags |= Flag.nuw;
  return foldExpression("getelementptr", type, [base, bytes], { sourceType: type.context.i8, flags });
}

/** Looks through a cast between a pointer and an integer that loses nothing. */
function uncast(value: Constant, layout: DataLayout): Constant | undefined {
  const integer = castOperand("inttoptr", value);
  if (integer) return resizeInteger(integer, layout.pointerSizedType(value.type));
  const pointer = castOperand("ptrtoint", value);
  return pointer && layout.pointerSizedType(pointer.type) === value.type ? pointer : undefined;
}

const integerStep = pattern("inttoptr(add(ptrtoint(base), C))");

/** A base and an offset, where steps may also be taken in integers. They only give the same address, not the same object. */
function splitAddress(pointer: Value, layout: DataLayout): { base: Value; offset: bigint } {
  const outer = stripConstantOffsets(pointer, layout);
  const step = integerStep(outer.base);
  if (
    !step ||
    step.base.type !== pointer.type ||
    step.C.type !== layout.indexType(pointer.type) ||
    step.C.type !== layout.pointerSizedType(pointer.type)
  )
    return outer;
  const inner = splitAddress(step.base, layout);
  return { base: inner.base, offset: inner.offset + step.C.signedValue + outer.offset };
}

export function foldComparison(
  predicate: IntegerPredicate,
  left: Constant,
  right: Constant,
  layout: DataLayout,
): Constant | undefined {
  if (left.kind !== "expression") {
    return right.kind === "expression"
      ? foldComparison(swappedPredicate(predicate), right, left, layout)
      : foldIntegerCompare(predicate, left, right);
  }
  const first = uncast(left, layout);
  const second = first && (isNullValue(right) ? nullValue(first.type) : uncast(right, layout));
  if (first && second?.type === first.type) return foldComparison(predicate, first, second, layout);
  if (left.type.kind === "pointer" && !isSigned(predicate)) {
    const [a, b] = [left, right].map((pointer) =>
      isEquality(predicate) ? splitAddress(pointer, layout) : stripConstantOffsets(pointer, layout, true),
    );
    const offsets = [a, b].map(({ offset }) => constantInt(layout.indexType(left.type), offset));
    if (a.base === b.base) return foldIntegerCompare(withSign(predicate, true), offsets[0], offsets[1]);
  }
  return foldIntegerCompare(predicate, left, right);
}

/** The distance between two addresses in one global, each cast to an integer. */
export function foldAddressDifference(
  left: Constant,
  right: Constant,
  layout: DataLayout,
): Constant | undefined {
  const [a, b] = [left, right].map((side) => {
    const pointer = castOperand("ptrtoint", side);
    return pointer?.type.kind === "pointer" ? stripConstantOffsets(pointer, layout) : undefined;
  });
  return a && a.base === b?.base && isGlobal(a.base)
    ? constantInt(left.type, a.offset - b.offset)
    : undefined;
}
