// Ways to do an operation that a target has no instruction for. The target's rules choose among them.
import { lowMask, signBit } from "../../../analysis/values/integers.ts";
import { quietNan } from "../../../ir/float.ts";
import { Flag } from "../../../ir/opcodes.ts";
import { nextPowerOfTwo } from "../../../ir/sizes.ts";
import type { Graph } from "../graph.ts";
import type { Access, Node } from "../node.ts";
import type { Legality, Rule, RuleTable } from "../rules.ts";
import { f32, firstShare, intType, type ValueType } from "../value-type.ts";
import { promotedType } from "./parts.ts";
import { unsupportedNode } from "./round.ts";
import { onLane } from "./vectors.ts";

/** A funnel shift of a power-of-two width, as two shifts that are each by less than the width. */
export function expandFunnel(graph: Graph, op: string, high: Node, low: Node, amount: Node): Node {
  const { bits } = high.type;
  const [kept, moved, along, against] =
    op === "fshl" ? [high, low, "shl", "lshr"] : [low, high, "lshr", "shl"];
  const masked = (count: Node): Node => graph.binary("and", count, bits - 1);
  const first = graph.binary(along, kept, masked(amount));
  const isSimple = high === low || (amount.op === "constant" && !masked(amount).is(0n));
  const second = isSimple
    ? graph.binary(against, moved, masked(graph.negate(amount)))
    : graph.binary(against, graph.binary(against, moved, 1), masked(graph.not(amount)));
  return op === "fshl" || high === low
    ? graph.binary("or", first, second)
    : graph.binary("or", second, first);
}

/** The high half of a product. A type with no instruction for that is multiplied in one that holds all of it. */
export function highProduct(graph: Graph, left: Node, right: Node, signed: boolean, target: Legality): Node {
  const { type } = left;
  const [op, extension] = signed ? ["mulhs", "sext"] : ["mulhu", "zext"];
  if (target.hasOperation(op, type)) return graph.binary(op, left, right);
  const wide = type.withElement(intType(2 * type.element.bits));
  const product = graph.binary("mul", graph.cast(extension, left, wide), graph.cast(extension, right, wide));
  return graph.cast("trunc", graph.binary("lshr", product, type.element.bits), type);
}

/** Reverses the bytes, then swaps nibbles, pairs and bits. */
export function expandBitReverse(graph: Graph, value: Node): Node {
  const swap = (bits: Node, size: number): Node => {
    const mask = lowMask(value.type.bits) / ((1n << BigInt(size)) + 1n);
    return graph.binary(
      "or",
      graph.binary("and", graph.binary("lshr", bits, size), mask),
      graph.binary("shl", graph.binary("and", bits, mask), size),
    );
  };
  return [4, 2, 1].reduce(swap, graph.unary("bswap", value));
}

/** A value of this type, made lane by lane from the lanes of the operands. */
export function onLanes(
  graph: Graph,
  type: ValueType,
  operands: readonly Node[],
  make: (lanes: Node[]) => Node,
): Node {
  const laneAt = (_: unknown, index: number): Node =>
    make(operands.map((operand) => (operand.type.isVector ? graph.lane(operand, index) : operand)));
  return graph.build(type, Array.from({ length: type.lanes || 1 }, laneAt));
}

/** Does an operation on a pack lane by lane, if the target cannot do it at once. Types may be illegal again after. */
export const unrollIfNeeded: Rule = (node, { graph, target }) =>
  node.type.isVector &&
  !target.hasOperation(node.op, node.type) &&
  onLanes(graph, node.type, node.operands, (lanes) => onLane(graph, node, lanes));

/** The operation in a wider floating-point type. */
export function inWiderFloat(graph: Graph, node: Node, wide: ValueType = f32): Node {
  const operands = node.operands.map((operand) =>
    operand.type.float ? graph.cast("fpext", operand, wide) : operand,
  );
  return node.type.float
    ? graph.cast("fptrunc", graph.copy(node, operands, wide), node.type)
    : graph.copy(node, operands);
}

