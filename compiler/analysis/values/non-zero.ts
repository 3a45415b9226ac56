// Whether a value is never zero, and whether two values are never equal. Each question leads to the other.
import { attributesOfValue } from "../speculation.ts";
import { asConstantInt, isNullValue } from "../../ir/constants.ts";
import type { IrFunction } from "../../ir/function.ts";
import type { Instruction } from "../../ir/instruction.ts";
import type { Phi } from "../../ir/instructions/control.ts";
import { Flag } from "../../ir/opcodes.ts";
import { addressSpaceOf, scalarType, type Type } from "../../ir/types.ts";
import { isConstant, isGlobal, type Value } from "../../ir/value.ts";
import { isCall } from "../effects.ts";
import { asAddress, offsetOf, stripConstantOffsets, type Address } from "../pointers.ts";
import { checkedArithmetic, knownBitsOf, recurrenceOf } from "./bits-of.ts";
import {
  assumedBundles,
  assumedConditions,
  dominatingConditions,
  edgeCondition,
  nearbyUsers,
  precedesPoint,
  relationsIn,
  type Condition,
} from "./conditions.ts";
import { leadingZeros, lowMask } from "./integers.ts";
import { isLiteralValue, pattern } from "./pattern.ts";
import { isNeverPoison } from "./poison.ts";
import { isPowerOfTwoValue } from "./power-of-two.ts";
import { deeper, depthLimit, functionOf, widthOf, type Query } from "./query.ts";
import { constantRange, declaredRanges } from "./range-of.ts";
import { Range } from "./range.ts";
import { constantLanes, sourcesOf } from "./sources.ts";
import { isCommutative, operation, termOf, type Term } from "./term.ts";

const noWrap = Flag.nuw | Flag.nsw;

/** Whether an object may be at address zero. */
export function isNullValid(pointer: Type, fn: IrFunction | undefined): boolean {
  return addressSpaceOf(pointer) !== 0 || fn?.attributes.has("null_pointer_is_valid") === true;
}

function excludeZero(value: Value, conditions: readonly Condition[], query: Query): boolean {
  return relationsIn(conditions).some(({ predicate, left, right }) => {
    if (
      left !== value &&
      !(
        left.kind === "ptrtoint" &&
        left.value === value &&
        widthOf(left.type, query) === widthOf(value.type, query)
      )
    )
      return false;
    const bits = widthOf(value.type, query);
    const others = isLiteralValue(right, "0")
      ? [Range.single(bits, 0n)]
      : (constantLanes(right, query.lane) ?? [right]).map((lane) => constantRange(lane, query));
    return others.every((other) => !Range.allowedBy(predicate, other).has(0n));
  });
}

/** Whether zero in this place would have been undefined behaviour. */
function rejectsZero(user: Instruction, value: Value): boolean {
  if (user.kind === "load" || user.kind === "store")
    return user.pointer === value && !user.volatile && !isNullValid(value.type, user.function);
  if (isCall(user)) {
    const promises = user.args.flatMap((argument, index) =>
      argument === value ? [user.attributesOfArgument(index)] : [],
    );
    return promises.some(
      (promise) =>
        (promise.has("nonnull") && promise.has("noundef")) ||
        (promise.has("dereferenceable") && !isNullValid(value.type, user.function)),
    );
  }
  return /^[su](div|rem)$/.test(user.kind) && user.operand(1) === value;
}

