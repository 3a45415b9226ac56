// An integer with no register of its own is promoted to a wider type, whose upper bits mean nothing. If its width
// is a power of two past the widest register, it is expanded into halves instead.
import { isExtension } from "../fold.ts";
import type { Node } from "../node.ts";
import { intType, type ValueType } from "../value-type.ts";
import { expandInteger } from "./expand-integers.ts";
import { expandFunnel } from "./operations.ts";
import { halves, pair, promotedType } from "./parts.ts";
import { unsupportedNode, type Round } from "./round.ts";

const isExpanded = (type: ValueType, round: Round): boolean =>
  round.isIllegal(type) && promotedType(type, round.target) === type;

/** One node that holds all of an old value, in a type at least as wide, with the upper bits filled as asked. */
function widened(node: Node, extension: string, { graph, partsOf }: Round): Node {
  const [first, second] = partsOf(node);
  return second ? pair(graph, first, second) : graph.extendInPlace(first, node.type.bits, extension);
}

/** How each operand of an operation must be extended for the low bits of the result to be right. */
const extensions = new Map(
  Object.entries({
    anyext: "add sub mul and or xor shl select freeze undef sextInPlace",
    zext: "udiv urem lshr umin umax ctpop uitofp fptoui",
    sext: "sdiv srem ashr smin smax abs sitofp fptosi",
  }).flatMap(([extension, ops]) => ops.split(" ").map((op) => [op, extension] as const)),
);

function promoteOperation(node: Node, round: Round): Node {
  const { graph, target } = round;
  const { op, operands } = node;
  const type = round.isIllegal(node.type) ? promotedType(node.type, target) : node.type;
  const spare = type.bits - node.type.bits;
  const all = (extension: string): Node[] => operands.map((operand) => widened(operand, extension, round));
  switch (op) {
    case "constant":
      return graph.constant(type, node.type.bits % 8 === 0 ? node.signedConstant! : node.constant!);
    case "icmp":
      return graph.copy(node, all(node.text.startsWith("s") ? "sext" : "zext"));
    case "ctlz":
      return graph.binary("sub", graph.copy(node, all("zext"), type), spare);
    case "bswap":
    case "bitreverse":
      return graph.binary("lshr", graph.copy(node, all("anyext"), type), spare);
    case "fshl":
    case "fshr": {
      const [high, low, amount] = all("anyext");
      return expandFunnel(
        graph,
        op,
        graph.cast("trunc", high, node.type),
        graph.cast("trunc", low, node.type),
        amount,
      );
    }
    default: {
      const extension = extensions.get(op);
      if (!extension) throw unsupportedNode(node);
      // The wrap flags spoke of the old width.
      return graph.node(op, type, all(extension), { ...node.details, flags: 0 });
    }
  }
}

function legaliseCast({ op, type, operands: [value] }: Node, round: Round): Node[] {
  const { graph, target, partsOf } = round;
  const [low] = partsOf(value);
  if (op === "trunc" && low.type.bits >= type.bits) return [low];
  if (op !== "trunc" && low.type.bits > value.type.bits && !isExpanded(type, round))
    return [
      graph.extendInPlace(graph.resize(low, promotedType(type, target), "anyext"), value.type.bits, op),
    ];
  const source = widened(value, op === "trunc" ? "anyext" : op, round);
  if (!isExpanded(type, round) || 2 * source.type.bits > type.bits)
    return [graph.resize(source, promotedType(type, target), op)];
  const half = intType(type.bits / 2);
  const lowHalf = graph.cast(op, source, half);
  return [
    lowHalf,
    op === "zext"
      ? graph.constant(half, 0)
      : op === "sext"
        ? graph.binary("ashr", lowHalf, half.bits - 1)
        : graph.undef(half),
  ];
}

/** The result as two halves, or as one node of any type that has its low bits. */
function step(node: Node, round: Round): Node[] {
  const { graph, target, partsOf } = round;
  const { op, type, operands } = node;
  const first = (index: number): Node => partsOf(operands[index])[0];
  if (op === "trunc" || isExtension(op)) return legaliseCast(node, round);
  if (op === "pair") return operands.map((half) => widened(half, "anyext", round));
  if (op === "half") return [partsOf(operands[0])[node.index]];
  if (isExpanded(type, round) || operands.some((operand) => isExpanded(operand.type, round)))
    return expandInteger(node, round);
  // A pack's lanes are passed to and from it in registers.
  if (op === "build" || op === "store")
    return [
      graph.copy(
        node,
        operands.map((_, index) => first(index)),
      ),
    ];
  if (op === "lane") return [graph.copy(node, [first(0)], promotedType(type, target))];
  if (op === "load")
    return [graph.load(promotedType(type, target), first(0), node.access, node.details.effect)];
  return [promoteOperation(node, round)];
}

export function legaliseInteger(node: Node, round: Round): Node[] {
  const { graph, target } = round;
  const parts = step(node, round);
  if (parts.length !== 1 || !node.type.isInteger) return parts;
  const value = graph.resize(parts[0], promotedType(node.type, target), "anyext");
  return isExpanded(node.type, round) ? halves(graph, value) : [value];
}
