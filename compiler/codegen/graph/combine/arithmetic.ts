// Rules for sums, products and logic.
import { isPowerOfTwo, lowMask, trailingZeros } from "../../../analysis/values/integers.ts";
import { Flag } from "../../../ir/opcodes.ts";
import { uniformConstant } from "../fold.ts";
import { areZero, haveNoCommonBits } from "../known-bits.ts";
import type { Node } from "../node.ts";
import { eitherWay, mayCreate, type Rule, type RuleTable } from "../rules.ts";
import { i1 } from "../value-type.ts";

export const isNegation = (node: Node): boolean =>
  node.op === "sub" && uniformConstant(node.operands[0]) === 0n;
export const isNot = (node: Node): boolean =>
  node.op === "xor" && uniformConstant(node.operands[1]) === lowMask(node.type.element.bits);
export const isSum = (node: Node): boolean =>
  node.op === "add" || (node.op === "or" && node.hasFlag(Flag.disjoint));
const hasConstant = (node: Node): boolean => node.operands[1]?.op === "constant";

/** Moves constants outwards, where they meet each other and the offsets of addresses. */
const reassociate: Rule = (node, { graph }) =>
  eitherWay(node, (inner, other) => {
    if (
      !(inner.op === node.op || (node.op === "add" && other.op === "constant" && isSum(inner))) ||
      !hasConstant(inner)
    )
      return undefined;
    const [value, constant] = inner.operands;
    if (other.op === "constant") return graph.binary(node.op, value, graph.binary(node.op, constant, other));
    if (!inner.hasOneUse) return undefined;
    const { order } = graph;
    graph.order = inner.order;
    const rest = graph.binary(node.op, value, other);
    graph.order = order;
    return graph.binary(node.op, rest, constant);
  });

const simplifySum: Rule = (node, { graph }) =>
  eitherWay(node, (one, other) => {
    const [left, right] = one.operands;
    if (isNegation(one)) return graph.binary("sub", other, right);
    if (one.op === "sub" && right === other) return left;
    if (other.op !== "constant") return undefined;
    if (one.op === "sub" && left.op === "constant")
      return graph.binary("sub", graph.binary("add", left, other), right);
    return isNot(one) && other.is(1n) && graph.negate(left);
  });

const sumToDisjointOr: Rule = ({ type, operands: [left, right] }, { graph }) =>
  type.isInteger && haveNoCommonBits(left, right) && graph.binary("or", left, right, Flag.disjoint);

const simplifyDifference: Rule = ({ type, operands: [left, right] }, { graph }) => {
  if (left === right) return graph.constant(type, 0);
  if (right.op === "constant") return graph.binary("add", left, -right.constant!);
  if (left.is(-1n)) return graph.not(right);
  if (isNegation(right)) return graph.binary("add", left, right.operands[1]);
  if (right.op === "sub" && right.operands[0] === left) return right.operands[1];
  if (left.op === "add" && left.operands.includes(right))
    return left.operands[1 - left.operands.indexOf(right)];
  if (left.op === "constant" && right.op === "add" && hasConstant(right))
    return graph.binary("sub", graph.binary("sub", left, right.operands[1]), right.operands[0]);
  return (
    right.op === "zext" &&
    right.operands[0].type === i1 &&
    !left.is(0n) &&
    graph.binary("add", left, graph.cast("sext", right.operands[0], type))
  );
};

const simplifyProduct: Rule = ({ type, operands: [left, right] }, { graph }) => {
  const factor = right.constant;
  if (factor === undefined) return undefined;
  const shifted = (power: bigint): Node => graph.binary("shl", left, trailingZeros(power, type.bits));
  if (isPowerOfTwo(factor)) return shifted(factor);
  if (isPowerOfTwo(-right.signedConstant!)) return graph.negate(shifted(factor));
  if (!hasConstant(left)) return undefined;
  const [value, constant] = left.operands;
  if (left.op === "shl") return graph.binary("mul", value, graph.binary("shl", right, constant));
  return (
    left.op === "add" &&
    left.hasOneUse &&
    graph.binary("add", graph.binary("mul", value, right), graph.binary("mul", constant, right))
  );
};

const logicOfBooleans: Readonly<Record<string, string>> = {
  add: "xor",
  sub: "xor",
  mul: "and",
  umin: "and",
  smax: "and",
  umax: "or",
  smin: "or",
};

const booleanArithmetic: Rule = ({ op, type, operands: [left, right] }, { graph }) => {
  if (type !== i1) return undefined;
  if (op in logicOfBooleans) return graph.binary(logicOfBooleans[op], left, right);
  // Any other divisor or amount would be undefined.
  return op.endsWith("rem") || op.startsWith("mulh") ? graph.constant(i1, 0) : left;
};

/** Does the logic before an extension or shift that both operands have had. */
const hoistLogic: Rule = ({ op, type, operands: [left, right] }, context) => {
  const { graph, target } = context;
  if (left.op !== right.op || !type.isInteger || !(left.hasOneUse || right.hasOneUse)) return undefined;
  const [[first, amount], [second, otherAmount]] = [left.operands, right.operands];
  if (/^(shl|lshr|ashr)$/.test(left.op))
    return (
      amount === otherAmount &&
      left.hasOneUse &&
      right.hasOneUse &&
      graph.binary(left.op, graph.binary(op, first, second), amount)
    );
  const isWorthwhile =
    /^(z|s|any)ext$/.test(left.op) || (left.op === "trunc" && !target.isTruncationFree(first.type, type));
  return (
    isWorthwhile &&
    first.type === second.type &&
    mayCreate(op, first.type, context) &&
    graph.cast(left.op, graph.binary(op, first, second), type)
  );
};

const simplifyAnd: Rule = ({ type, operands: [left, right] }, { graph }) => {
  const mask = right.constant;
  if (mask === undefined || left.op !== "anyext") return undefined;
  const [narrow] = left.operands;
  return mask <= lowMask(narrow.type.bits) && areZero(narrow, ~mask) && graph.cast("zext", narrow, type);
};

const absorb: Rule = (node) =>
  eitherWay(
    node,
    (one, other) => one.op === (node.op === "or" ? "and" : "or") && one.operands.includes(other) && other,
  );

const simplifyXor: Rule = (node, { graph }) => {
  const [left, right] = node.operands;
  if (left === right) return graph.constant(node.type, 0);
  if (!isNot(node)) return undefined;
  if (left.op === "add" && left.operands[1].is(-1n)) return graph.negate(left.operands[0]);
  return isNegation(left) && graph.binary("add", left.operands[1], -1);
};

export const arithmeticRules: RuleTable = {
  "add sub mul mulhu mulhs udiv sdiv urem srem shl lshr ashr smin smax umin umax abs ctpop bitreverse":
    booleanArithmetic,
  add: [simplifySum, reassociate, sumToDisjointOr],
  sub: simplifyDifference,
  mul: [simplifyProduct, reassociate],
  and: [simplifyAnd, absorb],
  or: absorb,
  xor: simplifyXor,
  "and or xor": [reassociate, hoistLogic],
};
