// Calls to the C library's mathematical functions.
import { constantFloat, constantInt, type Constant, type ConstantFloat } from "../../ir/constants.ts";
import { classifyFloat, decodeFloat, encodeFloat, finite, scaledTo } from "../../ir/float.ts";
import { floatFromInteger, negateFloat } from "../../ir/float-arithmetic.ts";
import type { CallInstruction } from "../../ir/instructions/calls.ts";
import { isConstant } from "../../ir/value.ts";
import { magnitude } from "../values/integers.ts";
import { exponentOf, foldFloatIntrinsic, isNan } from "./float-intrinsics.ts";

const mathName =
  /^(?:__)?(a?(?:sin|cos|tan)|(?:sin|cos|tan)h|atan2|exp2?|log(?:2|10|1p|b)?|ilogb|pow|sqrt|fabs|floor|ceil|trunc|round|roundeven|rint|nearbyint|fmod|remainder|erf)(f?)(?:_finite)?$/;
const binary = /^(atan2|pow|fmod|remainder)$/;

/** GPUs have no C library, and only glibc has the `__X_finite` names. */
function hasFunction(triple: string, name: string): boolean {
  if (/^(amdgcn|r600|nvptx|spir|dxil)/.test(triple)) return false;
  return (
    name.startsWith("__") === name.endsWith("_finite") &&
    (!name.startsWith("__") || /linux(?!-(musl|android))/.test(triple))
  );
}

/** The name, without any suffix for its type, of the mathematical function that a call is sure to reach. */
function mathFunctionOf(call: CallInstruction): string | undefined {
  const callee = call.calledFunction;
  const [, name, suffix] = (callee && mathName.exec(callee.name)) ?? [];
  if (!callee || !name || callee.hasLocalLinkage || !hasFunction(callee.parent.triple, callee.name))
    return undefined;
  const refusals = call.block?.owner?.attributes;
  if (call.hasAttribute("strictfp") || (call.hasAttribute("nobuiltin") && !call.attributes.has("builtin")))
    return undefined;
  if (refusals?.has('"no-builtins') || refusals?.has(`"no-builtin-${callee.name}`)) return undefined;
  const type = call.context.float(suffix ? "float" : "double");
  const signature = call.context.function(
    name === "ilogb" ? call.context.i32 : type,
    binary.test(name) ? [type, type] : [type],
  );
  return callee.valueType === signature ? name : undefined;
}

/** IEEE 754's remainder, from the nearest quotient. */
function nearestRemainder(a: ConstantFloat, b: ConstantFloat): Constant | undefined {
  const [x, y] = [a, b].map(({ bits }) => decodeFloat(bits, a.type.name));
  if (x.category !== "finite" || y.category !== "finite")
    return x.category === "finite" && y.category === "infinity" ? a : undefined;
  if (y.significand === 0n) return undefined;
  const exponent = Math.min(x.exponent, y.exponent);
  const [dividend, divisor] = [magnitude(scaledTo(x, exponent)), magnitude(scaledTo(y, exponent))];
  const rest = dividend % divisor;
  const roundsUp = 2n * rest > divisor || (2n * rest === divisor && (dividend / divisor) % 2n === 1n);
  return constantFloat(
    a.type,
    encodeFloat(finite(x.negative !== roundsUp, roundsUp ? divisor - rest : rest, exponent), a.type.name),
  );
}

function evaluate(
  name: string,
  call: CallInstruction,
  operands: readonly ConstantFloat[],
): Constant | undefined {
  const [a, b] = operands;
  const kind = a.type.name;
  if (!b && decodeFloat(a.bits, kind).category !== "finite") return undefined;
  const exponent = exponentOf(a);
  if (name === "ilogb") return exponent === undefined ? undefined : constantInt(call.type, exponent);
  if (name === "logb")
    return exponent === undefined
      ? undefined
      : constantFloat(a.type, floatFromInteger(BigInt(exponent), kind));
  if (name === "remainder") return nearestRemainder(a, b);
  if (name === "atan2" && operands.every(({ bits }) => bits === 0n || bits === negateFloat(0n, kind)))
    return undefined;
  return foldFloatIntrinsic(name === "fmod" ? "frem" : name, call.type, operands, undefined);
}

/** A call is folded only if it would not set `errno`, so that it has no effect at all. */
export function foldLibraryCall(call: CallInstruction, operands: readonly Constant[]): Constant | undefined {
  const name = mathFunctionOf(call);
  if (!name || !operands.every((operand) => operand.kind === "float")) return undefined;
  const result = evaluate(name, call, operands);
  if (result?.kind !== "float") return result;
  const category = classifyFloat(result.bits, result.type.name);
  const isOrdinary = operands.every(
    (operand) => !/^(nan|infinity)$/.test(classifyFloat(operand.bits, operand.type.name)),
  );
  const underflows =
    /^(exp|pow)/.test(name) && operands[0].bits !== 0n && (category === "zero" || category === "subnormal");
  return (category === "nan" && !operands.some(isNan)) ||
    (isOrdinary && (category === "infinity" || underflows))
    ? undefined
    : result;
}

const erasable = /^(log(2|10)?|ilogb|exp2?|a?(sin|cos|tan)|sinh|cosh|sqrt|pow|fmod|remainder|atan2)$/;

/** Whether a call is to a mathematical function that LLVM erases, with constant arguments for which it sets no `errno`. */
export function isHarmlessLibraryCall(call: CallInstruction): boolean {
  const { args } = call;
  return (
    args.length > 0 &&
    args.every(isConstant) &&
    erasable.test(mathFunctionOf(call) ?? "") &&
    foldLibraryCall(call, args) !== undefined
  );
}
