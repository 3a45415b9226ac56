// Floating-point operations. Those that the hardware lacks are built from its estimates, and round correctly.
import { intrinsicOperand } from "../../../../codegen/global-isel/generic-builder.ts";
import {
  each,
  laneWise,
  type LaneRule,
  type Rule,
  type Rules,
} from "../../../../codegen/global-isel/legalise/legaliser.ts";
import { boolean, type Bits, type Word, type Words } from "../../../../codegen/global-isel/legalise/words.ts";
import { s1, s32, scalar } from "../../../../codegen/mir/low-level-type.ts";
import { typeOf } from "../../../../codegen/mir/registers.ts";
import { unsupported } from "../../../../codegen/mir/unsupported.ts";
import { floatFromNumber } from "../../../../ir/float.ts";
import { infoOf } from "../../machine/function-info.ts";

const kinds = { 16: "half", 32: "float", 64: "double" } as const;

/** Arithmetic on floats that are each in one register. */
export class Floats {
  readonly w: Words;

  constructor(w: Words) {
    this.w = w;
  }

  from({ bits, words }: Bits): Word {
    if (!(bits in kinds)) throw unsupported(`floating-point arithmetic in ${bits} bits`, this.w.builder);
    return this.w.join(words, scalar(bits));
  }

  bitsOf(value: Word): Bits {
    return { bits: typeOf(value).bits, words: this.w.split(value) };
  }

  constant(bits: number, value: number): Word {
    return this.from(this.w.constant(bits, floatFromNumber(value, kinds[bits as keyof typeof kinds])));
  }

  private like(model: Word, value: Word | number): Word {
    return typeof value === "number" ? this.constant(typeOf(model).bits, value) : value;
  }

  op(name: string, first: Word, ...rest: (Word | number)[]): Word {
    return this.w.op(name, first, ...rest.map((operand) => this.like(first, operand)));
  }

  intrinsic(name: string, first: Word, ...rest: Word[]): Word {
    return this.w.builder.op("G_INTRINSIC", typeOf(first), [
      intrinsicOperand(`llvm.amdgcn.${name}`),
      first,
      ...rest,
    ]);
  }

  convert(name: string, bits: number, value: Word): Word {
    return this.w.builder.op(`G_${name}`, scalar(bits), [value]);
  }

  compare(predicate: string, left: Word, right: Word | number): Word {
    return this.w.builder.op("G_FCMP", s1, [
      { kind: "floatpred", name: predicate },
      left,
      this.like(left, right),
    ]);
  }

  select(condition: Word, whenTrue: Word, whenFalse: Word | number): Word {
    return this.from(
      this.w.choose(condition, this.bitsOf(whenTrue), this.bitsOf(this.like(whenTrue, whenFalse))),
    );
  }

  negate(value: Word): Word {
    return this.from(withSign(this.w, "XOR", this.bitsOf(value)));
  }

  absolute(value: Word): Word {
    return this.from(withSign(this.w, "AND", this.bitsOf(value)));
  }

  scale(value: Word, exponent: Word | number): Word {
    return this.w.op("FLDEXP", value, exponent);
  }

  /** Rounds once, even from 64 bits to 16. */
  resize(value: Word, bits: number): Word {
    const from = typeOf(value).bits;
    if (from === bits) return value;
    if (from === 64 && bits === 16) return this.resize(this.narrowToOdd(value), 16);
    return from === 16 && bits === 64
      ? this.resize(this.resize(value, 32), 64)
      : this.convert(bits > from ? "FPEXT" : "FPTRUNC", bits, value);
  }

  /** An inexact result gets an odd last bit, which keeps a second rounding from going wrong. */
  private narrowToOdd(wide: Word): Word {
    const { w } = this;
    const narrow = this.resize(wide, 32);
    const back = this.resize(narrow, 64);
    const step = w.select(this.compare("ogt", this.absolute(wide), this.absolute(back)), 1, -1);
    const staysPut = w.op("OR", this.compare("ueq", wide, back), w.compare("ne", w.op("AND", narrow, 1), 0));
    return w.select(staysPut, narrow, w.op("ADD", narrow, step));
  }
}

const signBit = (bits: number): number => 2 ** ((bits - 1) % 32);

/** Flips the sign with XOR, or clears it with AND. */
function withSign(w: Words, name: "XOR" | "AND", { bits, words }: Bits): Bits {
  return {
    bits,
    words: words.with(-1, w.op(name, words.at(-1)!, name === "XOR" ? signBit(bits) : signBit(bits) - 1)),
  };
}

