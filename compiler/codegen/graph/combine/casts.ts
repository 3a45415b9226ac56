// Rules for changes of width, and for the lanes of vectors.
import { lowMask } from "../../../analysis/values/integers.ts";
import { Flag } from "../../../ir/opcodes.ts";
import { isConstantNode } from "../fold.ts";
import { areZero, isNonNegative, signBits } from "../known-bits.ts";
import type { Node } from "../node.ts";
import { isLegalType, mayCreate, type Rule, type RuleContext, type RuleTable } from "../rules.ts";
import { i1, intType, type ValueType } from "../value-type.ts";

const zeroExtendTruncated: Rule = ({ type, operands: [narrow] }, { graph }) => {
  if (narrow.op !== "trunc" || !type.isInteger) return undefined;
  const [source] = narrow.operands;
  if (areZero(source, lowMask(type.bits) & ~lowMask(narrow.type.bits))) return graph.resize(source, type);
  if (source.type.bits < type.bits)
    return graph.cast("zext", graph.extendInPlace(source, narrow.type.bits, "zext"), type);
  return graph.extendInPlace(graph.resize(source, type), narrow.type.bits, "zext");
};

/** The mask of a truncated value can be applied at the wider width. */
const extendMasked: Rule = ({ type, operands: [masked] }, { graph, target }) => {
  const [truncated, mask] = masked.operands;
  if (masked.op !== "and" || truncated.op !== "trunc" || mask.op !== "constant") return undefined;
  const [source] = truncated.operands;
  return (
    !target.isTruncationFree(source.type, truncated.type) &&
    graph.binary("and", graph.resize(source, type, "anyext"), mask.constant!)
  );
};

const simplifySignExtension: Rule = ({ type, operands: [narrow] }, { graph }) => {
  if (!type.isInteger) return undefined;
  if (narrow.op === "trunc") {
    const [source] = narrow.operands;
    if (signBits(source) > source.type.bits - narrow.type.bits) return graph.resize(source, type, "sext");
    return graph.extendInPlace(graph.resize(source, type, "anyext"), narrow.type.bits, "sext");
  }
  return isNonNegative(narrow) && graph.cast("zext", narrow, type);
};

const simplifyInPlace: Rule = ({ type, index: bits, operands: [value] }, { graph }) => {
  const [inner] = value.operands;
  if (value.op === "sextInPlace" && bits < value.index) return graph.extendInPlace(inner, bits, "sext");
  if ((value.op === "anyext" || value.op === "zext") && inner.type.bits === bits)
    return graph.cast("sext", inner, type);
  if (value.op === "lshr" && value.operands[1].is(BigInt(type.bits - bits)))
    return graph.binary("ashr", inner, value.operands[1]);
  return areZero(value, 1n << BigInt(bits - 1)) && graph.extendInPlace(value, bits, "zext");
};

/** Works at the narrow width from the start. */
const narrowOperation: Rule = ({ type, operands: [wide] }, context) => {
  const { graph, target, phase } = context;
  if (!type.isInteger || !wide.hasOneUse || !mayCreate(wide.op, type, context)) return undefined;
  const [left, right, third] = wide.operands;
  const narrow = (value: Node): Node => graph.cast("trunc", value, type);
  if (wide.op === "select")
    return target.isTruncationFree(wide.type, type) && graph.select(left, narrow(right), narrow(third));
  if (wide.op === "shl")
    return (
      right.constant !== undefined &&
      right.constant < type.bits &&
      type !== i1 &&
      graph.binary("shl", narrow(left), right)
    );
  const hasConstant = left?.op === "constant" || right?.op === "constant";
  return (
    phase !== "lowered" &&
    /^(add|sub|mul|and|or|xor)$/.test(wide.op) &&
    hasConstant &&
    graph.binary(wide.op, narrow(left), narrow(right))
  );
};

const bitcastConstant: Rule = ({ type, operands: [value] }, { graph, phase }) => {
  if (!isConstantNode(value) || (phase !== "built" && type.isVector)) return undefined;
  const laneBits = BigInt(value.type.element.bits);
  const bits = graph.lanes(value).reduceRight((all, lane) => (all << laneBits) | (lane.constant ?? 0n), 0n);
  const laneAt = (_: unknown, index: number): Node =>
    graph.constant(type.element, bits >> BigInt(index * type.element.bits));
  return graph.build(type, Array.from({ length: type.lanes || 1 }, laneAt));
};

/** The low lane of an integer's bits is a truncation. */
const lowLaneOfInteger: Rule = ({ type, index, operands: [vector] }, context) => {
  const [source] = vector.operands;
  if (index !== 0 || vector.op !== "bitcast" || !vector.hasOneUse || !source.type.isInteger || type.float)
    return undefined;
  return mayCreate("trunc", intType(type.bits), context) && context.graph.cast("trunc", source, type);
};

/** The value before a truncation that the flag says has lost nothing, or a constant extended to match. */
function untruncated(
  { graph, target }: RuleContext,
  value: Node,
  type: ValueType,
  flag: number,
): Node | undefined {
  if (!isLegalType(type, target) || !type.isInteger || value.type === i1) return undefined;
  if (value.op === "constant") return graph.cast(flag === Flag.nsw ? "sext" : "zext", value, type);
  return value.op === "trunc" && value.hasFlag(flag) && value.operands[0].type === type
    ? value.operands[0]
    : undefined;
}

const skipTruncation: Rule = (node, context) => {
  const { op, text, operands } = node;
  if (operands[0].op !== "trunc" || context.phase !== "built") return undefined;
  const flags =
    op === "sitofp" || text.startsWith("s")
      ? [Flag.nsw]
      : op === "uitofp" || text.startsWith("u")
        ? [Flag.nuw]
        : [Flag.nuw, Flag.nsw];
  const wide = flags
    .map((flag) =>
      operands.map((operand) => untruncated(context, operand, operands[0].operands[0].type, flag)),
    )
    .find((all) => all.every(Boolean));
  return wide && context.graph.copy(node, wide as Node[]);
};

export const castRules: RuleTable = {
  "icmp sitofp uitofp": skipTruncation,
  zext: zeroExtendTruncated,
  anyext: ({ type, operands: [narrow] }, { graph }) =>
    narrow.op === "trunc" && graph.resize(narrow.operands[0], type, "anyext"),
  "zext anyext": extendMasked,
  sext: simplifySignExtension,
  sextInPlace: simplifyInPlace,
  trunc: narrowOperation,
  bitcast: bitcastConstant,
  lane: lowLaneOfInteger,
};
