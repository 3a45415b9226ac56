// The classes of an operation's result, from those of its operands.
import { floatFormats } from "../../ir/float.ts";
import { Flag } from "../../ir/opcodes.ts";
import { scalarBits } from "../../ir/types.ts";
import { knownBitsOf } from "./bits-of.ts";
import { Class, floatKindOf, negatedClasses } from "./float-classes.ts";
import type { Query } from "./query.ts";
import { rangeOf } from "./range-of.ts";
import type { Term } from "./term.ts";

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
export const has = (classes: number, some: number): boolean => (classes & some) !== 0;
export const when = (condition: boolean, classes: number): number => (condition ? classes : 0);

/** The operation, its operands' classes as it reads them, and where it is. */
type Transfer = (operands: readonly number[], term: Term, query: Query) => number;

export const keepsNan = (operands: readonly number[]): number =>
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
    const losers = isMaximum ? belowZero : aboveZero;
    const beatenBy = (operand: number): number =>
      when(
        !has(operand, losers) && (passesNan || !has(operand, nan)),
        losers | when(!has(operand, zero), zero),
      );
    return nans | ((a | b) & notNan & ~beatenBy(a) & ~beatenBy(b));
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

/** By opcode, or by intrinsic without its prefix. */
export const classTransfers: Readonly<Record<string, Transfer | undefined>> = {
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
