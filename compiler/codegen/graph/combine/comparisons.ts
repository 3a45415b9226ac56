// Rules for comparisons and selects.
import { isPowerOfTwo, limitsOf, lowMask } from "../../../analysis/values/integers.ts";
import { classifyFloat } from "../../../ir/float.ts";
import { holdsWhenEqual } from "../../../ir/fold/comparisons.ts";
import {
  Flag,
  inverseFloatPredicate,
  inverseIntegerPredicate,
  swappedPredicate,
  type FloatPredicate,
  type IntegerPredicate,
} from "../../../ir/opcodes.ts";
import { uniformConstant } from "../fold.ts";
import type { Graph } from "../graph.ts";
import { areZero } from "../known-bits.ts";
import type { Node } from "../node.ts";
import { eitherWay, type Rule, type RuleTable } from "../rules.ts";
import { i1 } from "../value-type.ts";
import { isNot } from "./arithmetic.ts";

const isComparison = ({ op }: Node): boolean => op === "icmp" || op === "fcmp";
const swapped = (predicate: string): string => swappedPredicate(predicate as IntegerPredicate);

function inverted(graph: Graph, { op, text, flags, operands: [left, right] }: Node): Node {
  const predicate =
    op === "icmp"
      ? inverseIntegerPredicate(text as IntegerPredicate)
      : inverseFloatPredicate(text as FloatPredicate);
  return graph.compare(predicate, left, right, flags);
}

const constantLast: Rule = ({ text, flags, operands: [left, right] }, { graph }) =>
  left.op === "constant" && right.op !== "constant" && graph.compare(swapped(text), right, left, flags);

const compareBooleans: Rule = ({ text, operands: [left, right] }, { graph }) => {
  if (left.type !== i1) return undefined;
  if (text === "eq" || text === "ne")
    return graph.binary("xor", graph.binary("xor", left, right), Number(text === "eq"));
  // As a signed number, true is the lesser.
  const [lesser, greater] = (text[1] === "l") === (text[0] === "u") ? [left, right] : [right, left];
  return graph.binary(text[2] === "t" ? "and" : "or", greater, graph.not(lesser));
};

/** Makes an order strict, and one that a single value passes or fails an equality. */
const compareWithLimits: Rule = ({ text, operands: [left, right] }, { graph }) => {
  if (right.op !== "constant" || text.length < 3) return undefined;
  const [sign, direction, strictness] = text;
  const value = sign === "s" ? right.signedConstant! : right.constant!;
  const [least, greatest] = limitsOf(left.type.bits, sign === "s");
  const [near, far, step] = direction === "l" ? [least, greatest, 1n] : [greatest, least, -1n];
  if (strictness === "e")
    return value === far ? graph.constant(i1, 1) : graph.compare(`${sign}${direction}t`, left, value + step);
  if (value === near) return graph.constant(i1, 0);
  return value === far
    ? graph.compare("ne", left, right)
    : value === near + step && graph.compare("eq", left, near);
};

const simplifyEquality: Rule = (node, context) => {
  const { graph, phase } = context;
  const {
    text,
    type,
    operands: [left, right],
  } = node;
  if (left === right) return graph.constant(type, Number(holdsWhenEqual(text as IntegerPredicate)));
  if ((text !== "eq" && text !== "ne") || right.op !== "constant") return undefined;
  const [inner, other] = left.operands;
  const constant = right.constant!;
  if (left.op === "zext") {
    if (constant > lowMask(inner.type.bits)) return graph.constant(i1, Number(text === "ne"));
    return phase === "built" && graph.compare(text, inner, constant);
  }
  if (left.op === "sext" && inner.type === i1 && constant === 0n)
    return text === "ne" ? inner : graph.not(inner);
  if ((left.op === "xor" || left.op === "sub") && constant === 0n) return graph.compare(text, inner, other);
  if (left.hasOneUse && other?.op === "constant" && (left.op === "add" || left.op === "xor"))
    return graph.compare(text, inner, graph.binary(left.op === "add" ? "sub" : "xor", right, other));
  const isOneBit =
    (left.op === "and" && other === right && isPowerOfTwo(constant)) ||
    (constant === 1n && areZero(left, ~1n));
  return isOneBit && graph.compare(text === "eq" ? "ne" : "eq", left, 0);
};

const simplifyFloatComparison: Rule = ({ text, type, operands: [left, right] }, { graph }) => {
  if (text === "true" || text === "false") return graph.constant(type, Number(text === "true"));
  const isNumber = right.op === "constant" && classifyFloat(right.constant!, right.type.float!) !== "nan";
  return (text === "ord" || text === "uno") && isNumber && graph.compare(text, left, left);
};