function copySign(w: Words, size: Bits, sign: Bits): Bits {
  const { words } = withSign(w, "AND", size);
  const moved = w.op(
    "SHL",
    w.op("AND", w.op("LSHR", sign.words.at(-1)!, (sign.bits - 1) % 32), 1),
    (size.bits - 1) % 32,
  );
  return { bits: size.bits, words: words.with(-1, w.op("OR", words.at(-1)!, moved)) };
}

function divide(f: Floats, top: Word, bottom: Word): Word {
  const type = typeOf(top);
  // The refinement needs subnormal numbers.
  if (type === s32 && !infoOf(f.w.builder.fn).mode["fp32-output-denormals"])
    return f.resize(divide(f, f.resize(top, 64), f.resize(bottom, 64)), 32);
  const [[numerator, wasScaled], [denominator]] = [-1, 0].map((choosesTop) =>
    f.w.builder.build(
      "G_INTRINSIC",
      [type, s1],
      [intrinsicOperand("llvm.amdgcn.div.scale"), top, bottom, choosesTop],
    ),
  );
  const negated = f.negate(denominator);
  const refine = (inverse: Word): Word => f.op("FMA", f.op("FMA", negated, inverse, 1), inverse, inverse);
  let inverse = refine(f.intrinsic("rcp", denominator));
  if (type !== s32) inverse = refine(inverse);
  let quotient = f.op("FMUL", numerator, inverse);
  if (type === s32) quotient = f.op("FMA", f.op("FMA", negated, quotient, numerator), inverse, quotient);
  return f.intrinsic(
    "div.fixup",
    f.intrinsic("div.fmas", f.op("FMA", negated, quotient, numerator), inverse, quotient, wasScaled),
    bottom,
    top,
  );
}

/** Goldschmidt's iteration, in 64 bits. */
function squareRoot(f: Floats, value: Word): Word {
  const isTiny = f.compare("olt", value, 2 ** -767);
  const scaled = f.scale(value, f.w.select(isTiny, 256, 0));
  const estimate = f.intrinsic("rsq", scaled);
  let [root, halfInverse] = [f.op("FMUL", scaled, estimate), f.op("FMUL", estimate, 0.5)];
  const error = f.op("FMA", f.negate(halfInverse), root, 0.5);
  [root, halfInverse] = [f.op("FMA", root, error, root), f.op("FMA", halfInverse, error, halfInverse)];
  for (let step = 0; step < 2; step++)
    root = f.op("FMA", f.op("FMA", f.negate(root), root, scaled), halfInverse, root);
  const isOwnRoot = f.w.op("OR", f.compare("oeq", value, 0), f.compare("oeq", value, Infinity));
  return f.select(isOwnRoot, value, f.scale(root, f.w.select(isTiny, -128, 0)));
}

export function roundHalfAway(f: Floats, value: Word): Word {
  const whole = f.op("INTRINSIC_TRUNC", value);
  const reachesHalf = f.compare("oge", f.absolute(f.op("FADD", value, f.negate(whole))), 0.5);
  const step = f.select(reachesHalf, f.constant(typeOf(value).bits, 1), 0);
  return f.op("FADD", whole, f.from(copySign(f.w, f.bitsOf(step), f.bitsOf(value))));
}

/** The hardware's minimum and maximum give a NaN for a signalling one, so those are made quiet first. */
function extremum(f: Floats, name: string, left: Word, right: Word): Word {
  const [a, b] = [left, right].map((value) => f.op("FMAXNUM_IEEE", value, value));
  return f.op(name.includes("MIN") ? "FMINNUM_IEEE" : "FMAXNUM_IEEE", a, b);
}

/** It computes in at least `narrowest` bits, which rounds the same for the operations that use it. */
function arithmetic(narrowest: number, operate: (f: Floats, ...operands: Word[]) => Word): Rule {
  return laneWise((w, operands, bits) => {
    const f = new Floats(w);
    return f.bitsOf(
      f.resize(
        operate(f, ...operands.map((operand) => f.resize(f.from(operand), Math.max(bits, narrowest)))),
        bits,
      ),
    );
  });
}

const native = (narrowest: number, name: string): Rule =>
  arithmetic(narrowest, (f, first, ...rest) => f.op(name, first, ...rest));

const compare: LaneRule = (w, [left, right], _, instruction) => {
  const f = new Floats(w);
  return boolean(f.compare(instruction.operand(1, "floatpred").name, f.from(left), f.from(right)));
};

const classify: LaneRule = (w, [value], _, instruction) =>
  boolean(
    w.builder.op("G_INTRINSIC", s1, [
      intrinsicOperand("llvm.amdgcn.class"),
      new Floats(w).from(value),
      w.word(instruction.immediate(2)),
    ]),
  );

