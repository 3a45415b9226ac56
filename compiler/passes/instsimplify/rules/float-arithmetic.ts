// Floating-point arithmetic, plain or constrained. A constrained operation names its rounding and its care for exceptions.
import { environmentOf } from "../../../analysis/folding/constrained.ts";
import { isNan, quietened } from "../../../analysis/folding/float-intrinsics.ts";
import { Class } from "../../../analysis/values/float-classes.ts";
import { classesAllowedBy, floatClassesOf } from "../../../analysis/values/float-classes-of.ts";
import { isLiteralValue, literalValue, uniformLane } from "../../../analysis/values/pattern.ts";
import type { Term } from "../../../analysis/values/term.ts";
import { poison } from "../../../ir/constants.ts";
import { foldLanes } from "../../../ir/fold/lanes.ts";
import { Flag } from "../../../ir/opcodes.ts";
import type { Value } from "../../../ir/value.ts";
import { derive, rule, type Rule, type Scope } from "../rule.ts";

/** Each operator, plain and constrained. */
const anyMode = (names: string): string => names.replace(/\w+/g, "$&|experimental.constrained.$&");

function isDefault({ operands }: Term): boolean {
  const { rounding, exceptions } = environmentOf(operands);
  return rounding === "nearestEven" && exceptions === "ignore";
}

/** Whether it matters that the operation would signal for a signalling NaN, and make it quiet. */
const ignoresSignalling = (term: Term): boolean =>
  environmentOf(term.operands).exceptions === "ignore" || (term.flags & Flag.nnan) !== 0;
const ignoresZeroSign = (term: Term): boolean => (term.flags & Flag.nsz) !== 0;
const mayRoundDown = (term: Term): boolean => (environmentOf(term.operands).rounding ?? "down") === "down";
/** Adding -0 changes nothing, except that +0 becomes -0 when rounding down. */
const ignoresNegativeZero = (term: Term): boolean =>
  ignoresSignalling(term) && (!mayRoundDown(term) || ignoresZeroSign(term));

function ignoresPositiveZero(x: Value, scope: Scope, term: Term): boolean {
  return (
    ignoresSignalling(term) && (ignoresZeroSign(term) || !(floatClassesOf(x, scope) & Class.negativeZero))
  );
}

export function isNanConstant(value: Value): boolean {
  const lanes =
    value.kind === "aggregate"
      ? value.operands.filter((lane) => lane.kind !== "poison")
      : [uniformLane(value)];
  return lanes.every((lane) => lane?.kind === "float" && isNan(lane));
}

/** The NaN that an operation on this one gives. */
export function propagatedNan(nan: Value): Value | undefined {
  if (nan.kind === "float") return quietened(nan);
  if (nan.type.kind !== "vector" || (nan.kind !== "aggregate" && nan.kind !== "expression"))
    return literalValue("nan", nan.type);
  return foldLanes(nan.type, [nan], (lane) => (lane.kind === "float" ? quietened(lane) : lane));
}

function bySpecialOperand(term: Term, scope: Scope): Value | undefined {
  const { operands, type } = term;
  // As in LLVM, the flags of a fused operation do not count here.
  const flags = /fma|fmuladd/.test(term.operator) ? 0 : term.flags;
  if (operands.some((operand) => operand.kind === "poison")) return poison(type);
  for (const operand of operands) {
    const isUndef = scope.choosesUndef && isLiteralValue(operand, "undef");
    const isInfinite = isLiteralValue(operand, "inf") || isLiteralValue(operand, "-inf");
    if (
      (flags & Flag.nnan && (isUndef || isNanConstant(operand))) ||
      (flags & Flag.ninf && (isUndef || isInfinite))
    )
      return poison(type);
    if (isUndef && isDefault(term)) return literalValue("nan", type);
    if (isNanConstant(operand) && environmentOf(operands).exceptions !== "strict")
      return propagatedNan(operand);
  }
  return undefined;
}

