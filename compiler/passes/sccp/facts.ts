// What the solver believes of a value. A belief only ever moves from `unknown` towards `varying`.
import { isDeclaredNonNull } from "../../analysis/values/null-pointers.ts";
import { Range } from "../../analysis/values/range.ts";
import { declaredRange, rangeOfConstant } from "../../analysis/values/range-of.ts";
import {
  constantAggregate,
  constantInt,
  elementAt,
  isUndefOrPoison,
  nullValue,
  undef,
  type Constant,
} from "../../ir/constants.ts";
import type { IrFunction } from "../../ir/function.ts";
import { scalarBits, scalarType, type Type } from "../../ir/types.ts";
import type { Value } from "../../ir/value.ts";

export type Fact =
  /** `unknown` is a value that has not been seen to be computed at all. */
  | { readonly kind: "unknown" }
  | { readonly kind: "undef" }
  | { readonly kind: "varying" }
  /** An integer constant is a range instead. */
  | { readonly kind: "equal" | "unequal"; readonly constant: Constant }
  /** `growths` counts how often it has been widened. */
  | { readonly kind: "range"; readonly range: Range; readonly mayBeUndef: boolean; readonly growths: number }
  | { readonly kind: "fields"; readonly fields: readonly Fact[] };

export const unknown: Fact = { kind: "unknown" };
export const varying: Fact = { kind: "varying" };
const undefFact: Fact = { kind: "undef" };

export const isUnresolved = (fact: Fact): boolean => fact.kind === "unknown" || fact.kind === "undef";
export const isIntegral = (type: Type): boolean => scalarType(type).kind === "integer";
export const nonNull = (type: Type): Fact => ({ kind: "unequal", constant: nullValue(type) });

export function inRange(range: Range, mayBeUndef = false): Fact {
  if (range.isEmpty) return mayBeUndef ? undefFact : unknown;
  return range.isFull ? varying : { kind: "range", range, mayBeUndef, growths: 0 };
}

function scalarFact(constant: Constant | undefined): Fact {
  if (!constant) return varying;
  if (isUndefOrPoison(constant)) return undefFact;
  return constant.kind === "int"
    ? inRange(Range.single(constant.type.bits, constant.value))
    : { kind: "equal", constant };
}

/** A struct's fields are followed separately, one level deep. No constant at all means `varying`. */
export function factOfConstant(constant: Constant | undefined): Fact {
  if (constant?.type.kind !== "struct") return scalarFact(constant);
  return {
    kind: "fields",
    fields: constant.type.fields.map((_, index) => scalarFact(elementAt(constant, index))),
  };
}

/** What attributes and metadata promise of an argument, a call or a load. */
export function declaredFact(value: Value, fn: IrFunction): Fact {
  const range = declaredRange(value);
  if (range) return inRange(range);
  const isNonNull = value.kind === "load" ? value.getMetadata("nonnull") : isDeclaredNonNull(value, fn);
  return isNonNull && value.type.kind === "pointer" ? nonNull(value.type) : varying;
}

export function fieldOf(fact: Fact, index: number): Fact {
  return fact.kind === "fields" ? fact.fields[index] : fact;
}

export function constantIn(fact: Fact, type: Type): Constant | undefined {
  if (fact.kind === "equal") return fact.constant;
  return fact.kind === "range" && fact.range.size === 1n ? constantInt(type, fact.range.first) : undefined;
}

/** The constant that can replace a value once solving is over. What was never computed may be anything. */
export function replacementFor(fact: Fact, type: Type): Constant | undefined {
  if (isUnresolved(fact)) return undef(type);
  if (type.kind !== "struct" || fact.kind === "equal") return constantIn(fact, type);
  const fields = type.fields.map((field, index) => replacementFor(fieldOf(fact, index), field));
  return fields.every((field) => field !== undefined) ? constantAggregate(type, fields) : undefined;
}

/** An undef can be any value at each use, so a range that may be undef bounds nothing. */
export function rangeIn(fact: Fact, type: Type): Range {
  const bits = scalarBits(type);
  if (fact.kind === "range" && (!fact.mayBeUndef || fact.range.size === 1n)) return fact.range;
  if (fact.kind === "equal") return rangeOfConstant(fact.constant, bits);
  return fact.kind === "unknown" ? Range.empty(bits) : Range.full(bits);
}

/** The better of two facts that both hold. */
export function narrowed(fact: Fact, promise: Fact): Fact {
  if (fact.kind === "varying") return promise;
  if (fact.kind !== "range" || promise.kind !== "range" || fact.range.size === 1n) return fact;
  return inRange(fact.range.intersect(promise.range), fact.mayBeUndef);
}

function joinRanges(old: Fact & { kind: "range" }, added: Fact, growthLimit: number): Fact {
  if (added.kind === "undef") return old.mayBeUndef ? old : { ...old, mayBeUndef: true };
  if (added.kind !== "range" && added.kind !== "equal") return varying;
  const range = old.range.union(
    added.kind === "range" ? added.range : rangeOfConstant(added.constant, old.range.bits),
  );
  if (range.isFull) return varying;
  const mayBeUndef = old.mayBeUndef || (added.kind === "range" && added.mayBeUndef);
  if (range.equals(old.range)) return mayBeUndef === old.mayBeUndef ? old : { ...old, mayBeUndef };
  return old.growths >= growthLimit
    ? varying
    : { kind: "range", range, mayBeUndef, growths: old.growths + 1 };
}

/** An undef may be taken for any constant but one with poison in it. */
function absorbsUndef(fact: Fact): boolean {
  const holdsPoison = (value: Value): boolean =>
    value.kind === "poison" || (value.kind === "aggregate" && value.operands.some(holdsPoison));
  return fact.kind === "undef" || (fact.kind === "equal" && !holdsPoison(fact.constant));
}

/** What covers both. It is `old` itself if nothing changes. A range that has grown too often gives up, so loops end. */
export function join(old: Fact, added: Fact, growthLimit = Infinity): Fact {
  if (added.kind === "unknown" || old.kind === "varying" || old === added) return old;
  if (added.kind === "varying") return added;
  if (old.kind === "fields" || added.kind === "fields") {
    const { fields } = old.kind === "fields" ? old : (added as Fact & { kind: "fields" });
    const joined = fields.map((_, index) => join(fieldOf(old, index), fieldOf(added, index), growthLimit));
    return joined.every((field, index) => field === fieldOf(old, index))
      ? old
      : { kind: "fields", fields: joined };
  }
  switch (old.kind) {
    case "unknown":
      return added;
    case "undef":
      return added.kind === "range" ? { ...added, mayBeUndef: true } : absorbsUndef(added) ? added : varying;
    case "range":
      return joinRanges(old, added, growthLimit);
    default: {
      if (
        (added.kind === old.kind && added.constant === old.constant) ||
        (added.kind === "undef" && absorbsUndef(old))
      )
        return old;
      const { type } = old.constant;
      return old.kind === "equal" && isIntegral(type)
        ? join(inRange(rangeIn(old, type)), added, growthLimit)
        : varying;
    }
  }
}
