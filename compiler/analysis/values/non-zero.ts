import { asConstantInt, isNullValue } from "../../ir/constants.ts";
import type { Instruction } from "../../ir/instruction.ts";
import type { Phi } from "../../ir/instructions/control.ts";
import { Flag } from "../../ir/opcodes.ts";
import { addressSpaceOf, scalarType } from "../../ir/types.ts";
import { isConstant, type Value } from "../../ir/value.ts";
import { isCall } from "../effects.ts";
import { asAddress, offsetOf, type Address } from "../pointers.ts";
import { checkedArithmetic, knownBitsOf } from "./bits-of.ts";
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
import { areDifferent } from "./non-equal.ts";
import { isDeclaredNonNull, isNullValid } from "./null-pointers.ts";
import { isLiteralValue, pattern } from "./pattern.ts";
import { isNeverPoison } from "./poison.ts";
import { isPowerOfTwoValue } from "./power-of-two.ts";
import { deeper, depthLimit, functionOf, widthOf, type Query } from "./query.ts";
import { Range } from "./range.ts";
import { constantRange, declaredRanges } from "./range-of.ts";
import { recurrenceOf } from "./recurrences.ts";
import { constantLanes, sourcesOf } from "./sources.ts";
import { operation, termOf, type Term } from "./term.ts";

export const noWrap = Flag.nuw | Flag.nsw;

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
    case "llvm.smin":
      return operands.every(nonZero);
    case "llvm.smax":
      return operands.some((operand) => isPositive(operand, query)) || operands.every(nonZero);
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
