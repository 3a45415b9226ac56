// Between integers and floats, and integer division, which goes by way of a floating-point reciprocal.
import { divisionRules } from "../../../../codegen/global-isel/legalise/integer-rules.ts";
import { each, laneWise, type Rules } from "../../../../codegen/global-isel/legalise/legaliser.ts";
import {
  absolute,
  add,
  choose,
  compare,
  countZeros,
  multiply,
  multiplyHigh,
  negate,
  shift,
  subtract,
  type Wide,
} from "../../../../codegen/global-isel/legalise/wide-arithmetic.ts";
import type { Bits, Word, Words } from "../../../../codegen/global-isel/legalise/words.ts";
import { typeOf } from "../../../../codegen/mir/registers.ts";
import { unsupported } from "../../../../codegen/mir/unsupported.ts";
import { Floats, roundHalfAway } from "./floats.ts";

function refuseWide(w: Words, count: number, what: string): void {
  if (count > 2) throw unsupported(`${what} integers of more than 64 bits`, w.builder);
}

/** The highest 32 bits are converted, with the rest as one sticky bit. */
function floatFromPair(f: Floats, value: Wide): Word {
  const { w } = f;
  const leading = countZeros(w, value.slice(1), "leading");
  const [low, high] = shift(w, "SHL", value, leading);
  return f.scale(
    f.convert("UITOFP", 32, w.op("OR", high, w.op("UMIN", low, 1))),
    w.op("SUB", w.word(32), leading),
  );
}

function toFloat(f: Floats, source: Bits, isSigned: boolean, bits: number): Word {
  const { w } = f;
  const value = w.extend(source, isSigned);
  const name = isSigned ? "SITOFP" : "UITOFP";
  refuseWide(w, value.length, "a conversion from");
  if (value.length === 1) return f.convert(name, Math.max(bits, 32), value[0]);
  if (bits === 64)
    return f.op("FADD", f.scale(f.convert(name, 64, value[1]), 32), f.convert("UITOFP", 64, value[0]));
  if (!isSigned) return floatFromPair(f, value);
  return w.op("OR", floatFromPair(f, absolute(w, value)), w.op("AND", value[1], 2 ** 31));
}

/** The words of a whole number below 2^64. */
function pairFromFloat(f: Floats, whole: Word, name: string): Wide {
  const high = f.op("FFLOOR", f.op("FMUL", whole, 2 ** -32));
  return [f.convert("FPTOUI", 32, f.op("FMA", high, -(2 ** 32), whole)), f.convert(name, 32, high)];
}

function toInteger(f: Floats, value: Word, isSigned: boolean, bits: number): Bits {
  const name = isSigned ? "FPTOSI" : "FPTOUI";
  refuseWide(f.w, bits / 32, "a conversion to");
  if (bits > 32) return { bits, words: pairFromFloat(f, f.op("INTRINSIC_TRUNC", f.resize(value, 64)), name) };
  return f.w.truncate([f.convert(name, 32, f.resize(value, Math.max(typeOf(value).bits, 32)))], bits);
}

function saturate(f: Floats, source: Word, isSigned: boolean, bits: number): Bits {
  const { w } = f;
  const value = f.resize(source, 64);
  const limit = 1n << BigInt(isSigned ? bits - 1 : bits);
  const least = isSigned ? -limit : 0n;
  const atLeast = w.choose(
    f.compare("olt", value, Number(least)),
    w.constant(bits, least),
    toInteger(f, value, isSigned, bits),
  );
  const clamped = w.choose(f.compare("oge", value, Number(limit)), w.constant(bits, limit - 1n), atLeast);
  return w.choose(f.compare("uno", value, value), w.constant(bits, 0), clamped);
}

/** Just under 2^32 or 2^64 over the divisor. */
function estimateInverse(f: Floats, divisor: Wide): Wide {
  const [low, high] = divisor.map((word) => f.convert("UITOFP", 32, word));
  if (!high) return [f.convert("FPTOUI", 32, f.op("FMUL", f.intrinsic("rcp", low), 2 ** 32 - 2 ** 9))];
  return pairFromFloat(
    f,
    f.op("FMUL", f.intrinsic("rcp", f.op("FMA", high, 2 ** 32, low)), 2 ** 64 - 2 ** 42),
    "FPTOUI",
  );
}

/** After one step of Newton's method for each word, the quotient is at most 2 too small. */
function divide(w: Words, dividend: Wide, divisor: Wide): { quotient: Wide; remainder: Wide } {
  refuseWide(w, divisor.length, "a division of");
  const negated = negate(w, divisor);
  const inverse = divisor.reduce(
    (estimate) => add(w, estimate, multiplyHigh(w, estimate, multiply(w, negated, estimate))),
    estimateInverse(new Floats(w), divisor),
  );
  let quotient = multiplyHigh(w, dividend, inverse);
  let remainder = subtract(w, dividend, multiply(w, quotient, divisor));
  for (let step = 0; step < 2; step++) {
    const isShort = compare(w, "uge", remainder, divisor);
    quotient = choose(w, isShort, add(w, quotient, w.constant(32 * divisor.length, 1).words), quotient);
    remainder = choose(w, isShort, subtract(w, remainder, divisor), remainder);
  }
  return { quotient, remainder };
}

export const conversionRules: Rules = {
  ...divisionRules(divide),
  ...each("G_SITOFP G_UITOFP", (opcode) =>
    laneWise((w, [value], bits) => {
      const f = new Floats(w);
      return f.bitsOf(f.resize(toFloat(f, value, opcode === "G_SITOFP", bits), bits));
    }),
  ),
  ...each("G_LROUND G_LLROUND G_INTRINSIC_LRINT G_INTRINSIC_LLRINT", (opcode) =>
    laneWise((w, [source], bits) => {
      const f = new Floats(w);
      const value = f.resize(f.from(source), Math.max(source.bits, 32));
      const whole = opcode.endsWith("ROUND") ? roundHalfAway(f, value) : f.op("INTRINSIC_ROUNDEVEN", value);
      return toInteger(f, whole, true, bits);
    }),
  ),
  ...each("G_FPTOSI G_FPTOUI G_FPTOSI_SAT G_FPTOUI_SAT", (opcode) =>
    laneWise((w, [value], bits) => {
      const f = new Floats(w);
      return (opcode.endsWith("SAT") ? saturate : toInteger)(f, f.from(value), opcode.includes("SI"), bits);
    }),
  ),
};
