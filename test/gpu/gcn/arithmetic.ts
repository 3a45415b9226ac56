// What each operation computes, by the stem of its name, for scalar, vector and packed instructions alike.
import { countOnes, greater, lesser } from "../../../compiler/analysis/values/integers.ts";
import { fusedMultiplyAdd } from "../../../compiler/ir/float-arithmetic.ts";
import { decode, encode, floatKinds, type Type, type Value } from "./values.ts";

/** `width` is the sources'. A result may be out of its type's range, which is how a carry shows. */
type Operation<T> = (a: T, b: T, c: T, width: number) => T;
export type Computation = (sources: readonly Value[]) => Value;

const digits = (value: bigint, width: number): string =>
  BigInt.asUintN(width, value).toString(2).padStart(width, "0");
const ones = (value: bigint, width: number): bigint => BigInt(countOnes(BigInt.asUintN(width, value)));
const amount = (value: bigint, width: number): bigint => value & BigInt(width - 1);

const reversed = (a: bigint, width: number): string => digits(a, width).split("").reverse().join("");

function permute(high: bigint, low: bigint, selectors: bigint): bigint {
  const bytes = (high << 32n) | low;
  let result = 0n;
  for (let shift = 0n; shift < 32n; shift += 8n) {
    const selector = (selectors >> shift) & 255n;
    const sign = selector < 12n ? (bytes >> ((selector & 3n) * 16n + 15n)) & 1n : BigInt(selector > 12n);
    result |= ((selector < 8n ? bytes >> (selector * 8n) : -sign) & 255n) << shift;
  }
  return result;
}

const integerOperations: Record<string, Operation<bigint>> = {
  "mov accvgpr_read accvgpr_write accvgpr_mov sext": (a) => a,
  "add add_co": (a, b) => a + b,
  "addc addc_co add3": (a, b, c) => a + b + c,
  "sub sub_co": (a, b) => a - b,
  "subrev subrev_co": (a, b) => b - a,
  "subb subb_co": (a, b, c) => a - b - c,
  subbrev_co: (a, b, c) => b - a - c,
  "mul mul_lo": (a, b) => a * b,
  mul_hi: (a, b) => (a * b) >> 32n,
  "mad mad_legacy": (a, b, c) => a * b + c,
  abs: (a) => greater(a, -a),
  min: lesser,
  max: greater,
  min3: (a, b, c) => lesser(lesser(a, b), c),
  max3: (a, b, c) => greater(greater(a, b), c),
  med3: (a, b, c) => greater(lesser(a, b), lesser(greater(a, b), c)),
  not: (a) => ~a,
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
  andn2: (a, b) => a & ~b,
  orn2: (a, b) => a | ~b,
  nand: (a, b) => ~(a & b),
  nor: (a, b) => ~(a | b),
  xnor: (a, b) => ~(a ^ b),
  or3: (a, b, c) => a | b | c,
  and_or: (a, b, c) => (a & b) | c,
  xad: (a, b, c) => (a ^ b) + c,
  bfi: (a, b, c) => (a & b) | (~a & c),
  bfm: (a, b, _, width) => ((1n << amount(a, width)) - 1n) << amount(b, width),
  lshl: (a, b, _, width) => a << amount(b, width),
  "lshr ashr": (a, b, _, width) => a >> amount(b, width),
  lshlrev: (a, b, _, width) => b << amount(a, width),
  "lshrrev ashrrev": (a, b, _, width) => b >> amount(a, width),
  lshl_add: (a, b, c) => (a << (b & 31n)) + c,
  lshl_or: (a, b, c) => (a << (b & 31n)) | c,
  add_lshl: (a, b, c) => (a + b) << (c & 31n),
  alignbit: (a, b, c) => ((a << 32n) | b) >> (c & 31n),
  perm: permute,
  "pack pack_ll": (a, b) => (a & 0xffffn) | (b << 16n),
  "brev bfrev": (a, _b, _c, width) => BigInt(`0b${reversed(a, width)}`),
  "ff1 ffbl": (a, _b, _c, width) => BigInt(reversed(a, width).indexOf("1")),
  "flbit ffbh": (a, _b, _c, width) => BigInt(digits(a, width).indexOf("1")),
  bcnt1: (a, _b, _c, width) => ones(a, width),
  // The last two take the bits below the lane as their first source.
  "bcnt mbcnt_lo mbcnt_hi": (a, b) => ones(a, 32) + b,
  cselect: (a, b, c) => (c ? a : b),
  cndmask: (a, b, c) => (c ? b : a),
};

const rounded = (value: number, width: number): number =>
  decode(encode(value, width), { letter: "f", width }) as number;
const ignoringNan = (pick: (a: number, b: number) => number) => (a: number, b: number) =>
  Number.isNaN(a) ? b : Number.isNaN(b) ? a : pick(a, b);
