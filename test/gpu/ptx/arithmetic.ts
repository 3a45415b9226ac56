// What PTX's computing instructions do, after the PTX ISA manual. Values are their bits, zero-extended.
import {
  countOnes,
  leadingZeros,
  lowMask,
  magnitude,
  reverseGroups,
  clamp,
} from "../../../compiler/analysis/values/integers.ts";
import {
  addFloats,
  compareFloats,
  convertFloat,
  divideFloats,
  floatFromInteger,
  floatToInteger,
  fusedMultiplyAdd,
  multiplyFloats,
  roundFloatToIntegral,
  subtractFloats,
} from "../../../compiler/ir/float-arithmetic.ts";
import { floatFromNumber, floatToNumber, type FloatKind, type Rounding } from "../../../compiler/ir/float.ts";

export interface PtxType {
  readonly letter: string;
  /** Of one lane. */
  readonly bits: number;
  readonly lanes: number;
  readonly float: FloatKind | undefined;
}

export type Computation = (inputs: bigint[]) => bigint;

const floatKinds: Readonly<Record<string, FloatKind | undefined>> = {
  f16: "half",
  bf16: "bfloat",
  f32: "float",
  f64: "double",
};
const roundings: Readonly<Record<string, Rounding | undefined>> = {
  rni: "nearestEven",
  rzi: "towardZero",
  rmi: "down",
  rpi: "up",
};

export function typesIn(words: readonly string[]): PtxType[] {
  return words.flatMap((word) => {
    const [, letter, bits, packed] = /^(bf|[bsuf])(\d+)(x2)?$/.exec(word === "pred" ? "b1" : word) ?? [];
    return letter
      ? [{ letter, bits: Number(bits), lanes: packed ? 2 : 1, float: floatKinds[letter + bits] }]
      : [];
  });
}

export const valueAs = ({ letter, bits }: PtxType, value: bigint): bigint =>
  letter === "s" ? BigInt.asIntN(bits, value) : BigInt.asUintN(bits, value);

function permute([low, high, selector]: bigint[]): bigint {
  const bytes = (BigInt.asUintN(32, high) << 32n) | BigInt.asUintN(32, low);
  return [0n, 1n, 2n, 3n].reduce((result, at) => {
    const nibble = (selector >> (4n * at)) & 15n;
    const byte = (bytes >> (8n * (nibble & 7n))) & 0xffn;
    return result | ((nibble & 8n ? (byte >> 7n) * 0xffn : byte) << (8n * at));
  }, 0n);
}

function integerOperation(words: readonly string[], type: PtxType): Computation | undefined {
  const { bits } = type;
  const width = BigInt(bits);
  const typed =
    (compute: (a: bigint, b: bigint, c: bigint) => bigint): Computation =>
    ([a, b = 0n, c = 0n]) =>
      compute(valueAs(type, a), valueAs(type, b), c);
  const amount = (value: bigint): bigint => clamp(BigInt.asUintN(32, value), 8, false);
  const product = (a: bigint, b: bigint): bigint => (words[1] === "hi" ? (a * b) >> width : a * b);
  const table: Record<string, Computation | undefined> = {
    add: typed((a, b) => a + b),
    sub: typed((a, b) => a - b),
    mul: typed(product),
    mad: typed((a, b, c) => product(a, b) + c),
    div: typed((a, b) => (b === 0n ? -1n : a / b)),
    rem: typed((a, b) => (b === 0n ? -1n : a % b)),
    min: typed((a, b) => (a < b ? a : b)),
    max: typed((a, b) => (a > b ? a : b)),
    and: typed((a, b) => a & b),
    or: typed((a, b) => a | b),
    xor: typed((a, b) => a ^ b),
    exch: typed((_, b) => b),
    cas: typed((a, b, c) => (a === b ? c : a)),
    not: typed((a) => ~a),
    neg: typed((a) => -a),
    abs: typed(magnitude),
    popc: typed((a) => BigInt(countOnes(a))),
    clz: typed((a) => BigInt(leadingZeros(a, bits))),
    brev: typed((a) => reverseGroups(a, bits, 1)),
    shl: ([a, b]) => a << amount(b),
    shr: ([a, b]) => valueAs(type, a) >> amount(b),
    bfe: ([a, start, length]) => valueAs({ ...type, bits: Number(length) }, valueAs(type, a) >> start),
    bfi: ([field, base, start, length]) =>
      (base & ~(lowMask(Number(length)) << start)) | ((field & lowMask(Number(length))) << start),
    prmt: words.includes("f4e")
      ? ([low, high, first]) => permute([low, high, 0x3210n + 0x1111n * (first & 3n)])
      : permute,
    shf([low, high, count]) {
      const [joined, by] = [
        (valueAs(type, high) << 32n) | valueAs(type, low),
        words[2] === "wrap" ? count & 31n : count > 32n ? 32n : count,
      ];
      return words[1] === "l" ? (joined << by) >> 32n : joined >> by;
    },
  };
  return table[words[0]];
}

