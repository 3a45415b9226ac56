import { attributesOfValue } from "../speculation.ts";
import { floatFormats } from "../../ir/float.ts";
import { Flag, floatPredicates, inverseFloatPredicate, swappedPredicate } from "../../ir/opcodes.ts";
import { haveSameShape, scalarBits, scalarType } from "../../ir/types.ts";
import { isInstruction, type Value } from "../../ir/value.ts";
import { knownBitsOf } from "./bits-of.ts";
import { assumedConditions, partsOf, type Condition } from "./conditions.ts";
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
import { outcomesWithConstant } from "./float-order.ts";
import { pattern, uniformLane } from "./pattern.ts";
import { deeper, depthLimit, functionOf, type Query } from "./query.ts";
import { rangeOf } from "./range-of.ts";
import { sourcesOf } from "./sources.ts";
import { termOf, type Term } from "./term.ts";

const {
  any,
  nan,
  infinity,
  zero,
  subnormal,
  normal,
  negative,
  positive,
  belowZero,
  aboveZero,
  negativeZero,
  positiveZero,
} = Class;

/** Whether a set has any of some classes. */
const has = (classes: number, some: number): boolean => (classes & some) !== 0;
const when = (condition: boolean, classes: number): number => (condition ? classes : 0);

/** The operation, its operands' classes as it reads them, and where it is. */
type Transfer = (operands: readonly number[], term: Term, query: Query) => number;

const keepsNan = (operands: readonly number[]): number =>
  when(
    operands.some((operand) => has(operand, nan)),
    nan,
  );
const notNan = any & ~nan;

function sum([a, b]: readonly number[], subtracts: boolean): number {
  const addend = subtracts ? negatedClasses(b) : b;
  const invalid = has(a, infinity) && has(b, infinity);
  const signed =
    when(has(a | addend, belowZero), belowZero) |
    when(has(a, negativeZero) && has(addend, negativeZero), negativeZero);
  return keepsNan([a, b]) | when(invalid, nan) | aboveZero | positiveZero | signed;
}

/** The signs that a product or a quotient may have, when it is a number. */
function productSigns(a: number, b: number): number {
  const [left, right] = [a & notNan, b & notNan];
  const alike =
    (has(left, positive) && has(right, positive)) || (has(left, negative) && has(right, negative));
  const unlike =
    (has(left, positive) && has(right, negative)) || (has(left, negative) && has(right, positive));
  return (when(alike, positive) | when(unlike, negative)) & notNan;
}

const product: Transfer = ([a, b], { operands }) => {
  const invalid = (has(a, zero) && has(b, infinity)) || (has(a, infinity) && has(b, zero));
  return (
    keepsNan([a, b]) |
    when(invalid, nan) |
    (operands[0] === operands[1] ? positive & notNan : productSigns(a, b))
  );
};

const quotient: Transfer = ([a, b]) => {
  const invalid = (has(a, zero) && has(b, zero)) || (has(a, infinity) && has(b, infinity));
  return keepsNan([a, b]) | when(invalid, nan) | productSigns(a, b);
};

/** The finite classes that members of a set may shrink or round to. */
function finiteLike(classes: number): number {
  const signs = when(has(classes, aboveZero), positive) | when(has(classes, belowZero), negative);
  return (signs & (zero | subnormal | normal)) | (classes & zero);
}

const rounding: Transfer = ([a], { type }) =>
  keepsNan([a]) |
  (a & infinity) |
  (finiteLike(a) & ~subnormal) |
  when(floatKindOf(type) === "ppc_fp128", infinity);

function extreme(isMaximum: boolean, passesNan: boolean): Transfer {
  return ([a, b]) => {
    const nans = when(passesNan ? has(a | b, nan) : has(a, nan) && has(b, nan), nan);
    const beaten = isMaximum ? belowZero : aboveZero;
    const beats = (operand: number): boolean => !has(operand, beaten) && (passesNan || !has(operand, nan));
    return nans | ((a | b) & notNan & ~when(beats(a) || beats(b), beaten));
  };
}

