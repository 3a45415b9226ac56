// Integer and floating-point intrinsics, the constrained and the vector-predicated ones among them.
import type { CallInstruction } from "../../ir/instructions/calls.ts";
import { floatPredicates, integerPredicates } from "../../ir/opcodes.ts";
import { haveSameShape, scalarBits, scalarType, type Type } from "../../ir/types.ts";
import { check } from "../violation.ts";
import { immediate, stringArgument, type IntrinsicRule, type IntrinsicRules } from "./rule.ts";

const roundingMode = /^round\.(dynamic|tonearest(away)?|downward|upward|towardzero)$/;

function isPredicate(text: string | undefined, predicates: readonly string[]): boolean {
  return text !== "true" && text !== "false" && predicates.includes(text ?? "");
}

function agreeOnVectors(a: Type, b: Type): boolean {
  return (a.kind === "vector") === (b.kind === "vector");
}

function constrainedConversion(from: Type["kind"], to: Type["kind"], growth = 0): IntrinsicRule {
  return (call) => {
    const [source, result] = [call.operand(0).type, call.type];
    check(
      scalarType(source).kind === from,
      `Intrinsic first argument must be ${from === "float" ? "floating point" : from}`,
      call,
    );
    check(agreeOnVectors(source, result), "Intrinsic first argument and result disagree on vector use", call);
    check(
      scalarType(result).kind === to,
      `Intrinsic result must be ${to === "float" ? "a floating point" : "an integer"}`,
      call,
    );
    check(
      haveSameShape(source, result),
      "Intrinsic first argument and result vector lengths must be equal",
      call,
    );
    check(
      growth === 0 || Math.sign(scalarBits(result) - scalarBits(source)) === growth,
      `Intrinsic first argument's type must be ${growth < 0 ? "larger" : "smaller"} than result type`,
      call,
    );
  };
}

const kindNames = { integer: "integer", float: "floating-point", pointer: "pointer" };

function predicatedCast(title: string, from: keyof typeof kindNames, to = from, growth = 0): IntrinsicRule {
  const wanted =
    from === to
      ? `and result element type must be ${kindNames[to]}`
      : `element type must be ${kindNames[from]} and result element type must be ${kindNames[to]}`;
  return (call) => {
    const [source, result] = [call.operand(0).type, call.type];
    check(
      haveSameShape(source, result),
      "VP cast intrinsic first argument and result vector lengths must be equal",
      call,
    );
    check(
      scalarType(source).kind === from && scalarType(result).kind === to,
      `${title}intrinsic first argument ${wanted}`,
      call,
    );
    const size = `the bit size of first argument must be ${growth < 0 ? "larger" : "smaller"} than the bit size of the return type`;
    check(
      growth === 0 || Math.sign(scalarBits(result) - scalarBits(source)) === growth,
      `${title}intrinsic ${size}`,
      call,
    );
  };
}

function checkFloatEnvironment(call: CallInstruction): void {
  check(
    /^fpexcept\.(ignore|maytrap|strict)$/.test(stringArgument(call, -1) ?? ""),
    "invalid exception behavior argument",
    call,
  );
  const takesRounding = call.args.at(-2)?.type.kind === "metadata" && !call.intrinsic?.includes("fcmp");
  check(
    !takesRounding || roundingMode.test(stringArgument(call, -2) ?? ""),
    "invalid rounding mode argument",
    call,
  );
}

export const arithmeticRules: IntrinsicRules = {
  "[us]cmp"(call) {
    const [source, result] = [call.operand(0).type, call.type];
    check(scalarBits(result) >= 2, "result type must be at least 2 bits wide", call);
    check(
      agreeOnVectors(source, result),
      "ucmp/scmp argument and result types must both be either vector or scalar types",
      call,
    );
    check(
      haveSameShape(source, result),
      "return type and arguments must have the same number of elements",
      call,
    );
  },
  bswap: (call) => check(scalarBits(call.type) % 16 === 0, "bswap must be an even number of bytes", call),
  "s(mul|div).fix(.sat)?"(call) {
    check(
      immediate(call, 2) < scalarBits(call.type),
      "the scale of s[mul|div]_fix[_sat] must be less than the width of the operands",
    );
  },
  "u(mul|div).fix(.sat)?"(call) {
    check(
      immediate(call, 2) <= scalarBits(call.type),
      "the scale of u[mul|div]_fix[_sat] must be less than or equal to the width of the operands",
    );
  },
  "ll?(rint|round)"(call) {
    const [source, result] = [call.operand(0).type, call.type];
    check(
      agreeOnVectors(source, result),
      `${call.callee.name}: argument and result disagree on vector use`,
      call,
    );
    check(haveSameShape(source, result), `${call.callee.name}: argument must be same length as result`, call);
  },
  "is.fpclass": (call) => check(immediate(call, 1) < 1024, "unsupported bits for llvm.is.fpclass test mask"),
  "fptrunc.round"(call) {
    const mode = stringArgument(call, 1);
    check(
      mode !== undefined,
      "invalid value for llvm.fptrunc.round metadata operand (the operand should be a string)",
      call,
    );
    check(roundingMode.test(mode) && mode !== "round.dynamic", "unsupported rounding mode argument", call);
  },

  "experimental.constrained.ll?(rint|round)"(call) {
    check(
      call.type.kind !== "vector" && call.operand(0).type.kind !== "vector",
      "Intrinsic does not support vectors",
      call,
    );
  },
  "experimental.constrained.fcmps?"(call) {
    check(
      isPredicate(stringArgument(call, 2), floatPredicates),
      "invalid predicate for constrained FP comparison intrinsic",
      call,
    );
  },
  "experimental.constrained.fpto[su]i": constrainedConversion("float", "integer"),
  "experimental.constrained.[su]itofp": constrainedConversion("integer", "float"),
  "experimental.constrained.fptrunc": constrainedConversion("float", "float", -1),
  "experimental.constrained.fpext": constrainedConversion("float", "float", 1),
  "experimental.constrained.+": checkFloatEnvironment,

  "vp.trunc": predicatedCast("llvm.vp.trunc ", "integer", "integer", -1),
  "vp.[zs]ext": predicatedCast("llvm.vp.zext or llvm.vp.sext ", "integer", "integer", 1),
  "vp.(fpto[us]i|ll?rint)": predicatedCast(
    "llvm.vp.fptoui, llvm.vp.fptosi, llvm.vp.lrint or llvm.vp.llrint",
    "float",
    "integer",
  ),
  "vp.[us]itofp": predicatedCast("llvm.vp.uitofp or llvm.vp.sitofp ", "integer", "float"),
  "vp.fptrunc": predicatedCast("llvm.vp.fptrunc ", "float", "float", -1),
  "vp.fpext": predicatedCast("llvm.vp.fpext ", "float", "float", 1),
  "vp.ptrtoint": predicatedCast("llvm.vp.ptrtoint ", "pointer", "integer"),
  "vp.inttoptr": predicatedCast("llvm.vp.inttoptr ", "integer", "pointer"),
  "vp.fcmp": (call) =>
    check(
      isPredicate(stringArgument(call, 2), floatPredicates),
      "invalid predicate for VP FP comparison intrinsic",
      call,
    ),
  "vp.icmp": (call) =>
    check(
      isPredicate(stringArgument(call, 2), integerPredicates),
      "invalid predicate for VP integer comparison intrinsic",
      call,
    ),
  "vp.is.fpclass": (call) =>
    check(immediate(call, 1) < 1024, "unsupported bits for llvm.vp.is.fpclass test mask"),
};
