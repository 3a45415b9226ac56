// The elementary functions in `double`. JavaScript's are often one bit off, and differ between versions of Node, so
// ordinary results are computed again in fixed point and rounded once. The C library's nearly always agree with those.
import { integerSquareRoot, magnitude } from "../values/integers.ts";

const fractionBits = 256;
const one = 1n << BigInt(fractionBits);
/** Within this factor of 1, an argument or a result keeps over a hundred good bits. */
const ordinaryLimit = 2 ** 40;
/** The exponential of a small number is squared this often. */
const squarings = 16n;

const isOrdinary = (value: number): boolean =>
  Math.abs(value) < ordinaryLimit && Math.abs(value) > 1 / ordinaryLimit;
const fixed = (value: number): bigint => BigInt(value * 2 ** fractionBits);
const rounded = (value: bigint): number => Number(value) / 2 ** fractionBits;
const times = (a: bigint, b: bigint): bigint => (a * b) / one;
const over = (a: bigint, b: bigint): bigint => (a * one) / b;

/** The terms of the exponential's series, summed by their index modulo 4. Sine and cosine use them too. */
function seriesParts(x: bigint): bigint[] {
  const sums = [0n, 0n, 0n, 0n];
  for (let index = 0, term = one; term !== 0n; term = times(term, x) / BigInt(++index))
    sums[index % 4] += term;
  return sums;
}

function exp(x: bigint): bigint {
  let result = seriesParts(x >> squarings).reduce((sum, part) => sum + part);
  for (let count = 0; count < squarings; count++) result = times(result, result);
  return result;
}

function sineAndCosine(x: bigint): [sine: bigint, cosine: bigint] {
  const [a, b, c, d] = seriesParts(x);
  return [b - d, a - c];
}

/** The sine of nearly pi is what it lacks of pi. */
const pi = (): bigint => fixed(Math.PI) + sineAndCosine(fixed(Math.PI))[0];

/** For an angle of any size. */
const pointOnCircle = (angle: number): [sine: bigint, cosine: bigint] =>
  sineAndCosine(fixed(angle) % (2n * pi()));

/** Corrects JavaScript's estimate by two terms of the series for what is left. */
function log(x: number): bigint {
  const estimate = fixed(Math.log(x));
  const excess = over(fixed(x), exp(estimate)) - one;
  return estimate + excess - times(excess, excess) / 2n;
}

/** The angle of a point. Turned back by the estimate, it lies so near the axis that its slope is its angle. */
function angleOf(y: bigint, x: bigint): bigint {
  const estimate = fixed(Math.atan2(Number(y), Number(x)));
  const [sine, cosine] = sineAndCosine(estimate);
  return estimate + over(y * cosine - x * sine, x * cosine + y * sine);
}

const otherLeg = (leg: number): bigint => integerSquareRoot(one * one - fixed(leg) ** 2n);

/** From here on the error function rounds to 1. */
const erfSaturation = 6;

function erf(x: number): number {
  if (!(Math.abs(x) < erfSaturation)) return Math.sign(x);
  if (!isOrdinary(x)) return (x * 2) / Math.sqrt(Math.PI);
  const negatedSquare = -times(fixed(x), fixed(x));
  let sum = 0n;
  for (let index = 0n, term = fixed(x); term !== 0n; term = times(term, negatedSquare) / ++index)
    sum += term / (2n * index + 1n);
  return rounded(over(2n * sum, integerSquareRoot(pi() * one)));
}

/** C's `pow` differs from JavaScript's where the base is 1 or -1. */
function power(base: number, exponent: number): number {
  return base === 1 || (base === -1 && Math.abs(exponent) === Infinity) ? 1 : base ** exponent;
}

interface Elementary {
  estimate(a: number, b: number): number;
  /** Its sign does not count. It is left out where the estimate is closer to the C library's result. */
  exact?(a: number, b: number): bigint;
}

const functions: Readonly<Record<string, Elementary | undefined>> = {
  sin: { estimate: Math.sin, exact: (a) => pointOnCircle(a)[0] },
  cos: { estimate: Math.cos, exact: (a) => pointOnCircle(a)[1] },
  tan: { estimate: Math.tan, exact: (a) => over(...pointOnCircle(a)) },
  asin: { estimate: Math.asin, exact: (a) => angleOf(fixed(a), otherLeg(a)) },
  acos: { estimate: Math.acos, exact: (a) => angleOf(otherLeg(a), fixed(a)) },
  atan: { estimate: Math.atan, exact: (a) => angleOf(fixed(a), one) },
  atan2: { estimate: Math.atan2, exact: (a, b) => angleOf(fixed(a), fixed(b)) },
  sinh: { estimate: Math.sinh },
  cosh: { estimate: Math.cosh },
  tanh: { estimate: Math.tanh },
  exp: { estimate: Math.exp, exact: (a) => exp(fixed(a)) },
  exp2: { estimate: (a) => 2 ** a, exact: (a) => exp(times(fixed(a), log(2))) },
  exp10: {
    estimate: (a) => (Number.isInteger(a) ? Number(`1e${a}`) : 10 ** a),
    exact: (a) => exp(times(fixed(a), log(10))),
  },
  pow: { estimate: power, exact: (a, b) => exp(times(fixed(b), log(Math.abs(a)))) },
  log: { estimate: Math.log, exact: log },
  log2: { estimate: Math.log2, exact: (a) => over(log(a), log(2)) },
  log10: { estimate: Math.log10 },
  log1p: { estimate: Math.log1p },
  erf: { estimate: erf },
};

/** Undefined if there is no function of this name. */
export function evaluateElementary(name: string, inputs: readonly number[]): number | undefined {
  const [a, b] = inputs;
  const chosen = functions[name];
  const estimate = chosen?.estimate(a, b);
  if (estimate === undefined || ![...inputs, estimate].every(isOrdinary)) return estimate;
  const exact = chosen?.exact?.(a, b);
  return exact === undefined ? estimate : Math.sign(estimate) * rounded(magnitude(exact));
}