const logarithm: Transfer = ([a]) =>
  keepsNan([a]) |
  when(has(a, belowZero), nan) |
  (a & infinity & positive) |
  when(has(a, zero), infinity & negative) |
  normal |
  subnormal |
  zero;

const exponential: Transfer = ([a]) => keepsNan([a]) | (positive & notNan);
const periodic: Transfer = ([a]) => when(has(a, nan | infinity), nan) | normal | subnormal | zero;

function fromInteger(signed: boolean): Transfer {
  return (_, { operands, type }) => {
    const mayOverflow =
      scalarBits(operands[0].type) - Number(signed) > floatFormats[floatKindOf(type)].maxExponent;
    return positiveZero | ((normal | when(mayOverflow, infinity)) & (signed ? any : positive));
  };
}

const narrowing: Transfer = ([a]) =>
  keepsNan([a]) | (positive & notNan) | negativeZero | when(has(a, belowZero), belowZero);

const scaling: Transfer = ([a], { operands, type }, query) => {
  const [least, greatest] = rangeOf(operands[1], query).bounds(true);
  const signs = finiteLike(a);
  const grown =
    when(greatest > 0n, (signs & normal & positive) << 1) |
    when(greatest > 0n, (signs & normal & negative) >> 1);
  return (
    keepsNan([a]) |
    (a & infinity) |
    grown |
    (signs & ~when(least >= floatFormats[floatKindOf(type)].precision - 1, subnormal))
  );
};

const transfers: Readonly<Record<string, Transfer | undefined>> = {
  fadd: (operands) => sum(operands, false),
  fsub: (operands) => sum(operands, true),
  fmul: product,
  fdiv: quotient,
  frem: ([a, b]) => keepsNan([a, b]) | when(has(a, infinity) || has(b, zero), nan) | finiteLike(a),
  fpext: ([a]) =>
    keepsNan([a]) | (a & notNan) | ((a & subnormal & positive) << 1) | ((a & subnormal & negative) >> 1),
  fptrunc: narrowing,
  "fptrunc.round": narrowing,
  sitofp: fromInteger(true),
  uitofp: fromInteger(false),
  fma: ([, , c], { operands }) =>
    any & ~when(operands[0] === operands[1] && !has(c, belowZero), negativeZero | belowZero),
  sqrt: ([a], { flags }) =>
    keepsNan([a]) |
    when(has(a, belowZero), nan) |
    (a & ((infinity & positive) | when(!has(flags, Flag.nsz), negativeZero))) |
    ((normal | zero) & positive),
  sin: periodic,
  cos: periodic,
  exp: exponential,
  exp2: exponential,
  exp10: exponential,
  log: logarithm,
  log2: logarithm,
  log10: logarithm,
  floor: rounding,
  ceil: rounding,
  trunc: ([a]) => keepsNan([a]) | (a & infinity) | (finiteLike(a) & ~subnormal),
  rint: rounding,
  nearbyint: rounding,
  round: rounding,
  roundeven: rounding,
  canonicalize: ([a]) => when(has(a, nan), Class.quiet) | (a & notNan),
  maxnum: extreme(true, false),
  minnum: extreme(false, false),
  maximumnum: extreme(true, false),
  minimumnum: extreme(false, false),
  maximum: extreme(true, true),
  minimum: extreme(false, true),
  ldexp: scaling,
  powi: ([a], { operands }, query) =>
    any &
    ~when(!has(a, negative & notNan) || knownBitsOf(operands[1], query).trailingZeros > 0, negative & notNan),
};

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
  // With another rounding mode, an exact sum of zero may be negative.
  const transfer =
    term.operator.includes("constrained") && /^f(add|sub|ma)$/.test(name)
      ? undefined
      : transfers[name === "fmuladd" ? "fma" : name];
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
  let allowed = 0;
  for (let one = 1; one < any; one <<= 1) {
    const seen = subject === x ? one : withEitherSign(one) & positive;
    const possible =
      bound?.kind === "float"
        ? outcomesWithConstant(seen, bound, query)
        : has(one, nan)
          ? 8
          : other === subject
            ? 1
            : 15;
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
