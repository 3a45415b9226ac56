// Arithmetic on integers of any number of whole words. Additions and shifts of two words are legal.
import { s64 } from "../../mir/low-level-type.ts";
import { constantOf } from "../constant-folding.ts";
import { bitsOf, times, type Word, type Words } from "./words.ts";

export type Wide = readonly Word[];

function addOrSubtract(w: Words, name: "ADD" | "SUB", left: Wide, right: Wide): Wide {
  if (right.every((word) => constantOf(word) === 0n)) return left;
  if (left.length <= 2) return w.split(w.op(name, w.join(left), w.join(right)));
  const zero = w.word(0);
  let carry = zero;
  return left.map((word, index) => {
    const [low, high] = addOrSubtract(w, name, addOrSubtract(w, name, [word, zero], [right[index], zero]), [
      carry,
      zero,
    ]);
    carry = w.op("AND", high, 1);
    return low;
  });
}

export const add = (w: Words, left: Wide, right: Wide): Wide => addOrSubtract(w, "ADD", left, right);
export const subtract = (w: Words, left: Wide, right: Wide): Wide => addOrSubtract(w, "SUB", left, right);
export const negate = (w: Words, value: Wide): Wide =>
  subtract(
    w,
    value.map(() => w.word(0)),
    value,
  );
export const bitwise = (w: Words, name: string, left: Wide, right: Wide): Wide =>
  left.map((word, index) => w.op(name, word, right[index]));
export const choose = (w: Words, condition: Word, yes: Wide, no: Wide): Wide =>
  w.choose(condition, bitsOf(yes), bitsOf(no)).words;
export const isNegative = (w: Words, value: Wide): Word => w.compare("slt", value[value.length - 1], 0);
export const absolute = (w: Words, value: Wide): Wide =>
  choose(w, isNegative(w, value), negate(w, value), value);

/** The lowest `count` words of the unsigned product. */
export function multiply(w: Words, left: Wide, right: Wide, count = left.length): Wide {
  const zero = w.word(0);
  const product = times(count, () => zero);
  left.forEach((factor, row) => {
    let carry = zero;
    for (let column = row; column < count && column - row < right.length; column++) {
      const other = right[column - row];
      const low = w.op("MUL", factor, other);
      if (column === count - 1) product[column] = w.op("ADD", w.op("ADD", low, product[column]), carry);
      else
        [product[column], carry] = add(
          w,
          add(w, [low, w.op("UMULH", factor, other)], [product[column], zero]),
          [carry, zero],
        );
    }
    if (row + right.length < count) product[row + right.length] = carry;
  });
  return product;
}

export function multiplyHigh(w: Words, left: Wide, right: Wide): Wide {
  return multiply(w, left, right, 2 * left.length).slice(left.length);
}

export function compare(w: Words, predicate: string, left: Wide, right: Wide): Word {
  let result = w.compare(left.length > 1 ? predicate.replace(/^s/, "u") : predicate, left[0], right[0]);
  for (let index = 1; index < left.length; index++) {
    const here = w.compare(
      index < left.length - 1 ? predicate.replace(/^s/, "u") : predicate,
      left[index],
      right[index],
    );
    if (predicate === "eq" || predicate === "ne")
      result = w.op(predicate === "eq" ? "AND" : "OR", result, here);
    else result = w.select(w.compare("eq", left[index], right[index]), result, here);
  }
  return result;
}

export type Shift = "SHL" | "LSHR" | "ASHR";

export function shift(w: Words, name: Shift, value: Wide, amount: Word): Wide {
  const count = value.length;
  const known = constantOf(amount);
  if (count === 1 || (count === 2 && known === undefined)) return w.split(w.op(name, w.join(value), amount));
  const filler = name === "ASHR" ? w.op("ASHR", value[count - 1], 31) : w.word(0);
  const fillers = times(count, () => filler);
  const byConstant = (words: Wide, bits: number): Wide =>
    name === "SHL"
      ? w.extract([...fillers, ...words], 32 * count - bits, 32 * count).words
      : w.extract([...words, ...fillers], bits, 32 * count).words;
  if (known !== undefined) return byConstant(value, Number(BigInt.asUintN(32, known) % BigInt(32 * count)));
  let moved = value;
  for (let step = 32; step < 32 * count; step *= 2)
    moved = choose(w, w.compare("ne", w.op("AND", amount, step), 0), byConstant(moved, step), moved);
  const rest = w.op("AND", amount, 31);
  return moved.map((word, index) => {
    const pair = name === "SHL" ? [moved[index - 1] ?? filler, word] : [word, moved[index + 1] ?? filler];
    return w.split(w.op(name === "SHL" ? name : "LSHR", w.join(pair, s64), rest))[name === "SHL" ? 1 : 0];
  });
}

/** The number of zeros above the highest one, or below the lowest. */
export function countZeros(w: Words, value: Wide, end: "leading" | "trailing"): Word {
  const fromFar = end === "leading" ? value : value.toReversed();
  return fromFar.reduce(
    (count, word, index) => {
      const own = w.op(end === "leading" ? "CTLZ_ZERO_UNDEF" : "CTTZ_ZERO_UNDEF", word);
      return w.select(w.compare("eq", word, 0), count, w.op("ADD", own, 32 * (value.length - 1 - index)));
    },
    w.word(32 * value.length),
  );
}