/** A finite number times zero is a zero whose sign is that of the product. */
function timesZero(x: Value, zero: Value, scope: Scope, { flags, type }: Term): Value | undefined {
  const classes = floatClassesOf(x, scope) & classesAllowedBy(flags);
  const isFinite = !(classes & (Class.nan | Class.infinity));
  if (flags & Flag.nsz && (isFinite || flags & Flag.nnan)) return literalValue("0.0", type);
  if (!isFinite) return undefined;
  if (!(classes & Class.negative)) return zero;
  return classes & Class.positive
    ? undefined
    : literalValue(isLiteralValue(zero, "0.0") ? "-0.0" : "0.0", type);
}

/** Rules that hold only with the default rounding, and where exceptions are ignored. */
function inDefaultMode(...texts: string[]): Rule[] {
  return texts.map((text) => rule(text.replace(/^\w+/, anyMode), (_, __, term) => isDefault(term)));
}

export const floatArithmeticRules: readonly Rule[] = [
  rule("fneg(negated(x)) -> x"),
  derive(
    `${anyMode("fadd|fsub|fmul|fdiv|frem|fma|fmuladd")}()`,
    "a poison, undef or NaN operand",
    (_, scope, term) => bySpecialOperand(term, scope),
  ),

  rule(`${anyMode("fadd")}(x, -0.0) -> x`, (_, __, term) => ignoresNegativeZero(term)),
  rule(`${anyMode("fsub")}(x, 0.0) -> x`, (_, __, term) => ignoresNegativeZero(term)),
  rule(`${anyMode("fadd")}(x, 0.0) -> x`, ({ x }, scope, term) => ignoresPositiveZero(x, scope, term)),
  rule(`${anyMode("fsub")}(x, -0.0) -> x`, ({ x }, scope, term) => ignoresPositiveZero(x, scope, term)),
  rule(`${anyMode("fsub")}(-0.0, negated(x)) -> x`, (_, __, term) => ignoresSignalling(term)),
  rule(`${anyMode("fsub")}[nsz](0.0|-0.0, fsub(0.0|-0.0, x)) -> x`, (_, __, term) => ignoresSignalling(term)),
  rule(`${anyMode("fsub")}[nsz](0.0|-0.0, fneg(x)) -> x`, (_, __, term) => ignoresSignalling(term)),
  ...inDefaultMode(
    "fadd[nnan](_, r@inf|-inf) -> r",
    "fadd[nnan](fsub(0.0|-0.0, x), x) -> 0.0",
    "fadd[nnan](fneg(x), x) -> 0.0",
    "fadd[nsz, reassoc](fsub(x, y), y) -> x",
    "fsub[nnan](x, x) -> 0.0",
    "fsub[nnan](r@inf|-inf, _) -> r",
    "fsub[nnan](_, inf) -> -inf",
    "fsub[nnan](_, -inf) -> inf",
    "fsub[nsz, reassoc](y, fsub(y, x)) -> x",
    "fsub[nsz, reassoc](fadd(x, y), y) -> x",
    "fmul(x, 1.0) -> x",
    "fmul[reassoc, nnan, nsz](sqrt(x), sqrt(x)) -> x",
    "fdiv(x, 1.0) -> x",
    "fdiv[nnan, nsz](0.0|-0.0, _) -> 0.0",
    "fdiv[nnan](x, x) -> 1.0",
    "fdiv[nnan, reassoc](fmul(x, y), y) -> x",
    "fdiv[nnan](fneg(x), x) -> -1.0",
    "fdiv[nnan](fsub(0.0|-0.0, x), x) -> -1.0",
    "fdiv[nnan](x, fneg(x)) -> -1.0",
    "fdiv[nnan](x, fsub(0.0|-0.0, x)) -> -1.0",
    "fdiv[nnan, ninf](_, 0.0|-0.0) -> poison",
    "frem[nnan](0.0, _) -> 0.0",
    "frem[nnan](-0.0, _) -> -0.0",
  ),
  derive(`${anyMode("fmul")}(x, zero@0.0|-0.0)`, "a zero", ({ x, zero }, scope, term) =>
    isDefault(term) ? timesZero(x, zero, scope, term) : undefined,
  ),
  rule("fptrunc(fpext(x)) -> x"),
];
