// Rules for shifts, rotations and funnel shifts.
import { isPowerOfTwo, lowMask } from "../../../analysis/values/integers.ts";
import { Flag } from "../../../ir/opcodes.ts";
import { areZero, isNonNegative, signBits } from "../known-bits.ts";
import type { Node } from "../node.ts";
import { eitherWay, mayCreate, type Rule, type RuleContext, type RuleTable } from "../rules.ts";
import { isNegation } from "./arithmetic.ts";
import { simplifyDemanded } from "./demanded-bits.ts";

/** The amount of a shift, if it is constant and less than the width. */
export function amountOf({ type, operands }: Node): number | undefined {
  const amount = operands[1]?.constant;
  return amount !== undefined && amount < type.bits ? Number(amount) : undefined;
}

const shiftOut: Rule = ({ op, type, operands: [value, amount] }, { graph }) =>
  amount.constant !== undefined &&
  amount.constant >= type.bits &&
  (op === "ashr" ? graph.binary(op, value, type.bits - 1) : graph.constant(type, 0));

const shiftTwice: Rule = (node, { graph }) => {
  const [inner] = node.operands;
  const [first, second] = [amountOf(inner), amountOf(node)];
  return (
    inner.op === node.op &&
    first !== undefined &&
    second !== undefined &&
    graph.binary(node.op, inner.operands[0], first + second)
  );
};

/** A shift and its opposite are one shift and a mask. */
const shiftBack: Rule = (node, { graph }) => {
  const {
    op,
    type,
    operands: [inner],
  } = node;
  const [first, second] = [amountOf(inner), amountOf(node)];
  if (first === undefined || second === undefined) return undefined;
  const [value] = inner.operands;
  const net = (): Node =>
    second >= first ? graph.binary(op, value, second - first) : graph.binary(inner.op, value, first - second);
  if (op === "shl" && (inner.op === "lshr" || inner.op === "ashr") && inner.hasFlag(Flag.exact)) return net();
  if (inner.op !== (op === "shl" ? "lshr" : "shl") || !(inner.hasOneUse || first === second))
    return undefined;
  return graph.binary(
    "and",
    net(),
    graph.binary(op, graph.binary(inner.op, graph.constant(type, -1), first), second),
  );
};

/** `(x + c) << n` is `(x << n) + (c << n)`, whose constant an address can hold. */
const distributeShift: Rule = (node, { graph }) => {
  const {
    type,
    operands: [inner, amount],
  } = node;
  if (amountOf(node) === undefined || !inner.hasOneUse) return undefined;
  const sum =
    inner.op === "sext" && inner.operands[0].hasFlag(Flag.nsw) && inner.operands[0].hasOneUse
      ? inner.operands[0]
      : inner;
  const [value, constant] = sum.operands;
  if (constant?.op !== "constant") return undefined;
  const scaled = (part: Node): Node => graph.binary("shl", graph.cast("sext", part, type), amount);
  if (sum === inner && sum.op === "mul") return graph.binary("mul", value, scaled(constant));
  if (sum.op !== "add" && (sum !== inner || sum.op !== "or")) return undefined;
  const { order } = graph;
  graph.order = inner.order;
  const shifted = scaled(value);
  graph.order = order;
  return graph.binary(sum.op, shifted, scaled(constant), sum.flags & Flag.disjoint);
};

/** `(x op (zext y << n)) >> n` is `(x >> n) op zext y`, when no bit of `y` is lost. */
const shiftThroughLogic: Rule = (node, { graph }) => {
  const [logic, amount] = node.operands;
  const count = amountOf(node);
  if (count === undefined || !/^(and|or|xor)$/.test(logic.op) || !logic.hasOneUse) return undefined;
  return eitherWay(logic, (shifted, other) => {
    const [widened] = shifted.operands;
    if (shifted.op !== "shl" || shifted.operands[1] !== amount || !shifted.hasOneUse || widened.op !== "zext")
      return undefined;
    return (
      count <= node.type.bits - widened.operands[0].type.bits &&
      graph.binary(logic.op, graph.binary("lshr", other, amount), widened)
    );
  });
};

const simplifyArithmeticShift: Rule = (node, context) => {
  const { graph } = context;
  const {
    type,
    operands: [value, amount],
  } = node;
  if (!type.isInteger) return undefined;
  const count = amountOf(node);
  if (count !== undefined && value.op === "shl" && value.operands[1] === amount) {
    const isInstruction = [8, 16, 32].includes(type.bits - count);
    if (isInstruction || context.phase === "built")
      return graph.extendInPlace(value.operands[0], type.bits - count, "sext");
  }
  if (signBits(value) === type.bits) return value;
  return isNonNegative(value) && graph.binary("lshr", value, amount, node.flags);
};

/** Amounts that pass through fewer bits than this may wrap, and then no longer add up to the width. */
const amountBits = 8;

function withoutResize(node: Node): Node {
  const [source] = node.operands;
  const isResize = /^(trunc|zext|anyext)$/.test(node.op);
  return isResize && Math.min(node.type.bits, source.type.bits) >= amountBits ? withoutResize(source) : node;
}

/** Whether the two amounts are sure to add up to the width. For a rotation it is enough that they do so modulo it. */
function areComplementary(one: Node, other: Node, bits: number, modular: boolean): boolean {
  if (one.op === "constant" && other.op === "constant")
    return one.constant! + other.constant! === BigInt(bits);
  const unmasked = (amount: Node): Node | undefined =>
    amount.op === "and" && amount.operands[1].is(BigInt(bits - 1))
      ? withoutResize(amount.operands[0])
      : undefined;
  const [forward, backward] = [withoutResize(one), withoutResize(other)];
  const negated = modular ? unmasked(backward) : undefined;
  const difference = negated ?? backward;
  if (
    difference.op !== "sub" ||
    !(difference.operands[0].is(BigInt(bits)) || (negated && isNegation(difference)))
  )
    return false;
  const subtracted = withoutResize(difference.operands[1]);
  return subtracted === forward || (negated !== undefined && subtracted === unmasked(forward));
}

