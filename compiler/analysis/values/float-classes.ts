// Sets of floating-point classes. The bits run from the negative NaNs up to the positive ones, so negation reverses them.
import { classifyFloat, isNegativeFloat, isSignallingNan, type FloatKind } from "../../ir/float.ts";
import type { IrFunction } from "../../ir/function.ts";
import { scalarType, type FloatType, type Type } from "../../ir/types.ts";

export const Class = {
  negative: 0b000000_111111,
  positive: 0b111111_000000,
  signalling: 0b100000_000001,
  quiet: 0b010000_000010,
  nan: 0b110000_000011,
  infinity: 0b001000_000100,
  normal: 0b000100_001000,
  subnormal: 0b000010_010000,
  zero: 0b000001_100000,
  negativeZero: 0b000000_100000,
  positiveZero: 0b000001_000000,
  belowZero: 0b000000_011100,
  aboveZero: 0b001110_000000,
  any: 0b111111_111111,
} as const;

export function negatedClasses(classes: number): number {
  let reversed = 0;
  for (let bit = 0; bit < 12; bit++) reversed = (reversed << 1) | ((classes >> bit) & 1);
  return reversed;
}

export function withEitherSign(classes: number): number {
  return classes | negatedClasses(classes);
}

/** From the mask of `llvm.is.fpclass` and `nofpclass`. */
export function classesInMask(mask: number): number {
  return (mask & 0x3fc) | (mask & 1 ? Class.signalling : 0) | (mask & 2 ? Class.quiet : 0);
}

export function classOfFloat(bits: bigint, kind: FloatKind): number {
  const name = classifyFloat(bits, kind);
  const classes = name !== "nan" ? Class[name] : isSignallingNan(bits, kind) ? Class.signalling : Class.quiet;
  return classes & (isNegativeFloat(bits, kind) ? Class.negative : Class.positive);
}

export function floatKindOf(type: Type): FloatKind {
  return (scalarType(type) as FloatType).name;
}

/** What a function does with subnormal results and operands: `ieee`, `preserve-sign`, `positive-zero` or `dynamic`. */
export function denormalMode(fn: IrFunction | undefined, kind: FloatKind): { output: string; input: string } {
  if (!fn) return { output: "dynamic", input: "dynamic" };
  const stated =
    (kind === "float" ? fn.attributes.getString("denormal-fp-math-f32") : undefined) ??
    fn.attributes.getString("denormal-fp-math");
  const [output, input = output] = (stated || "ieee").split(",");
  return { output, input };
}

/** Adds the zeros that subnormals may turn into in a mode. */
export function withFlushed(classes: number, mode: string): number {
  if (mode === "ieee") return classes;
  const negativeTo =
    (mode === "positive-zero" ? 0 : Class.negativeZero) | (mode === "preserve-sign" ? 0 : Class.positiveZero);
  const subnormals = classes & Class.subnormal;
  return (
    classes |
    (subnormals & Class.positive ? Class.positiveZero : 0) |
    (subnormals & Class.negative ? negativeTo : 0)
  );
}
