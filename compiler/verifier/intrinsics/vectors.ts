import type { CallInstruction } from "../../ir/instructions/calls.ts";
import {
  elementCount,
  haveSameShape,
  isScalable,
  scalarBits,
  scalarType,
  type Type,
} from "../../ir/types.ts";
import { check } from "../violation.ts";
import { immediate, signedImmediate, type IntrinsicRule, type IntrinsicRules } from "./rule.ts";

/** The rule for a splice whose index may be anything in `range`, which is written in terms of the length VL. */
function splice(range: string, isInRange: (index: number, length: number) => boolean): IntrinsicRule {
  return (call) => {
    const vscale = isScalable(call.type) ? (call.function.attributes.get("vscale_range")?.[0] ?? 1) : 1;
    check(
      isInRange(signedImmediate(call, 2), elementCount(call.type) * vscale),
      `The splice index exceeds the range ${range} where VL is the known minimum number of elements in the vector. For scalable vectors the minimum number of elements is determined from vscale_range.`,
      call,
    );
  };
}

function fitsAt(part: Type, whole: Type, index: number): boolean {
  return isScalable(part) !== isScalable(whole) || index + elementCount(part) <= elementCount(whole);
}

/** `size` is the product of the two arguments that give the matrix's shape. */
function checkMatrix(
  call: CallInstruction,
  matrix: Type,
  size: number,
  operands: readonly Type[] = [],
): void {
  const element = scalarType(matrix);
  check(
    element.kind === "integer" || element.kind === "float",
    "Result type must be an integer or floating-point type!",
    call.callee,
  );
  operands.forEach((operand, index) => {
    check(
      scalarType(operand) === element,
      `Vector element type mismatch of the result and ${index === 0 ? "first" : "second"} operand vector!`,
      call.callee,
    );
  });
  check(elementCount(matrix) === size, "Result of a matrix operation does not fit in the returned vector!");
}

function matrixAccess(strideIndex: number): IntrinsicRule {
  return (call) => {
    const rows = immediate(call, strideIndex + 2);
    checkMatrix(
      call,
      strideIndex === 1 ? call.type : call.operand(0).type,
      rows * immediate(call, strideIndex + 3),
    );
    check(scalarBits(call.operand(strideIndex).type) <= 64, "Stride bitwidth cannot exceed 64!", call.callee);
    check(
      !(immediate(call, strideIndex) < rows),
      "Stride must be greater or equal than the number of rows!",
      call.callee,
    );
  };
}

export const vectorRules: IntrinsicRules = {
  "get.active.lane.mask"(call) {
    check(call.type.kind === "vector", "get_active_lane_mask: must return a vector", call);
    check(call.type.element === call.context.i1, "get_active_lane_mask: element type is not i1", call);
  },
  "experimental.get.vector.length": (call) =>
    check(signedImmediate(call, 1) > 0, "get_vector_length: VF must be positive", call),
  "vector.reduce.(add|mul|and|x?or|[su]m(ax|in))": (call) =>
    check(call.type.kind === "integer", "Intrinsic has incorrect argument type!"),
  "vector.reduce.f(add|mul|max|min)": (call) =>
    check(call.type.kind === "float", "Intrinsic has incorrect argument type!"),
  "vector.splice.left": splice("[0, VL-1]", (index, length) => index >= 0 && index < length),
  "vector.splice.right": splice("[0, VL]", (index, length) => index >= 0 && index <= length),
  "experimental.vp.splice": splice("[-VL, VL-1]", (index, length) => index >= -length && index < length),
  stepvector(call) {
    const element = scalarType(call.type);
    check(
      element.kind === "integer" && element.bits >= 8,
      "stepvector only supported for vectors of integers with a bitwidth of at least 8.",
      call,
    );
  },
  "experimental.vector.match"(call) {
    const [haystack, needles, mask] = call.args.map(({ type }) => type);
    check(!isScalable(needles), "Second operand must be a fixed length vector.", call);
    check(scalarType(haystack).kind === "integer", "First operand must be a vector of integers.", call);
    check(
      scalarType(haystack) === scalarType(needles),
      "First two operands must have the same element type.",
      call,
    );
    check(
      haveSameShape(haystack, mask),
      "First operand and mask must have the same number of elements.",
      call,
    );
  },
  "vector.insert"(call) {
    const [{ type: whole }, { type: part }] = call.args;
    const index = immediate(call, 2);
    check(
      scalarType(whole) === scalarType(part),
      "vector_insert parameters must have the same element type.",
      call,
    );
    check(
      index % elementCount(part) === 0,
      "vector_insert index must be a constant multiple of the subvector's known minimum vector length.",
    );
    check(
      fitsAt(part, whole, index),
      "subvector operand of vector_insert would overrun the vector being inserted into.",
    );
  },
  "vector.extract"(call) {
    const [whole, part, index] = [call.operand(0).type, call.type, immediate(call, 1)];
    check(
      scalarType(whole) === scalarType(part),
      "vector_extract result must have the same element type as the input vector.",
      call,
    );
    check(
      index % elementCount(part) === 0,
      "vector_extract index must be a constant multiple of the result type's known minimum vector length.",
    );
    check(fitsAt(part, whole, index), "vector_extract would overrun.");
  },
  "vector.partial.reduce.f?add"(call) {
    check(
      elementCount(call.operand(1).type) % elementCount(call.type) === 0,
      "Invalid vector widths for partial reduction. The width of the input vector must be a positive integer multiple of the width of the accumulator vector.",
    );
  },
  "matrix.multiply"(call) {
    const [left, right] = call.args.map(({ type }) => type);
    const [rows, inner, columns] = [2, 3, 4].map((index) => immediate(call, index));
    check(
      elementCount(left) === rows * inner,
      "First argument of a matrix operation does not match specified shape!",
    );
    check(
      elementCount(right) === inner * columns,
      "Second argument of a matrix operation does not match specified shape!",
    );
    checkMatrix(call, call.type, rows * columns, [left, right]);
  },
  "matrix.transpose": (call) => checkMatrix(call, call.type, immediate(call, 1) * immediate(call, 2)),
  "matrix.column.major.load": matrixAccess(1),
  "matrix.column.major.store": matrixAccess(2),
};