function floatOperation(
  words: readonly string[],
  { bits }: PtxType,
  kind: FloatKind,
): Computation | undefined {
  const sign = 1n << BigInt(bits - 1);
  const number = (value: bigint): number => floatToNumber(value, kind);
  const extreme =
    (choose: (a: number, b: number) => number): Computation =>
    ([a, b]) =>
      words.includes("NaN") || !Number.isNaN(number(a) + number(b))
        ? floatFromNumber(choose(number(a), number(b)), kind)
        : Number.isNaN(number(a))
          ? b
          : a;
  const table: Record<string, Computation | undefined> = {
    add: ([a, b]) => addFloats(a, b, kind),
    sub: ([a, b]) => subtractFloats(a, b, kind),
    mul: ([a, b]) => multiplyFloats(a, b, kind),
    div: ([a, b]) => divideFloats(a, b, kind),
    rcp: ([a]) => divideFloats(floatFromNumber(1, kind), a, kind),
    fma: ([a, b, c]) => fusedMultiplyAdd(a, b, c, kind),
    sqrt: ([a]) => floatFromNumber(Math.sqrt(number(a)), kind),
    neg: ([a]) => a ^ sign,
    abs: ([a]) => a & ~sign,
    copysign: ([a, b]) => (a & sign) | (b & ~sign),
    min: extreme(Math.min),
    max: extreme(Math.max),
  };
  return table[words[0]];
}

function comparison(relation: string, type: PtxType): Computation {
  const passing = {
    eq: ["equal"],
    ne: ["less", "greater"],
    lt: ["less"],
    le: ["less", "equal"],
    gt: ["greater"],
    ge: ["greater", "equal"],
    nu: ["less", "equal", "greater"],
    na: ["unordered"],
  }[relation.slice(0, 2)]!;
  const outcomes = relation.length === 3 && relation.endsWith("u") ? [...passing, "unordered"] : passing;
  const order = (a: bigint, b: bigint): string =>
    type.float ? compareFloats(a, b, type.float) : a < b ? "less" : a > b ? "greater" : "equal";
  return ([a, b]) => BigInt(outcomes.includes(order(valueAs(type, a), valueAs(type, b))));
}

function conversion(words: readonly string[], to: PtxType, from: PtxType): Computation {
  const rounding = roundings[words[1]];
  const convert = (raw: bigint): bigint => {
    const value = valueAs(from, raw);
    if (!from.float) return to.float ? floatFromInteger(value, to.float) : valueAs(to, value);
    if (to.float)
      return rounding
        ? roundFloatToIntegral(value, to.float, rounding)
        : convertFloat(value, from.float, to.float);
    const number = floatToNumber(value, from.float);
    return clamp(
      floatToInteger(value, from.float, rounding) ?? BigInt(Math.sign(number) || 0) << 64n,
      to.bits,
      to.letter === "s",
    );
  };
  return (inputs) =>
    inputs.reduce(
      (packed, input, index) => (index === 0 ? convert(input) : (packed << 16n) | convert(input)),
      0n,
    );
}

/** The function of an instruction's inputs. For a pair of predicates, the second is in bit 16 of the result. */
export function computationOf(words: readonly string[]): Computation {
  const [type, source] = typesIn(words);
  if (words[0] === "cvt") return conversion(words, type, source);
  if (words[0] === "selp") return ([a, b, condition]) => (condition ? a : b);
  const single =
    words[0] === "setp"
      ? comparison(words[1], type)
      : type.float
        ? floatOperation(words, type, type.float)
        : integerOperation(words, type);
  if (!single || words.includes("ftz") || words.includes("approx"))
    throw new Error(`the interpreter does not know ${words.join(".")}`);
  if (type.lanes === 1) return single;
  const lane = (inputs: bigint[], shift: bigint): bigint =>
    (single(inputs.map((input) => (input >> shift) & 0xffffn)) & 0xffffn) << shift;
  return (inputs) => lane(inputs, 0n) | lane(inputs, 16n);
}
