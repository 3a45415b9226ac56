import { floatFormats } from "../../ir/float.ts";
import { Flag, floatPredicates, inverseFloatPredicate, swappedPredicate } from "../../ir/opcodes.ts";
import { haveSameShape, scalarType } from "../../ir/types.ts";
import { isInstruction, type Value } from "../../ir/value.ts";
import { attributesOfValue } from "../effects.ts";
import { knownBitsOf } from "./bits-of.ts";
import { assumedConditions, partsOf, type Condition } from "./conditions.ts";
import { classTransfers, has, keepsNan, when } from "./float-class-arithmetic.ts";
import {
  Class,
  classesInMask,
  classOfFloat,
  denormalMode,
  floatKindOf,
  negatedClasses,
  withEitherSign,
  withFlushed,
} from "./float-classes.ts";
import { Outcome, outcomesWithConstant } from "./float-order.ts";
import { pattern, uniformLane } from "./pattern.ts";
import { deeper, depthLimit, functionOf, type Query } from "./query.ts";
import { sourcesOf } from "./sources.ts";
import { termOf, type Term } from "./term.ts";

const { any, nan, infinity, negative, positive } = Class;

function fromBits({ operands: [source], type }: Term, query: Query): number {
  if (
    scalarType(source.type).kind !== "integer" ||
    !haveSameShape(source.type, type) ||
    floatKindOf(type) === "ppc_fp128"
  )
    return any;
  const known = knownBitsOf(source, query);
  const exponent =
    (known.zero >> BigInt(floatFormats[floatKindOf(type)].precision - 1)) &
    BigInt(2 * floatFormats[floatKindOf(type)].maxExponent + 1);
  const isFinite = exponent !== 0n && floatKindOf(type) !== "x86_fp80";
  return (
    (known.isNegative ? negative : known.isNonNegative ? positive : any) & ~when(isFinite, nan | infinity)
  );
}

function resultClasses(term: Term, query: Query): number {
  const { operands, type } = term;
  const of = (index: number): number => floatClassesOf(operands[index], query);
  const name = term.operator.replace(/^llvm\.(experimental\.constrained\.)?/, "");
  switch (name) {
    case "fneg":
      return negatedClasses(of(0));
    case "fabs":
      return withEitherSign(of(0)) & positive;
    case "copysign":
      return (
        withEitherSign(of(0)) & (when(has(of(1), positive), positive) | when(has(of(1), negative), negative))
      );
    case "arithmetic.fence":
      return of(0);
    case "select":
      return [1, 2].reduce(
        (all, arm) =>
          all |
          (of(arm) & allowedBy(partsOf({ value: operands[0], holds: arm === 1 }), operands[arm], query)),
        0,
      );
    case "bitcast":
      return fromBits(term, query);
    case "vector.reduce.fmax":
    case "vector.reduce.fmin":
    case "vector.reduce.fmaximum":
    case "vector.reduce.fminimum": {
      const lanes = floatClassesOf(operands[0], { ...query, lane: undefined });
      return lanes | keepsNan([lanes]);
    }
  }
  // With another rounding mode, an exact sum of zero may be negative. An extreme may have to signal.
  const transfer =
    term.operator.includes("constrained") && /^(f(add|sub|ma)|m(in|ax).*)$/.test(name)
      ? undefined
      : classTransfers[name === "fmuladd" ? "fma" : name];
  if (!transfer) return any;
  const modeOf = (value: { type: Value["type"] }): { input: string; output: string } =>
    denormalMode(functionOf(query), floatKindOf(value.type));
  const inputs = operands.map((operand, index) =>
    scalarType(operand.type).kind === "float" ? withFlushed(of(index), modeOf(operand).input) : any,
  );
  return withFlushed(transfer(inputs, term, query), modeOf({ type }).output);
}

const classTest = pattern("is.fpclass(x, M)");
const absolute = pattern("fabs(x)");

function allowedByCondition({ value: test, holds }: Condition, x: Value, query: Query): number {
  const mask = classTest(test, { x })?.M;
  if (mask) return classesInMask(Number(mask.value)) ^ when(!holds, any);
  if (test.kind !== "fcmp") return any;
  const isOnLeft = test.left === x || absolute(test.left, { x }) !== undefined;
  const [subject, other] = isOnLeft ? [test.left, test.right] : [test.right, test.left];
  if (subject !== x && !absolute(subject, { x })) return any;
  const written = holds ? test.predicate : inverseFloatPredicate(test.predicate);
  const wanted = floatPredicates.indexOf(isOnLeft ? written : swappedPredicate(written));
  const bound = uniformLane(other);
  const asNumber = other === subject ? Outcome.equal : Outcome.any;
  let allowed = 0;
  for (let one = 1; one < any; one <<= 1) {
    const seen = subject === x ? one : withEitherSign(one) & positive;
    const withAnything = has(one, nan) ? Outcome.unordered : asNumber;
    const possible = bound?.kind === "float" ? outcomesWithConstant(seen, bound, query) : withAnything;
    if (possible & wanted) allowed |= one;
  }
  return allowed;
}

function allowedBy(conditions: readonly Condition[], value: Value, query: Query): number {
  return conditions.reduce(
    (allowed, condition) => allowed & allowedByCondition(condition, value, query),
    any as number,
  );
}

/** The classes that fast-math flags rule out. */
export function classesAllowedBy(flags: number): number {
  return any & ~when(has(flags, Flag.nnan), nan) & ~when(has(flags, Flag.ninf), infinity);
}

/** The `Class` bits that a floating-point value, or any lane of a vector, may be in if it is not poison. */
export function floatClassesOf(value: Value, query: Query): number {
  if (value.kind === "float") return classOfFloat(value.bits, value.type.name);
  if (value.kind === "poison") return 0;
  let classes =
    sourcesOf(value, query)?.reduce((all, [source, from]) => all | floatClassesOf(source, from), 0) ?? any;
  classes &=
    ~classesInMask(attributesOfValue(value)?.get("nofpclass") ?? 0) &
    classesAllowedBy(isInstruction(value) ? value.flags : 0);
  if (query.depth >= depthLimit) return classes;
  const term = termOf(value);
  return (
    classes &
    (term ? resultClasses(term, deeper(query)) : any) &
    allowedBy(assumedConditions(value, query), value, query)
  );
}
