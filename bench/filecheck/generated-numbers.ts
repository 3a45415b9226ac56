// Numeric blocks that parse, with values around the edges of 64 bits.
import type { Random } from "./random.ts";

const literals =
  "0 1 2 3 7 10 255 -1 -5 0x10 0xfF 017 0b11 9223372036854775807 -9223372036854775808 0xffffffffffffffff".split(
    " ",
  );
const functions = ["add", "sub", "mul", "div", "min", "max"];
const formats = ["%u", "%d", "%d", "%x", "%X", "%#x", "%#.4X", "%.3u", "%.2d"];
const numerals = "0 1 2 3 7 -1 -5 -05 10 ff FF 0x10 0x00FF 007 255 18446744073709551616 x".split(" ");

export const numericDefinitions = ["-D#N=3", "-D#%x,H=255", "-D#%d,D=-5"];

function expression(random: Random, depth: number): string {
  const operand = (): string => expression(random, depth - 1);
  const blank = random.pick(["", " "]);
  if (depth <= 0) return random.pick(random.pick([literals, literals, ["N", "H", "D", "@LINE"]]));
  return random.pick([
    operand,
    () => `(${operand()}${blank})`,
    () => `${operand()}${blank}${random.pick("+-")}${blank}${operand()}`,
    () => `${random.pick(functions)}(${operand()},${blank}${operand()})`,
  ])();
}

export function numericPattern(random: Random): string {
  const value = (): string => random.pick(["", "", "=="]) + expression(random, random.below(4));
  const format = random.pick(formats);
  // A variable keeps one format, so each format has its own.
  const definition = `V${formats.indexOf(format)}:`;
  const body = random.pick([value, value, value, () => definition + value(), () => definition])();
  return `[[#${format},${body}]]`;
}

export function numericInput(random: Random): string {
  return random.some(8, () => random.pick(numerals)).join(" ");
}