const [minimum, maximum] = [ignoringNan(Math.min), ignoringNan(Math.max)];
const isOrdinary = (value: number): boolean => value !== 0 && Number.isFinite(value);

function fused(a: number, b: number, c: number, width: number): number {
  const bits = fusedMultiplyAdd(encode(a, width), encode(b, width), encode(c, width), floatKinds[width]);
  return decode(bits, { letter: "f", width }) as number;
}

const floatOperations: Record<string, Operation<number>> = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  subrev: (a, b) => b - a,
  mul: (a, b) => a * b,
  "mad mac madmk madak": (a, b, c, width) => rounded(a * b, width) + c,
  "fma fmac div_fmas": fused,
  min: minimum,
  max: maximum,
  min3: (a, b, c) => minimum(minimum(a, b), c),
  max3: (a, b, c) => maximum(maximum(a, b), c),
  med3: (a, b, c) => maximum(minimum(a, b), minimum(maximum(a, b), c)),
  floor: Math.floor,
  ceil: Math.ceil,
  trunc: Math.trunc,
  fract: (a) => a - Math.floor(a),
  rndne: (a) => (Math.abs(a % 1) === 0.5 ? 2 * Math.round(a / 2) : Math.round(a)),
  // A power past the range of doubles can still bring a subnormal number into it.
  ldexp: (a, b) => (b > 1000 ? a * 2 ** 1000 * 2 ** Math.min(b - 1000, 1023) : a * 2 ** b),
  // The hardware's estimates are a little less exact than these.
  "rcp rcp_iflag": (a) => 1 / a,
  rsq: (a) => 1 / Math.sqrt(a),
  sqrt: Math.sqrt,
  exp: (a) => 2 ** a,
  log: Math.log2,
  // Scaling matters only near the ends of the range, which the kernels do not divide in.
  div_scale: (a) => a,
  div_fixup: (quotient, divisor, dividend) =>
    isOrdinary(divisor) && isOrdinary(dividend)
      ? Math.abs(quotient) * Math.sign(dividend / divisor)
      : dividend / divisor,
};

function byStem<T>(table: Record<string, T>): Map<string, T> {
  return new Map(
    Object.entries(table).flatMap(([stems, row]) => stems.split(" ").map((stem) => [stem, row] as const)),
  );
}

const [integers, floats] = [byStem(integerOperations), byStem(floatOperations)];

export function saturate(value: Value, { letter, width }: Type): Value {
  if (letter === "f") return minimum(maximum(Number(value), 0), 1);
  const lowest = letter === "i" ? -(1n << BigInt(width - 1)) : 0n;
  const highest = lowest + (1n << BigInt(width)) - 1n;
  return value < lowest ? lowest : value > highest ? highest : BigInt(Math.trunc(Number(value)) || 0);
}

export function computation(stem: string, source: Type, result: Type): Computation {
  const { letter, width } = source;
  if (stem === "cvt") return ([a]) => (result.letter === "f" ? Number(a) : saturate(a, result));
  if (stem === "bfe") {
    return ([value, offset, size]) =>
      decode(BigInt(value) >> amount(BigInt(offset), width), {
        letter,
        width: Number(amount(BigInt(size), width)),
      });
  }
  if (stem === "ffbh" && letter === "i")
    return ([a]) => BigInt(digits(BigInt(a), 32).indexOf(a < 0n ? "0" : "1"));
  const float = letter === "f" ? floats.get(stem) : undefined;
  if (float) return ([a, b, c]) => float(Number(a), Number(b), Number(c), width);
  const integer = letter === "f" ? undefined : integers.get(stem);
  if (integer) return ([a, b = 0n, c = 0n]) => integer(BigInt(a), BigInt(b), BigInt(c), width);
  throw new Error("unknown instruction");
}

const isOrdered = (a: Value, b: Value): boolean => !Number.isNaN(a) && !Number.isNaN(b);

const relations = byStem<(a: Value, b: Value) => boolean>({
  eq: (a, b) => a === b,
  "ne lg": (a, b) => a !== b && isOrdered(a, b),
  lt: (a, b) => a < b,
  le: (a, b) => a <= b,
  gt: (a, b) => a > b,
  ge: (a, b) => a >= b,
  o: isOrdered,
  u: (a, b) => !isOrdered(a, b),
});

/** `lt`, or `nlt` for its negation, which unordered values satisfy. */
export function relation(name: string): (a: Value, b: Value) => boolean {
  const direct = relations.get(name);
  if (direct) return direct;
  if (!name.startsWith("n")) throw new Error("unknown comparison");
  const opposite = relation(name.slice(1));
  return (a, b) => !opposite(a, b);
}
