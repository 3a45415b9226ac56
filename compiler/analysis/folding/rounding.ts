// Arithmetic in any rounding mode: the nearest result, moved one step if it lies on the wrong side of the exact one.
import {
  classifyFloat,
  decodeFloat,
  encodeFloat,
  exactSum,
  finite,
  floatFormats,
  isSignallingNan,
  quietNan,
  type Finite,
  type FloatKind,
  type Rounding,
} from "../../ir/float.ts";
import {
  addFloats,
  convertFloat,
  divideFloats,
  floatRemainder,
  fusedMultiplyAdd,
  multiplyFloats,
  subtractFloats,
} from "../../ir/float-arithmetic.ts";
import { integerSquareRoot } from "../values/integers.ts";

export interface Rounded {
  readonly bits: bigint;
  /** Whether the operation signals any floating-point exception. */
  readonly raises: boolean;
}

const times = (a: Finite, b: Finite): Finite =>
  finite(a.negative !== b.negative, a.significand * b.significand, a.exponent + b.exponent);
const minus = (a: Finite, b: Finite): Finite => exactSum(a, { ...b, negative: !b.negative });

function squareRoot(bits: bigint, kind: FloatKind): bigint {
  const value = decodeFloat(bits, kind);
  if (value.category === "nan" || classifyFloat(bits, kind) === "zero") return convertFloat(bits, kind, kind);
  if (value.negative || value.category !== "finite") return value.negative ? quietNan(kind) : bits;
  const extraBits = 2 * (floatFormats[kind].precision + 2) + (value.exponent & 1);
  const scaled = value.significand << BigInt(extraBits);
  const root = integerSquareRoot(scaled);
  return encodeFloat(
    finite(false, root | BigInt(root * root !== scaled), (value.exponent - extraBits) / 2),
    kind,
  );
}

interface Arithmetic {
  nearest(operands: readonly bigint[], kind: FloatKind): bigint;
  /** Something with the sign of the exact result less the rounded one. */
  error(operands: readonly Finite[], result: Finite): Finite;
}

const arithmetic: Readonly<Record<string, Arithmetic | undefined>> = {
  fadd: {
    nearest: ([a, b], kind) => addFloats(a, b, kind),
    error: ([a, b], result) => minus(exactSum(a, b), result),
  },
  fsub: {
    nearest: ([a, b], kind) => subtractFloats(a, b, kind),
    error: ([a, b], result) => minus(minus(a, b), result),
  },
  fmul: {
    nearest: ([a, b], kind) => multiplyFloats(a, b, kind),
    error: ([a, b], result) => minus(times(a, b), result),
  },
  fdiv: {
    nearest: ([a, b], kind) => divideFloats(a, b, kind),
    error: ([a, b], result) => times(minus(a, times(result, b)), b),
  },
  frem: {
    nearest: ([a, b], kind) => floatRemainder(a, b, kind),
    error: (_, result) => minus(result, result),
  },
  fma: {
    nearest: ([a, b, c], kind) => fusedMultiplyAdd(a, b, c, kind),
    error: ([a, b, c], result) => minus(exactSum(times(a, b), c), result),
  },
  sqrt: {
    nearest: ([a], kind) => squareRoot(a, kind),
    error: ([a], result) => minus(a, times(result, result)),
  },
};

/** Undefined for an operation or a mode that is not supported in the format. */
export function computeRounded(
  name: string,
  operands: readonly bigint[],
  kind: FloatKind,
  rounding: Rounding = "nearestEven",
): Rounded | undefined {
  const operation = arithmetic[name === "fmuladd" ? "fma" : name];
  if (!operation || kind === "ppc_fp128") return undefined;
  const bits = operation.nearest(operands, kind);
  const result = decodeFloat(bits, kind);
  const values = operands.map((operand) => decodeFloat(operand, kind));
  if (!values.every((value) => value.category === "finite")) {
    const isInvalid = result.category === "nan" && values.every((value) => value.category !== "nan");
    return { bits, raises: isInvalid || operands.some((operand) => isSignallingNan(operand, kind)) };
  }
  const isTowardZero = rounding === "towardZero" || rounding === (result.negative ? "up" : "down");
  const canStep = kind !== "x86_fp80";
  if (result.category !== "finite") {
    const overflowed = result.category === "infinity" && !(name === "fdiv" && values[1].significand === 0n);
    if (!overflowed || !isTowardZero) return { bits, raises: true };
    return canStep ? { bits: bits - 1n, raises: true } : undefined;
  }
  const error = operation.error(values, result);
  if (error.significand === 0n) {
    // Opposite values cancel to -0 when rounding down.
    const cancels = result.significand === 0n && /^f(add|sub|ma|muladd)$/.test(name) && rounding === "down";
    const isPlusZero =
      cancels &&
      (name === "fadd"
        ? operands.every((operand) => operand === 0n)
        : name === "fsub" && operands[0] === 0n && values[1].negative && values[1].significand === 0n);
    if (cancels && name.startsWith("fm")) return undefined;
    return {
      bits: cancels && !isPlusZero ? encodeFloat({ ...result, negative: true }, kind) : bits,
      raises: false,
    };
  }
  if (rounding === "nearestEven") return { bits, raises: true };
  if (rounding === "nearestAway" || !canStep) return undefined;
  const fellShort = error.negative === result.negative;
  return { bits: fellShort === isTowardZero ? bits : bits + (fellShort ? 1n : -1n), raises: true };
}
