import { each, laneWise, type Rule, type Rules } from "./legaliser.ts";
import {
  absolute,
  add,
  bitwise,
  choose,
  compare,
  countZeros,
  isNegative,
  multiply,
  negate,
  shift,
  subtract,
  type Shift,
  type Wide,
} from "./wide-arithmetic.ts";
import { bitsOf, boolean, times, wordCount, type Bits, type Word, type Words } from "./words.ts";

/** The opcodes for signed numbers start so. */
const isSigned = (opcode: string): boolean => opcode.startsWith("G_S");

/** For an operation whose low bits depend only on the low bits of its operands. */
const modular = (operate: (w: Words, left: Wide, right: Wide) => Wide): Rule =>
  laneWise((w, [left, right], bits) => w.truncate(operate(w, w.loose(left), w.loose(right)), bits));

const fromCount = (w: Words, count: Word, bits: number): Bits =>
  w.truncate(w.extend(bitsOf([count]), false, wordCount(bits)), bits);

export function compareBits(w: Words, predicate: string, left: Bits, right: Bits): Word {
  return compare(w, predicate, w.extend(left, predicate[0] === "s"), w.extend(right, predicate[0] === "s"));
}

function shiftBits(w: Words, name: Shift, value: Bits, amount: Word): Bits {
  return w.truncate(
    shift(w, name, name === "SHL" ? w.loose(value) : w.extend(value, name === "ASHR"), amount),
    value.bits,
  );
}

const extremum = (opcode: string): Rule =>
  laneWise((w, [left, right], bits) => {
    const signed = isSigned(opcode);
    if (bits <= 32)
      return w.truncate([w.op(opcode.slice(2), w.extend(left, signed)[0], w.extend(right, signed)[0])], bits);
    return w.choose(
      compareBits(w, `${signed ? "s" : "u"}${opcode.endsWith("MIN") ? "lt" : "gt"}`, left, right),
      left,
      right,
    );
  });

/** The result, whether it wrapped around, and whether the exact result is negative. */
function checked(
  w: Words,
  opcode: string,
  left: Bits,
  right: Bits,
): { result: Bits; overflows: Word; isBelow: Word } {
  const signed = isSigned(opcode);
  const operate = opcode.includes("MUL") ? multiply : opcode.includes("ADD") ? add : subtract;
  const count = wordCount(operate === multiply ? 2 * left.bits : left.bits + 2);
  const exact = operate(w, w.extend(left, signed, count), w.extend(right, signed, count));
  const result = w.truncate(exact, left.bits);
  return {
    result,
    overflows: compare(w, "ne", exact, w.extend(result, signed, count)),
    isBelow: isNegative(w, exact),
  };
}

const saturating = (opcode: string): Rule =>
  laneWise((w, [left, right], bits) => {
    const { result, overflows, isBelow } = checked(w, opcode, left, right);
    const least = isSigned(opcode) ? 1n << BigInt(bits - 1) : 0n;
    return w.choose(
      overflows,
      w.choose(isBelow, w.constant(bits, least), w.constant(bits, least - 1n)),
      result,
    );
  });

type Divide = (w: Words, left: Wide, right: Wide) => { quotient: Wide; remainder: Wide };

function amountModuloWidth(w: Words, amount: Bits, divide: Divide): Word {
  const { bits } = amount;
  if ((bits & (bits - 1)) === 0) return w.op("AND", w.loose(amount)[0], bits - 1);
  const reduce = (word: Word): Word => divide(w, [word], [w.word(bits)]).remainder[0];
  return w
    .extend(amount, false)
    .map(reduce)
    .reduceRight((high, low) => reduce(w.op("ADD", w.op("MUL", high, 2 ** 32 % bits), low)));
}

const funnel = (opcode: string, divide: Divide): Rule =>
  laneWise((w, [high, low, amount], bits) => {
    const by = amountModuloWidth(w, amount, divide);
    const rest = w.op("SUB", w.word(bits - 1), by);
    // Two steps, since one shift by the whole width would be undefined.
    const [upper, lower] =
      opcode === "G_FSHL"
        ? [shiftBits(w, "SHL", high, by), shiftBits(w, "LSHR", shiftBits(w, "LSHR", low, w.word(1)), rest)]
        : [shiftBits(w, "SHL", shiftBits(w, "SHL", high, w.word(1)), rest), shiftBits(w, "LSHR", low, by)];
    return { bits, words: bitwise(w, "OR", upper.words, lower.words) };
  });

const leadingZeros = laneWise((w, [value], bits) => {
  const count = countZeros(w, w.extend(value, false), "leading");
  return fromCount(w, w.op("SUB", count, 32 * value.words.length - value.bits), bits);
});

const trailingZeros = laneWise((w, [value], bits) => {
  const count = countZeros(w, w.extend(value, false), "trailing");
  return fromCount(w, value.bits % 32 === 0 ? count : w.op("UMIN", count, value.bits), bits);
});

