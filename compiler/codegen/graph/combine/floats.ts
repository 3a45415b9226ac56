// Rules for floating-point arithmetic. None changes a result unless the flags or the options allow it.
import { isPowerOfTwo, signBit } from "../../../analysis/values/integers.ts";
import { divideFloats } from "../../../ir/float-arithmetic.ts";
import { classifyFloat, decodeFloat, floatFromNumber } from "../../../ir/float.ts";
import { Flag } from "../../../ir/opcodes.ts";
import { isConstantNode, uniformConstant } from "../fold.ts";
import type { Node } from "../node.ts";
import { eitherWay, mayCreate, type Rule, type RuleContext, type RuleTable } from "../rules.ts";

/** Whether it is this number in every lane. The sign of a zero counts. */
export function isNumber(node: Node, value: number): boolean {
  return uniformConstant(node) === floatFromNumber(value, node.type.float!);
}

const isZero = (node: Node, sign: number, flags: number): boolean =>
  isNumber(node, sign) || ((flags & Flag.nsz) !== 0 && isNumber(node, -sign));

const simplifySum: Rule = (node, { graph }) => {
  const {
    flags,
    operands: [left, right],
  } = node;
  if (isZero(right, -0, flags)) return left;
  const isReorderable =
    node.hasFlag(Flag.reassoc | Flag.nsz) &&
    left.op === "fadd" &&
    left.operands[1].op === "constant" &&
    right.op === "constant";
  if (isReorderable)
    return graph.binary("fadd", left.operands[0], graph.binary("fadd", left.operands[1], right), flags);
  return eitherWay(
    node,
    (one, other) => other.op === "fneg" && graph.binary("fsub", one, other.operands[0], flags),
  );
};

const simplifyDifference: Rule = ({ flags, operands: [left, right] }, { graph }) => {
  if (isZero(right, 0, flags)) return left;
  if (isZero(left, -0, flags)) return graph.unary("fneg", right, flags);
  const isFree = right.op === "fneg" || isConstantNode(right);
  const negate = (value: Node): Node =>
    value.op === "build" ? graph.copy(value, value.operands.map(negate)) : graph.unary("fneg", value);
  return isFree && graph.binary("fadd", left, negate(right), flags);
};

const simplifyProduct: Rule = ({ op, flags, operands: [left, right] }, { graph }) => {
  if (isNumber(right, 1)) return left;
  if (left.op === "fneg" && right.op === "fneg")
    return graph.binary(op, left.operands[0], right.operands[0], flags);
  if (op !== "fmul") return undefined;
  if (isNumber(right, -1)) return graph.unary("fneg", left, flags);
  return isNumber(right, 2) && graph.binary("fadd", left, left, flags);
};

const multiplyByReciprocal: Rule = (node, { graph }) => {
  const {
    type,
    flags,
    operands: [left, right],
  } = node;
  const kind = type.float!;
  const divisor = right.op === "constant" ? decodeFloat(right.constant!, kind) : undefined;
  if (divisor?.category !== "finite" || !(node.hasFlag(Flag.arcp) || isPowerOfTwo(divisor.significand)))
    return undefined;
  const reciprocal = divideFloats(floatFromNumber(1, kind), right.constant!, kind);
  return (
    classifyFloat(reciprocal, kind) === "normal" &&
    graph.binary("fmul", left, graph.constant(type, reciprocal), flags)
  );
};

/** Several divisions by one value share its reciprocal. */
const shareReciprocal: Rule = (node, { graph, phase }) => {
  const {
    type,
    flags,
    operands: [dividend, divisor],
  } = node;
  const isSharer = (user: Node): boolean =>
    user.op === "fdiv" && user.operands[1] === divisor && user.hasFlag(Flag.arcp);
  if (
    phase === "lowered" ||
    !isSharer(node) ||
    isNumber(dividend, 1) ||
    ![...divisor.users].some((user) => user !== node && isSharer(user))
  )
    return undefined;
  graph.order = [...divisor.users]
    .filter(isSharer)
    .reduce((first, user) => Math.min(first, user.order), node.order);
  const reciprocal = graph.binary("fdiv", graph.float(type, 1), divisor, flags);
  graph.moveTo(node);
  return graph.binary("fmul", dividend, reciprocal, flags);
};

function isFusable(product: Node, sum: Node, { target }: RuleContext): boolean {
  return (
    product.op === "fmul" &&
    (target.fusesFreely || (product.hasFlag(Flag.contract) && sum.hasFlag(Flag.contract)))
  );
}

const fuse: Rule = (node, context) => {
  const { graph } = context;
  const {
    op,
    type,
    flags,
    operands: [left, right],
  } = node;
  if (!mayCreate("fma", type, context)) return undefined;
  const fma = (a: Node, b: Node, c: Node): Node => graph.node("fma", type, [a, b, c], { flags });
  const negated = (value: Node): Node => (op === "fsub" ? graph.unary("fneg", value) : value);
  const [fromLeft, fromRight] = [isFusable(left, node, context), isFusable(right, node, context)];
  if (fromLeft && !(fromRight && right.users.size < left.users.size))
    return fma(left.operands[0], left.operands[1], negated(right));
  if (fromRight) {
    graph.moveTo(right);
    const factor = negated(right.operands[0]);
    graph.moveTo(node);
    return fma(factor, right.operands[1], left);
  }
  if (op !== "fadd" || !node.hasFlag(Flag.reassoc)) return undefined;
  // (a * b + c * d) + e is a * b + (c * d + e).
  return eitherWay(node, (inner, addend) => {
    const [a, b, product] = inner.operands;
    if (inner.op !== "fma" || !inner.hasOneUse || !product.hasOneUse || !isFusable(product, node, context))
      return undefined;
    return fma(a, b, fma(product.operands[0], product.operands[1], addend));
  });
};

const simplifyNegation: Rule = (node, { graph }) => {
  const [value] = node.operands;
  const [left, right] = value.operands;
  if (value.op === "fsub" && value.hasOneUse && (node.hasFlag(Flag.nsz) || value.hasFlag(Flag.nsz)))
    return graph.binary("fsub", right, left, value.flags);
  if ((value.op !== "fmul" && value.op !== "fdiv") || !value.hasOneUse) return undefined;
  const side = value.operands.findIndex(
    ({ op }) => op === "fneg" || (op === "constant" && value.op === "fmul"),
  );
  return side >= 0 && graph.copy(value, value.operands.with(side, graph.unary("fneg", value.operands[side])));
};

const simplifyCopySign: Rule = ({ type, operands: [size, sign] }, { graph }) => {
  if (sign.op !== "constant") return undefined;
  const absolute = graph.unary("fabs", size);
  return sign.constant! >= signBit(type.bits) ? graph.unary("fneg", absolute) : absolute;
};

export const floatRules: RuleTable = {
  fadd: simplifySum,
  fsub: simplifyDifference,
  "fadd fsub": fuse,
  "fmul fdiv": simplifyProduct,
  fdiv: [multiplyByReciprocal, shareReciprocal],
  fneg: simplifyNegation,
  copysign: simplifyCopySign,
  fabs: ({ operands: [value] }, { graph }) =>
    /^(fabs|fneg|copysign)$/.test(value.op) && graph.unary("fabs", value.operands[0]),
  fpext: ({ type, operands: [value] }, { graph, phase }) =>
    phase === "built" && value.op === "fpext" && graph.cast("fpext", value.operands[0], type),
  fptrunc: ({ type, operands: [value] }) =>
    value.op === "fpext" && value.operands[0].type === type && value.operands[0],
};