/** `fneg`, `fabs` or `copysign`, done on the bits. */
export function onSignBit(graph: Graph, { op, type, operands }: Node): Node {
  const integer = intType(type.bits);
  const [value, sign] = operands.map((operand) => graph.bitcast(operand, integer));
  const signs = (lowMask(type.bits) / lowMask(type.element.bits)) * signBit(type.element.bits);
  const changed = op === "fneg" ? graph.binary("xor", value, signs) : graph.binary("and", value, ~signs);
  return graph.bitcast(
    op === "copysign" ? graph.binary("or", changed, graph.binary("and", sign, signs)) : changed,
    type,
  );
}

/** `minimum` or `maximum`: a NaN wins, and -0 is less than 0. */
export function expandNanExtreme(graph: Graph, node: Node, hasNumberExtreme: boolean): Node {
  const {
    op,
    type,
    flags,
    operands: [left, right],
  } = node;
  const isMax = op === "maximum";
  let result = hasNumberExtreme
    ? graph.binary(isMax ? "maxnum" : "minnum", left, right, flags)
    : graph.select(graph.compare(isMax ? "ogt" : "olt", left, right), left, right);
  if (!node.hasFlag(Flag.nnan))
    result = graph.select(
      graph.compare("uno", left, right),
      graph.constant(type, quietNan(type.float!)),
      result,
    );
  if (
    node.hasFlag(Flag.nsz) ||
    node.operands.some(({ constant }) => constant && constant !== signBit(type.bits))
  )
    return result;
  const preferZero = (otherwise: Node, operand: Node): Node =>
    graph.select(
      graph.compare("eq", graph.bitcast(operand, intType(type.bits)), isMax ? 0n : signBit(type.bits)),
      operand,
      otherwise,
    );
  return graph.select(graph.compare("oeq", result, 0), node.operands.reduce(preferZero, result), result);
}

/** The types of the two parts of an access that one instruction cannot do, or nothing if one can. */
function shares(node: Node): ValueType[] {
  const { type, align, ordering } = node.access;
  if (type.bytes === nextPowerOfTwo(type.bytes) && align >= type.bytes) return [];
  if (ordering) throw unsupportedNode(node);
  const low = 8 * firstShare(type.bytes);
  return [intType(low), intType(type.bits - low)];
}

const splitLoad: Rule = (node, { graph, target }) => {
  if (node.details.results) return undefined;
  const {
    type,
    access,
    details: { effect },
    operands: [pointer],
  } = node;
  const integer = promotedType(intType(Math.max(type.bits, 8)), target);
  const load = (part: ValueType, offset: number, extension: Access["extension"]): Node =>
    graph.load(integer, ...graph.part(pointer, { ...access, extension }, part, offset), effect);
  if (access.type.bits % 8 !== 0)
    return graph.cast("trunc", load(intType(8 * access.type.bytes), 0, "zext"), type);
  const [low, high] = shares(node);
  return (
    low &&
    graph.bitcast(
      graph.binary(
        "or",
        graph.binary("shl", load(high, low.bytes, access.extension), low.bits),
        load(low, 0, "zext"),
      ),
      type,
    )
  );
};

const splitStore: Rule = (node, { graph, target }) => {
  const {
    access,
    details: { effect },
    operands: [pointer, value, more],
  } = node;
  if (more) return undefined;
  const store = (bits: Node, part: ValueType, offset: number): Node =>
    graph.store(bits, ...graph.part(pointer, access, part, offset), effect);
  if (access.type.bits % 8 !== 0) {
    const padded = graph.cast("zext", value, promotedType(intType(Math.max(value.type.bits, 8)), target));
    return store(graph.extendInPlace(padded, access.type.bits, "zext"), intType(8 * access.type.bytes), 0);
  }
  const [low, high] = shares(node);
  if (!low) return undefined;
  const bits = graph.bitcast(value, intType(value.type.bits));
  store(bits, low, 0);
  return store(graph.binary("lshr", bits, low.bits), high, low.bytes);
};

/** For a target whose accesses must be aligned, and whose sizes in bytes are powers of two. */
export const alignedAccessRules: RuleTable = { load: splitLoad, store: splitStore };