const resize = (signed: boolean): Rule =>
  laneWise((w, [value], bits) =>
    w.truncate(bits <= value.bits ? w.loose(value) : w.extend(value, signed, wordCount(bits)), bits),
  );

/** What needs a division, given that of unsigned numbers. */
export function divisionRules(divide: Divide): Rules {
  const divisions = each("G_UDIV G_UREM G_SDIV G_SREM", (opcode) =>
    laneWise((w, operands, bits) => {
      const signed = isSigned(opcode);
      const [left, right] = operands.map((operand) => w.extend(operand, signed));
      const { quotient, remainder } = signed
        ? divide(w, absolute(w, left), absolute(w, right))
        : divide(w, left, right);
      const [size, sign] = opcode.endsWith("DIV")
        ? [quotient, bitwise(w, "XOR", left, right)]
        : [remainder, left];
      return w.truncate(signed ? choose(w, isNegative(w, sign), negate(w, size), size) : size, bits);
    }),
  );
  return { ...divisions, ...each("G_FSHL G_FSHR", (opcode) => funnel(opcode, divide)) };
}

export const integerRules: Rules = {
  G_CONSTANT: laneWise((w, _, bits, instruction) =>
    w.constant(bits, instruction.operand(1, "integer").value),
  ),
  G_FCONSTANT: laneWise((w, _, bits, instruction) =>
    w.constant(bits, instruction.operand(1, "float").value.bits),
  ),
  G_ADD: modular(add),
  G_SUB: modular(subtract),
  G_MUL: modular(multiply),
  ...each("G_AND G_OR G_XOR", (opcode) =>
    laneWise((w, [left, right], bits) => ({
      bits,
      words: bitwise(w, opcode.slice(2), left.words, right.words),
    })),
  ),
  G_PTRMASK: modular((w, left, right) => bitwise(w, "AND", left, right)),
  ...each("G_SHL G_LSHR G_ASHR", (opcode) =>
    laneWise((w, [value, amount]) =>
      shiftBits(w, opcode.slice(2) as Shift, value, w.extend(amount, false)[0]),
    ),
  ),
  ...each("G_SMIN G_SMAX G_UMIN G_UMAX", extremum),
  ...each("G_UADDSAT G_SADDSAT G_USUBSAT G_SSUBSAT", saturating),
  ...each("G_UADDO G_SADDO G_USUBO G_SSUBO G_UMULO G_SMULO", (opcode) =>
    laneWise((w, [left, right]) => {
      const { result, overflows } = checked(w, opcode, left, right);
      return [result, boolean(overflows)];
    }),
  ),
  ...each("G_SCMP G_UCMP", (opcode) =>
    laneWise((w, [left, right], bits) => {
      const is = (order: string): Word => compareBits(w, opcode[2].toLowerCase() + order, left, right);
      return w.choose(
        is("lt"),
        w.constant(bits, -1),
        w.choose(is("gt"), w.constant(bits, 1), w.constant(bits, 0)),
      );
    }),
  ),
  G_ABS: laneWise((w, [value], bits) => w.truncate(absolute(w, w.extend(value, true)), bits)),
  G_ICMP: laneWise((w, [left, right], _, instruction) =>
    boolean(compareBits(w, instruction.operand(1, "intpred").name, left, right)),
  ),
  G_SELECT: laneWise((w, [condition, whenTrue, whenFalse]) =>
    w.choose(condition.words[0], whenTrue, whenFalse),
  ),
  G_SEXT: resize(true),
  ...each("G_ZEXT G_TRUNC G_PTRTOINT G_INTTOPTR", () => resize(false)),
  G_ANYEXT: laneWise((w, [value], bits) => ({
    bits,
    words: times(wordCount(bits), (index) => w.loose(value)[index] ?? w.word(0)),
  })),
  G_SEXT_INREG: laneWise((w, [value], bits, instruction) => ({
    bits,
    words: w.extend(w.truncate(value.words, instruction.immediate(2)), true, value.words.length),
  })),
  ...each("G_ASSERT_SEXT G_ASSERT_ZEXT G_ASSERT_ALIGN G_CONSTANT_FOLD_BARRIER", () =>
    laneWise((_, [value]) => value),
  ),
  ...each("G_CTLZ G_CTLZ_ZERO_UNDEF", () => leadingZeros),
  ...each("G_CTTZ G_CTTZ_ZERO_UNDEF", () => trailingZeros),
  G_CTPOP: laneWise((w, [value], bits) =>
    fromCount(
      w,
      w
        .extend(value, false)
        .map((word) => w.op("CTPOP", word))
        .reduce((sum, count) => w.op("ADD", sum, count)),
      bits,
    ),
  ),
  G_BITREVERSE: laneWise((w, [value], bits) =>
    w.extract(
      w
        .loose(value)
        .map((word) => w.op("BITREVERSE", word))
        .reverse(),
      32 * value.words.length - bits,
      bits,
    ),
  ),
  G_BSWAP: laneWise((w, [value], bits) =>
    w.concatenate(times(bits / 8, (byte) => w.extract(value.words, bits - 8 - 8 * byte, 8))),
  ),
};