const scale: LaneRule = (w, [value, exponent], bits) => {
  const f = new Floats(w);
  if (exponent.bits > 32) throw unsupported("ldexp with a 64-bit exponent", w.builder);
  return f.bitsOf(
    f.resize(f.scale(f.resize(f.from(value), Math.max(bits, 32)), w.extend(exponent, true)[0]), bits),
  );
};

/** In 64 bits every narrower float is normal, and a subnormal double is scaled up first. */
const splitExponent: LaneRule = (w, [source], bits, instruction) => {
  const f = new Floats(w);
  const value = f.resize(f.from(source), 64);
  const size = f.absolute(value);
  const lift = w.select(f.compare("olt", size, 2 ** -1022), 64, 0);
  const [, high] = w.split(f.scale(size, lift));
  const isOrdinary = w.op("AND", f.compare("ogt", size, 0), f.compare("olt", size, Infinity));
  const exponent = w.select(isOrdinary, w.op("SUB", w.op("LSHR", high, 20), w.op("ADD", lift, 1022)), 0);
  const fraction = f.resize(f.scale(value, w.op("SUB", w.word(0), exponent)), bits);
  const signs = w.op("ASHR", exponent, 31);
  return [f.bitsOf(fraction), w.truncate([exponent, signs], typeOf(instruction.register(1)).element.bits)];
};

/** By repeated squaring, with one step for each bit that the exponent could have. */
const integerPower: LaneRule = (w, [base, exponent]) => {
  const f = new Floats(w);
  if (exponent.bits > 32) throw unsupported("powi with a 64-bit exponent", w.builder);
  const [power] = w.extend(exponent, true);
  const size = w.op("SMAX", power, w.op("SUB", w.word(0), power));
  const workingBits = Math.max(base.bits, 32);
  const one = f.constant(workingBits, 1);
  let [result, square] = [one, f.resize(f.from(base), workingBits)];
  for (let bit = 0; bit < exponent.bits; bit++) {
    const isSet = w.compare("ne", w.op("AND", size, 2 ** bit), 0);
    result = f.select(isSet, f.op("FMUL", result, square), result);
    square = f.op("FMUL", square, square);
  }
  return f.bitsOf(f.resize(f.select(w.compare("slt", power, 0), divide(f, one, result), result), base.bits));
};

export const floatRules: Rules = {
  ...each("G_FADD G_FMUL G_FMA", (opcode) => native(16, opcode.slice(2))),
  G_FSUB: arithmetic(16, (f, left, right) =>
    typeOf(left).bits < 64 ? f.op("FSUB", left, right) : f.op("FADD", left, f.negate(right)),
  ),
  ...each("G_FFLOOR G_FCEIL G_INTRINSIC_TRUNC", (opcode) => native(32, opcode.slice(2))),
  ...each("G_FRINT G_FNEARBYINT G_INTRINSIC_ROUNDEVEN", () => native(32, "INTRINSIC_ROUNDEVEN")),
  G_INTRINSIC_ROUND: arithmetic(32, roundHalfAway),
  G_FDIV: arithmetic(32, divide),
  G_FSQRT: arithmetic(64, squareRoot),
  G_FCANONICALIZE: arithmetic(32, (f, value) => f.op("FMAXNUM_IEEE", value, value)),
  ...each("G_FMINNUM G_FMAXNUM G_FMINIMUMNUM G_FMAXIMUMNUM", (opcode) =>
    arithmetic(32, (f, left, right) => extremum(f, opcode, left, right)),
  ),
  ...each("G_FMINIMUM G_FMAXIMUM", (opcode) =>
    arithmetic(32, (f, left, right) =>
      f.select(f.compare("ord", left, right), extremum(f, opcode, left, right), NaN),
    ),
  ),
  ...each("G_FPEXT G_FPTRUNC", () =>
    laneWise((w, [value], bits) => {
      const f = new Floats(w);
      return f.bitsOf(f.resize(f.from(value), bits));
    }),
  ),
  G_FNEG: laneWise((w, [value]) => withSign(w, "XOR", value)),
  G_FABS: laneWise((w, [value]) => withSign(w, "AND", value)),
  G_FCOPYSIGN: laneWise((w, [size, sign]) => copySign(w, size, sign)),
  G_FCMP: laneWise(compare),
  G_IS_FPCLASS: laneWise(classify),
  G_FLDEXP: laneWise(scale),
  G_FFREXP: laneWise(splitExponent),
  G_FPOWI: laneWise(integerPower),
};
