// Rules that form PTX's own instructions from several operations.
import { lowMask } from "../../../analysis/values/integers.ts";
import { isNumber } from "../../../codegen/graph/combine/floats.ts";
import { amountOf } from "../../../codegen/graph/combine/shifts.ts";
import type { Graph } from "../../../codegen/graph/graph.ts";
import type { Node } from "../../../codegen/graph/node.ts";
import { eitherWay, type Rule, type RuleTable } from "../../../codegen/graph/rules.ts";
import { f16, i32, i64, intType } from "../../../codegen/graph/value-type.ts";
import { bitLength } from "../../../ir/float.ts";
import { Flag } from "../../../ir/opcodes.ts";
import { ptx } from "../machine/opcodes.ts";
import type { Nvptx } from "./legality.ts";

const isWord = ({ type }: Node): boolean => type === i32 || type === i64;

/** How a factor was extended from half the width or less, if it was. */
function extensionOf({ op, type, index, operands }: Node): string | undefined {
  if (op === "sextInPlace") return 2 * index <= type.bits ? "s" : undefined;
  return (op === "sext" || op === "zext") && 2 * operands[0].type.bits <= type.bits
    ? op === "sext"
      ? "s"
      : "u"
    : undefined;
}

const wideProduct = (graph: Graph, node: Node, sign: string, factors: Node[]): Node =>
  graph.node("mulWide", node.type, factors, { text: sign });

/** A product of two extended values needs only their narrow forms. */
const multiplyWide: Rule<Nvptx> = (node, { graph, optimises }) => {
  const {
    op,
    type,
    operands: [left, right],
  } = node;
  const sign = extensionOf(left);
  if (!optimises || !isWord(node) || !sign || (op === "shl" && amountOf(node) === undefined))
    return undefined;
  const half = intType(type.bits / 2);
  const factor = op === "shl" ? graph.constant(type, 1n << right.constant!) : right;
  const fits =
    factor.op === "constant"
      ? sign === "s"
        ? BigInt.asIntN(half.bits, factor.constant!) === factor.signedConstant
        : factor.constant! <= lowMask(half.bits)
      : extensionOf(factor) === sign;
  return (
    fits &&
    wideProduct(
      graph,
      node,
      sign,
      [left, factor].map((value) => graph.cast("trunc", value, half)),
    )
  );
};

/** A product that cannot wrap is the same if it is made at twice the width. */
const widenProduct: Rule<Nvptx> = (node, { graph, optimises }) => {
  const [product] = node.operands;
  const isSigned = node.op === "sext";
  if (
    !optimises ||
    !isWord(node) ||
    2 * product.type.bits !== node.type.bits ||
    !product.hasOneUse ||
    !product.hasFlag(isSigned ? Flag.nsw : Flag.nuw)
  )
    return undefined;
  const [left, right] = product.operands;
  const count = product.op === "shl" ? amountOf(product) : undefined;
  const factor =
    product.op === "mul"
      ? right
      : count !== undefined && count < product.type.bits - 1
        ? graph.constant(product.type, 1n << BigInt(count))
        : undefined;
  return factor && wideProduct(graph, node, isSigned ? "s" : "u", [left, factor]);
};

/** `x * (y + 1)` is `x * y + x`, also where a select chooses between that and 1. */
const distributeProduct: Rule<Nvptx> = (node, { graph, optimises }) => {
  if (!optimises || !node.type.isInteger || node.type.bits < 16 || node.type.bits > 64) return undefined;
  const isIncrement = (value: Node): boolean => value.op === "add" && value.operands[1].is(1n);
  return eitherWay(node, (x, other) => {
    if (x.op === "constant") return undefined;
    if (isIncrement(other)) return graph.binary("add", graph.binary("mul", x, other.operands[0]), x);
    const [condition, ...choices] = other.operands;
    if (other.op !== "select" || !choices.some((choice) => choice.is(1n)) || !choices.some(isIncrement))
      return undefined;
    return graph.select(condition, graph.binary("mul", x, choices[0]), graph.binary("mul", x, choices[1]));
  });
};

/** `c + (p ? 0 : a * b)` is `p ? c : a * b + c`, which is one `mad`. */
const addSelectedProduct: Rule<Nvptx> = (node, { graph, optimises }) =>
  optimises &&
  node.type === i32 &&
  eitherWay(node, (selected, addend) => {
    const [condition, ...choices] = selected.operands;
    if (
      selected.op !== "select" ||
      !selected.hasOneUse ||
      !choices.some((choice) => choice.is(0n)) ||
      !choices.some((choice) => choice.op === "mul" && choice.hasOneUse)
    )
      return undefined;
    return graph.select(
      condition,
      graph.binary("add", choices[0], addend),
      graph.binary("add", choices[1], addend),
    );
  });

const remainderFromQuotient: Rule<Nvptx> = ({ op, operands: [dividend, divisor] }, { graph, optimises }) => {
  const isQuotient = (user: Node): boolean =>
    user.op === op.replace("rem", "div") && user.operands[0] === dividend && user.operands[1] === divisor;
  const quotient = optimises ? [...divisor.users].find(isQuotient) : undefined;
  return quotient && graph.binary("sub", dividend, graph.binary("mul", quotient, divisor));
};

/** `fma.relu` clamps at zero, but gives a NaN for a NaN where `maxnum` would not. */
const fuseRelu: Rule<Nvptx> = (node, { graph, target, phase }) => {
  const {
    type,
    operands: [sum, zero],
  } = node;
  if (
    phase !== "lowered" ||
    sum.op !== "fma" ||
    !sum.hasOneUse ||
    type.element.bits !== 16 ||
    !target.subtarget.has(80, 70) ||
    !target.hasOperation("fma", type)
  )
    return undefined;
  const isZero = isNumber(zero, 0) || (zero.op === "bitcast" && zero.operands[0].is(0n));
  const mnemonic = `fma.rn${type.element === f16 ? target.ftz : ""}.relu.${type.element.name}${type.isVector ? "x2" : ""}`;
  return sum.hasFlag(Flag.nnan) && isZero && ptx(graph, type, `${mnemonic} \t$d0, $0, $1, $2;`, sum.operands);
};

/** The operand, start and length of a run of bits that a mask and a shift take out, in either order. */
export function bitField(
  node: Node,
): { value: Node; start: number; length: number; signed: boolean } | undefined {
  const {
    op,
    type,
    operands: [inner, outer],
  } = node;
  const [value, first] = inner.operands;
  if (!isWord(node) || outer.op !== "constant" || first?.op !== "constant") return undefined;
  const [mask, start] =
    op === "and"
      ? [outer.constant!, Number(first.constant)]
      : [first.constant! >> outer.constant!, Number(outer.constant)];
  const length = bitLength(mask);
  if (op !== "and" && inner.op === "shl") {
    const up = Number(first.constant);
    return up <= start && start < type.bits
      ? { value, start: start - up, length: type.bits - start, signed: op === "ashr" }
      : undefined;
  }
  const isField = op === "and" ? inner.op === "lshr" || inner.op === "ashr" : inner.op === "and";
  return isField && length > 0 && mask === lowMask(length) && start + length <= type.bits
    ? { value, start, length, signed: op === "ashr" && start + length === type.bits }
    : undefined;
}

export const combines: RuleTable<Nvptx> = {
  "mul shl": multiplyWide,
  "sext zext": widenProduct,
  mul: distributeProduct,
  add: addSelectedProduct,
  "srem urem": remainderFromQuotient,
  maxnum: fuseRelu,
};
