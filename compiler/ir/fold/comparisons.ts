import { constantInt, isNullValue, poison, undef, type Constant, type ConstantInt } from "../constants.ts";
import { compareFloats } from "../float-arithmetic.ts";
import type { GlobalValue } from "../globals.ts";
import {
  Flag,
  floatPredicates,
  swappedPredicate,
  type FloatPredicate,
  type IntegerPredicate,
} from "../opcodes.ts";
import { elementCount, isAggregate, isSized, subtypes, withScalarType, type Type } from "../types.ts";
import { isGlobal } from "../value.ts";
import { foldLanes } from "./lanes.ts";

const outcomeBits = { equal: 1, greater: 2, less: 4, unordered: 8 };

export function holdsWhenEqual(predicate: IntegerPredicate): boolean {
  return predicate === "eq" || (predicate !== "ne" && predicate.endsWith("e"));
}

export function compareIntegers(predicate: IntegerPredicate, left: ConstantInt, right: ConstantInt): boolean {
  if (left === right) return holdsWhenEqual(predicate);
  if (predicate === "eq" || predicate === "ne") return predicate === "ne";
  const less = predicate[0] === "s" ? left.signedValue < right.signedValue : left.value < right.value;
  return less === (predicate[1] === "l");
}

function isEmptyType(type: Type): boolean {
  return isAggregate(type) && (elementCount(type) === 0 || subtypes(type).every(isEmptyType));
}

/** Whether nothing else can end up at its address, by merging, replacement or having no size. */
function hasOwnAddress(global: GlobalValue): boolean {
  if (global.kind === "alias" || global.isInterposable || global.unnamedAddress === "unnamed_addr")
    return false;
  return global.kind !== "variable" || (isSized(global.valueType) && !isEmptyType(global.valueType));
}

function isBlockAddress(value: Constant): boolean {
  return value.kind === "expression" && value.opcode === "blockaddress";
}

function isNeverNull(value: Constant): boolean {
  if (isGlobal(value))
    return value.kind !== "alias" && value.linkage !== "extern_weak" && value.addressSpace === 0;
  if (value.kind !== "expression") return false;
  return (
    isBlockAddress(value) ||
    (value.opcode === "getelementptr" && (value.flags & Flag.inbounds) !== 0 && isNeverNull(value.operand(0)))
  );
}

function areDistinctAddresses(left: Constant, right: Constant): boolean {
  if (isGlobal(left) && isGlobal(right)) return hasOwnAddress(left) && hasOwnAddress(right);
  // Two blocks of one function share an address if the first is empty.
  if (left.kind === "expression" && right.kind === "expression")
    return isBlockAddress(left) && isBlockAddress(right) && left.operand(0) !== right.operand(0);
  return (isBlockAddress(left) && isGlobal(right)) || (isGlobal(left) && isBlockAddress(right));
}

function decideScalars(predicate: IntegerPredicate, left: Constant, right: Constant): boolean | undefined {
  if (left.kind === "int" && right.kind === "int") return compareIntegers(predicate, left, right);
  if (left === right) return holdsWhenEqual(predicate);
  if (isNullValue(left)) return decideScalars(swappedPredicate(predicate), right, left);
  if (isNullValue(right)) {
    if (predicate === "uge" || predicate === "ult") return predicate === "uge";
    return predicate[0] !== "s" && isNeverNull(left) ? predicate === "ne" || predicate === "ugt" : undefined;
  }
  return (predicate === "eq" || predicate === "ne") && areDistinctAddresses(left, right)
    ? predicate === "ne"
    : undefined;
}

export function foldIntegerCompare(
  predicate: IntegerPredicate,
  left: Constant,
  right: Constant,
): Constant | undefined {
  const type = withScalarType(left.type, left.context.i1);
  if (left.kind === "poison" || right.kind === "poison") return poison(type);
  if (left.kind === "undef" || right.kind === "undef")
    return predicate === "eq" || predicate === "ne" || left === right
      ? undef(type)
      : constantInt(type, holdsWhenEqual(predicate));
  if (type.kind === "vector")
    return foldLanes(type, [left, right], (a, b) => foldIntegerCompare(predicate, a, b));
  const holds = decideScalars(predicate, left, right);
  return holds === undefined ? undefined : constantInt(type, holds);
}

export function foldFloatCompare(
  predicate: FloatPredicate,
  left: Constant,
  right: Constant,
): Constant | undefined {
  const type = withScalarType(left.type, left.context.i1);
  const resultFor = (outcome: keyof typeof outcomeBits): Constant =>
    constantInt(type, (floatPredicates.indexOf(predicate) & outcomeBits[outcome]) !== 0);
  if (predicate === "false" || predicate === "true") return constantInt(type, predicate === "true");
  if (left.kind === "poison" || right.kind === "poison") return poison(type);
  if (left.kind === "undef" || right.kind === "undef") return resultFor("unordered");
  if (type.kind === "vector")
    return foldLanes(type, [left, right], (a, b) => foldFloatCompare(predicate, a, b));
  return left.kind === "float" && right.kind === "float"
    ? resultFor(compareFloats(left.bits, right.bits, left.type.name))
    : undefined;
}