function isNonZeroAtPoint(value: Value, query: Query): boolean {
  if (isConstant(value) || !query.point) return false;
  if (
    excludeZero(value, assumedConditions(value, query), query) ||
    assumedBundles("nonnull", value, query).length > 0
  )
    return true;
  if (
    assumedBundles("dereferenceable", value, query).some(
      ([size]) => size.kind === "int" && size.value > 0n,
    ) &&
    !isNullValid(value.type, functionOf(query))
  )
    return true;
  if (!query.dominators) return false;
  const users = nearbyUsers(value);
  return (
    [...users].some((user) => rejectsZero(user, value) && precedesPoint(user, query)) ||
    excludeZero(value, dominatingConditions(users, query), query)
  );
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

function isNonNullAddress(address: Address, query: Query): boolean {
  const staysInObject =
    address.flags & Flag.inbounds && !isNullValid(address.pointer.type, functionOf(query));
  if (address.pointer.type.kind !== "pointer" || !(staysInObject || address.flags & Flag.nuw)) return false;
  if (isNonZero(address.pointer, query)) return true;
  const offset = offsetOf(address, query.layout);
  if (!offset) return address.indices.length === 1 && isNonZero(address.indices[0], query);
  const indexBits = query.layout.indexBits(addressSpaceOf(address.pointer.type));
  return (
    offset.constant !== 0n ||
    [...offset.scales.keys()].some(
      (index) => widthOf(index.type, query) <= indexBits && isNonZero(index, query),
    )
  );
}

const zeroTest = pattern("zext|sext(eq(x, 0))");
/** One operand is not zero exactly when the other is. */
const takeTurns = (a: Value, b: Value): boolean => Boolean(zeroTest(a, { x: b }) ?? zeroTest(b, { x: a }));

function isNonZeroSum({ operands: [left, right], flags }: Term, query: Query): boolean {
  const either = (): boolean => isNonZero(right, query) || isNonZero(left, query);
  if (takeTurns(left, right)) return true;
  if (flags & Flag.nuw) return either();
  const [a, b] = [knownBitsOf(left, query), knownBitsOf(right, query)];
  if (a.isNonNegative && b.isNonNegative && either()) return true;
  if (a.isNegative && b.isNegative && (flags & Flag.nsw || (a.one | b.one) & lowMask(a.bits - 1)))
    return true;
  if (
    (a.isNonNegative && isPowerOfTwoValue(right, false, query)) ||
    (b.isNonNegative && isPowerOfTwoValue(left, false, query))
  )
    return true;
  return a.plus(b).one !== 0n;
}

function isNonZeroProduct({ operands: [left, right], flags }: Term, query: Query): boolean {
  if (flags & noWrap) return isNonZero(left, query) && isNonZero(right, query);
  const [a, b] = [knownBitsOf(left, query), knownBitsOf(right, query)];
  if ((a.one | b.one) & 1n) return isNonZero(a.one & 1n ? right : left, query);
  return a.mostTrailingZeros + b.mostTrailingZeros < a.bits;
}

function isNonZeroShift({ operator, operands: [value, amount], flags }: Term, query: Query): boolean {
  if (flags & (noWrap | Flag.exact)) return isNonZero(value, query);
  const known = knownBitsOf(value, query);
  if (known.isUnknown) return false;
  const most = Math.min(Number(knownBitsOf(amount, query).greatest), known.bits - 1);
  const [safeZeros, safeOnes] =
    operator === "shl"
      ? [known.leadingZeros, leadingZeros(known.one & -known.one, known.bits)]
      : [known.trailingZeros, known.bits - 1 - leadingZeros(known.one, known.bits)];
  return (known.one !== 0n && most <= safeOnes) || (most <= safeZeros && isNonZero(value, query));
}

function isNonZeroRecurrence(phi: Phi): boolean {
  const recurrence = recurrenceOf(phi);
  const start = recurrence && asConstantInt(recurrence.start)?.signedValue;
  if (!recurrence || !start) return false;
  const { operator, flags } = recurrence.update;
  const step = asConstantInt(recurrence.step)?.signedValue;
  if (operator === "add")
    return Boolean(flags & Flag.nuw || (flags & Flag.nsw && step !== undefined && step < 0n === start < 0n));
  if (operator === "mul") return Boolean(flags & noWrap && step);
  return Boolean(operator === "shl" ? flags & noWrap : operator.endsWith("shr") && flags & Flag.exact);
}

function isPositive(value: Value, query: Query): boolean {
  return knownBitsOf(value, query).isNonNegative && isNonZero(value, query);
}

function isNonZeroResult(term: Term, query: Query): boolean {
  const { operator, operands, flags, type, origin } = term;
  const [first, second] = operands;
  const nonZero = (operand: Value): boolean => isNonZero(operand, query);
  switch (operator) {
    case "zext":
    case "sext":
    case "llvm.abs":
    case "llvm.bswap":
    case "llvm.bitreverse":
    case "llvm.ctpop":
    case "llvm.launder.invariant.group":
    case "llvm.strip.invariant.group":
    case "llvm.sshl.sat":
    case "llvm.ushl.sat":
      return nonZero(first);
    case "ptrtoint":
    case "inttoptr":
      return widthOf(first.type, query) <= widthOf(type, query) && nonZero(first);
    case "bitcast":
      return (
        scalarType(first.type).kind !== "float" &&
        widthOf(type, query) % widthOf(first.type, query) === 0 &&
        isNonZero(first, { ...query, lane: undefined })
      );
    case "llvm.vector.reduce.or":
      return isNonZero(first, { ...query, lane: undefined });
    case "trunc":
    case "udiv":
    case "sdiv":
      if (flags & (noWrap | Flag.exact)) return nonZero(first);
      return operator === "udiv" && knownBitsOf(first, query).one >= knownBitsOf(second, query).greatest;
    case "freeze":
      return nonZero(first) && isNeverPoison(first, query);
    case "sub":
    case "xor":
    case "llvm.ssub.sat":
    case "llvm.ucmp":
    case "llvm.scmp":
      return takeTurns(first, second) || areDifferent(first, second, query);
    case "or":
    case "llvm.umax":
    case "llvm.uadd.sat":
      return (
        takeTurns(first, second) ||
        operands.some(nonZero) ||
        (operator === "or" && areDifferent(first, second, query))
      );
    case "llvm.umin":
      return operands.every(nonZero);
    case "llvm.smax":
      return operands.some((operand) => isPositive(operand, query)) || operands.every(nonZero);
    case "llvm.smin":
      return operands.every(nonZero);
    case "llvm.sadd.sat":
      return isNonZeroSum({ ...term, flags: Flag.nsw }, query);
    case "add":
      return isNonZeroSum(term, query);
    case "mul":
      return isNonZeroProduct(term, query);
    case "shl":
    case "lshr":
    case "ashr":
      return isNonZeroShift(term, query);
    case "llvm.fshl":
    case "llvm.fshr":
      return first === second && nonZero(first);
    case "llvm.ctlz":
      return knownBitsOf(first, query).isNonNegative;
    case "llvm.cttz":
      return knownBitsOf(first, query).trailingZeros > 0;
    case "llvm.vscale":
      return true;
    case "select":
      return [true, false].every(
        (holds) =>
          nonZero(operands[holds ? 1 : 2]) ||
          excludeZero(operands[holds ? 1 : 2], [{ value: first, holds }], query),
      );
    case "phi":
      return isNonZeroRecurrence(origin as Phi);
    case "extractvalue": {
      const checked =
        origin?.kind === "extractvalue" && origin.indices[0] === 0 ? checkedArithmetic(first) : undefined;
      return checked !== undefined && isNonZeroResult(operation(checked.arithmetic, checked.operands), query);
    }
    default:
      return false;
  }
}

/** Whether an integer or a pointer, or every lane of a vector, is other than zero if it is not poison. */
export function isNonZero(value: Value, query: Query): boolean {
  if (value.kind === "int" || isNullValue(value)) return !isNullValue(value);
  if (declaredRanges(value)?.every((range) => !range.has(0n))) return true;
  if (value.type.kind === "pointer" && isDeclaredNonNull(value, functionOf(query))) return true;
  const testedOnEdge = (source: Value, { point }: Query): boolean => {
    const edge = value.kind === "phi" && point ? edgeCondition(point.parent, value.parent) : undefined;
    return edge !== undefined && excludeZero(source, [edge], query);
  };
  if (
    sourcesOf(value, query)?.every(([source, from]) => isNonZero(source, from) || testedOnEdge(source, from))
  )
    return true;
  if (query.depth >= depthLimit) return false;
  const [address, term] = [asAddress(value), termOf(value)];
  if (address ? isNonNullAddress(address, deeper(query)) : term && isNonZeroResult(term, deeper(query)))
    return true;
  return knownBitsOf(value, query).one !== 0n || isNonZeroAtPoint(value, query);
}

/** The operands in which two like operations differ, if the operation gives different results for them. */
function distinguishingOperands(a: Term, b: Term): [Value, Value] | undefined {
  const shared = a.flags & b.flags;
  if (a.operator === "zext" || a.operator === "sext")
    return a.operands[0].type === b.operands[0].type ? [a.operands[0], b.operands[0]] : undefined;
  const invertible =
    ["add", "sub", "xor"].includes(a.operator) || (a.operator === "or" && shared & Flag.disjoint);
  for (const [i, j] of isCommutative(a.operator)
    ? [
        [1, 1],
        [0, 0],
        [0, 1],
        [1, 0],
      ]
    : [
        [1, 1],
        [0, 0],
      ]) {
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