const invertComparison: Rule = (node, { graph }) => {
  const [value] = node.operands;
  if (!isNot(node) || node.type !== i1) return undefined;
  if (isComparison(value)) {
    graph.moveTo(value);
    return inverted(graph, value);
  }
  const isLogic = (value.op === "and" || value.op === "or") && value.hasOneUse;
  if (!isLogic || !value.operands.some((side) => isComparison(side) && side.hasOneUse)) return undefined;
  return graph.binary(
    value.op === "and" ? "or" : "and",
    graph.not(value.operands[0]),
    graph.not(value.operands[1]),
  );
};

/** Two comparisons of one kind, joined by `and` or `or`. */
const mergeComparisons: Rule = ({ op, type, operands: [one, other] }, context) => {
  const { graph, target } = context;
  if (type !== i1 || !isComparison(one) || one.op !== other.op || one.text !== other.text) return undefined;
  const [[a, b], [c, d]] = [one.operands, other.operands];
  if (a.type !== c.type) return undefined;
  if (one.op === "fcmp")
    return a === b && c === d && one.text === (op === "and" ? "ord" : "uno") && graph.compare(one.text, a, c);
  if (b !== d) return undefined;
  const anyBit = b.is(0n) && (op === "and" ? one.text === "eq" : one.text === "ne" || one.text === "slt");
  if (anyBit || (op === "and" && one.text === "sgt" && b.is(-1n)))
    return graph.compare(one.text, graph.binary("or", a, c), b);
  if (one.text.length < 3 || !one.hasOneUse || !other.hasOneUse || b.is(0n) || b.is(-1n)) return undefined;
  const extreme = `${one.text[0]}${(one.text[1] === "l") === (op === "or") ? "min" : "max"}`;
  return target.hasOperation(extreme, a.type) && graph.compare(one.text, graph.binary(extreme, a, c), b);
};

const selectBooleans: Rule = ({ type, operands: [condition, whenTrue, whenFalse] }, { graph }) => {
  if (type !== i1) return undefined;
  if (whenTrue.is(1n) || whenTrue === condition) return graph.binary("or", condition, whenFalse);
  if (whenFalse.is(0n) || whenFalse === condition) return graph.binary("and", condition, whenTrue);
  if (whenFalse.is(1n)) return graph.binary("or", graph.not(condition), whenTrue);
  return whenTrue.is(0n) && graph.binary("and", graph.not(condition), whenFalse);
};

const simplifySelect: Rule = ({ type, operands: [condition, whenTrue, whenFalse] }, { graph, phase }) => {
  if (isNot(condition)) return graph.select(condition.operands[0], whenFalse, whenTrue);
  if (phase === "lowered" || !type.isInteger) return undefined;
  const [flag, value] = whenFalse.is(0n)
    ? [() => condition, whenTrue]
    : whenTrue.is(0n)
      ? [() => graph.not(condition), whenFalse]
      : [];
  return (
    flag &&
    value &&
    (value.is(1n) || value.is(-1n)) &&
    graph.cast(value.is(1n) ? "zext" : "sext", flag(), type)
  );
};

/** `minnum` differs from the select on NaNs and signed zeros, so the flags must rule those out. */
const selectFloatExtreme: Rule = (node, context) => {
  const {
    type,
    operands: [condition, whenTrue, whenFalse],
  } = node;
  const isNumber = (value: Node): boolean => value.hasFlag(Flag.nnan) || uniformConstant(value) === 0n;
  const isOrdered = (): boolean =>
    node.hasFlag(Flag.nnan) || condition.hasFlag(Flag.nnan) || condition.operands.every(isNumber);
  if (
    condition.op !== "fcmp" ||
    !condition.hasOneUse ||
    !node.hasFlag(Flag.nsz) ||
    !isOrdered() ||
    !/^.[lg][te]$/.test(condition.text)
  )
    return undefined;
  return eitherWay(condition, (one, other) => {
    const op = (condition.text[1] === "l") === (one === condition.operands[0]) ? "minnum" : "maxnum";
    return (
      one === whenTrue &&
      other === whenFalse &&
      context.target.hasOperation(op, type) &&
      context.graph.binary(op, condition.operands[0], condition.operands[1], node.flags)
    );
  });
};

/** A NaN and -0 both lose to +0, so this select of 16-bit floats is exactly one `maxnum`. */
const clampBelow: Rule = ({ type, flags, operands: [condition, whenTrue, whenFalse] }, { graph, target }) => {
  const [left, right] = condition.operands;
  const isClamp =
    condition.op === "fcmp" &&
    condition.text === "ogt" &&
    left === whenTrue &&
    right === whenFalse &&
    uniformConstant(right) === 0n;
  return (
    isClamp &&
    type.element.bits === 16 &&
    target.hasOperation("maxnum", type) &&
    graph.binary("maxnum", left, right, flags)
  );
};

export const comparisonRules: RuleTable = {
  "icmp fcmp": constantLast,
  icmp: [compareBooleans, simplifyEquality, compareWithLimits],
  fcmp: simplifyFloatComparison,
  xor: invertComparison,
  "and or": mergeComparisons,
  select: [selectBooleans, simplifySelect, selectFloatExtreme, clampBelow],
};