/** What the node would be as a shift that the given one completes, if the optimiser has merged that shift away. */
function recoverShift(node: Node, opposite: Node, context: RuleContext): Node | undefined {
  const [source] = opposite.operands;
  const count = amountOf(opposite);
  const [outer, inner] = [node.operands[1]?.constant, source.operands[1]?.constant];
  if (
    count === undefined ||
    outer === undefined ||
    inner === undefined ||
    node.op !== source.op ||
    node.operands[0] !== source.operands[0]
  )
    return undefined;
  const needed = BigInt(node.type.bits - count);
  const [op, scaled] = opposite.op === "lshr" ? ["shl", "mul"] : ["lshr", "udiv"];
  const fits = node.op === op ? outer === inner + needed : node.op === scaled && outer === inner << needed;
  return fits ? context.graph.binary(op, source, needed) : undefined;
}

/** `x`, if `second` is `(x >> 1) >> (n ^ 31)` where `first` shifts by `n`, or its mirror. That form is defined for n = 0. */
function shiftedInTwoSteps(second: Node, first: Node): Node | false {
  const {
    op,
    type,
    operands: [step, amount],
  } = second;
  const rest = withoutResize(amount);
  return (
    isPowerOfTwo(BigInt(type.bits)) &&
    step.op === op &&
    step.operands[1].is(1n) &&
    rest.op === "xor" &&
    rest.operands[1].is(BigInt(type.bits - 1)) &&
    withoutResize(rest.operands[0]) === withoutResize(first.operands[1]) &&
    step.operands[0]
  );
}

/** Two opposite shifts that together move a whole word. */
const matchFunnel: Rule = (node, context) => {
  const { type } = node;
  if (!type.isInteger) return undefined;
  const { graph, phase, target } = context;
  const hasFunnel = target.hasOperation("fshl", type);
  const combine = (left: Node, right: Node): Node | false => {
    if (left.op !== "shl" || right.op !== "lshr") return false;
    const [[high, up], [low, down]] = [left.operands, right.operands];
    const isFixedRotation = high === low && up.op === "constant" && isPowerOfTwo(BigInt(type.bits));
    if (!hasFunnel && !(phase === "built" && isFixedRotation)) return false;
    // The target may well do a wide one by a variable amount as these very shifts.
    if (phase !== "built" && type.bits > 32 && up.op !== "constant") return false;
    const [upper, lower] =
      phase === "built" ? [shiftedInTwoSteps(left, right), shiftedInTwoSteps(right, left)] : [];
    if (lower) return graph.node("fshl", type, [high, lower, up]);
    if (upper) return graph.node("fshr", type, [upper, low, down]);
    const modular = high === low && node.op === "or" && isPowerOfTwo(BigInt(type.bits));
    const [op, amount] = areComplementary(up, down, type.bits, modular)
      ? ["fshl", up]
      : areComplementary(down, up, type.bits, modular)
        ? ["fshr", down]
        : [];
    // With an amount of 0, the other shift would be by the width, which the IR leaves undefined.
    return op !== undefined && graph.node(op, type, [high, low, amount!]);
  };
  const isShift = (part: Node): boolean => part.op === "shl" || part.op === "lshr";
  return eitherWay(node, (one, other) => {
    const recovered = hasFunnel && isShift(other) ? recoverShift(one, other, context) : undefined;
    return recovered ? combine(recovered, other) || combine(other, recovered) : combine(one, other);
  });
};

const simplifyFunnel: Rule = (node, context) => {
  const { graph } = context;
  const {
    op,
    type,
    operands: [high, low, amount],
  } = node;
  if (!type.isInteger) return undefined;
  const modulus = BigInt(type.bits - 1);
  if (areZero(amount, modulus)) return op === "fshl" ? high : low;
  const simpler =
    amount.op === "constant"
      ? graph.binary("and", amount, modulus)
      : simplifyDemanded(amount, modulus, context);
  return simpler && simpler !== amount && graph.copy(node, [high, low, simpler]);
};

/** Two shifts with a truncation between them are one, and a mask. */
const narrowShift: Rule = (node, context) => {
  const {
    type,
    operands: [value, amount],
  } = node;
  const count = amountOf(node);
  if (count === undefined || !value.hasOneUse) return undefined;
  const [source] = value.operands;
  if (value.op !== "trunc" || source.op !== "lshr" || amountOf(source) === undefined) return undefined;
  const total = amountOf(source)! + count;
  if (!source.hasOneUse || total >= source.type.bits || !mayCreate("lshr", source.type, context))
    return undefined;
  const { graph } = context;
  const wide = graph.binary(
    "and",
    graph.binary("lshr", source.operands[0], total),
    lowMask(type.bits) >> amount.constant!,
  );
  return graph.cast("trunc", wide, type);
};

export const shiftRules: RuleTable = {
  "shl lshr ashr": [shiftOut, shiftTwice],
  shl: [shiftBack, distributeShift],
  lshr: [shiftBack, shiftThroughLogic, narrowShift],
  ashr: simplifyArithmeticShift,
  "or add": matchFunnel,
  "fshl fshr": simplifyFunnel,
};
