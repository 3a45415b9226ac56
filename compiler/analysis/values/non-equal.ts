import { asConstantInt } from "../../ir/constants.ts";
import { Flag } from "../../ir/opcodes.ts";
import { scalarType } from "../../ir/types.ts";
import type { Value } from "../../ir/value.ts";
import { stripConstantOffsets } from "../pointers.ts";
import { knownBitsOf } from "./bits-of.ts";
import { isNonZero, noWrap } from "./non-zero.ts";
import { isLiteralValue, pattern } from "./pattern.ts";
import { deeper, depthLimit, widthOf, type Query } from "./query.ts";
import { isCommutative, termOf, type Term } from "./term.ts";

/** The operands in which two like operations differ, if the operation gives different results for them. */
function distinguishingOperands(a: Term, b: Term): [Value, Value] | undefined {
  const shared = a.flags & b.flags;
  if (a.operator === "zext" || a.operator === "sext")
    return a.operands[0].type === b.operands[0].type ? [a.operands[0], b.operands[0]] : undefined;
  const invertible =
    ["add", "sub", "xor"].includes(a.operator) || (a.operator === "or" && shared & Flag.disjoint);
  const pairings = [1, 0].map((side) => [side, side]);
  if (isCommutative(a.operator)) pairings.push([0, 1], [1, 0]);
  for (const [i, j] of pairings) {
    if (a.operands.length !== 2 || a.operands[i] !== b.operands[j]) continue;
    const scales =
      a.operator === "mul"
        ? shared & noWrap && asConstantInt(a.operands[i])?.value
        : i === 1 && /^(shl|[al]shr)$/.test(a.operator) && shared & (noWrap | Flag.exact);
    if (invertible || scales) return [a.operands[1 - i], b.operands[1 - j]];
  }
  return undefined;
}

const changedBy = pattern("add|xor|sub(x, y)", "or[disjoint](x, y)");
const scaledBy = pattern("r@mul|shl[nuw](x, C)", "r@mul|shl[nsw](x, C)");

function isChangedFrom(changed: Value, x: Value, query: Query): boolean {
  const change = changedBy(changed, { x });
  if (change) return isNonZero(change.y, query);
  const scale = scaledBy(changed, { x });
  if (scale) return scale.C.value > (scale.r.kind === "mul" ? 1n : 0n) && isNonZero(x, query);
  if (changed.kind !== "select") return false;
  const arms = x.kind === "select" && x.condition === changed.condition ? [x.whenTrue, x.whenFalse] : [x, x];
  return areDifferent(changed.whenTrue, arms[0], query) && areDifferent(changed.whenFalse, arms[1], query);
}

/** Whether two phis of one block differ on every edge. Only one edge may need more than a look at constants. */
function areDifferentPhis(a: Value, b: Value, query: Query): boolean {
  if (a.kind !== "phi" || b.kind !== "phi" || a.block !== b.block || a.operandCount > 16) return false;
  const open = a.incoming.filter(
    ({ value, block }) =>
      value.kind !== "int" || b.valueFrom(block).kind !== "int" || value === b.valueFrom(block),
  );
  return (
    open.length <= 1 &&
    open.every(({ value, block }) =>
      areDifferent(value, b.valueFrom(block), { ...query, point: block.instructions.last }),
    )
  );
}

/** Whether a pointer steps away, round a loop, from where another one is. */
function stepsAwayFrom(moving: Value, fixed: Value, { layout }: Query): boolean {
  if (moving.kind !== "getelementptr" || moving.type.kind !== "pointer") return false;
  const { base: phi, offset: step } = stripConstantOffsets(moving, layout, true);
  if (phi.kind !== "phi" || phi.operandCount !== 2 || !phi.operands.includes(moving)) return false;
  const [start, end] = [phi.operand(phi.operand(0) === moving ? 1 : 0), fixed].map((pointer) =>
    stripConstantOffsets(pointer, layout, true),
  );
  return (
    start.base === end.base &&
    (step > 0n ? start.offset >= end.offset : step < 0n && start.offset <= end.offset)
  );
}

/** Whether two values, or two vectors in every lane, are unequal if neither is poison. */
export function areDifferent(a: Value, b: Value, outer: Query): boolean {
  if (a === b || a.type !== b.type || outer.depth >= depthLimit) return false;
  if (isLiteralValue(a, "0") || isLiteralValue(b, "0"))
    return isNonZero(isLiteralValue(a, "0") ? b : a, outer);
  const query = deeper(outer);
  const [first, second] = [termOf(a), termOf(b)];
  if (first && first.operator === second?.operator) {
    const isWholeAddress =
      first.operator === "ptrtoint" && widthOf(first.operands[0].type, query) === widthOf(a.type, query);
    const inner = isWholeAddress
      ? [first.operands[0], second.operands[0]]
      : distinguishingOperands(first, second);
    if (inner ? areDifferent(inner[0], inner[1], query) : areDifferentPhis(a, b, query)) return true;
  }
  if (
    isChangedFrom(a, b, query) ||
    isChangedFrom(b, a, query) ||
    stepsAwayFrom(a, b, query) ||
    stepsAwayFrom(b, a, query)
  )
    return true;
  if (scalarType(a.type).kind !== "integer") return false;
  const known = knownBitsOf(a, outer);
  return !known.isUnknown && known.both(knownBitsOf(b, outer)).hasConflict;
}
