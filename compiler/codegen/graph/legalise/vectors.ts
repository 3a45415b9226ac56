// Splits vectors into packs that registers hold, or into their lanes.
import { nextPowerOfTwo } from "../../../ir/sizes.ts";
import { isShift, type Graph } from "../graph.ts";
import { isSimpleAccess, type Access, type Node } from "../node.ts";
import { firstShare, intType, noValue, type ValueType } from "../value-type.ts";
import { packLanes, promotedType, vectorPart } from "./parts.ts";
import { unsupportedNode, type Round } from "./round.ts";

function lanesOf(node: Node, { graph, partsOf }: Round): Node[] {
  return partsOf(node)
    .flatMap((part) => graph.lanes(part))
    .slice(0, node.type.lanes || 1);
}

function fromLanes(lanes: readonly Node[], type: ValueType, { graph, target }: Round): Node[] {
  return packLanes(graph, lanes, vectorPart(type, target).part);
}

/** A vector operation's counterpart for one lane. */
export function onLane(graph: Graph, node: Node, operands: Node[]): Node {
  return isShift(node.op)
    ? graph.binary(node.op, operands[0], operands[1], node.flags)
    : graph.copy(node, operands, node.type.element);
}

/** A scalar operand, such as the condition of a select, serves every part. */
function splitOperation(node: Node, round: Round): Node[] {
  const { graph, target, partsOf } = round;
  const { type, operands } = node;
  const { part, count } = vectorPart(type, target);
  if (part.isVector && operands.every((operand) => operand.type === type || !operand.type.isVector))
    return Array.from({ length: count }, (_, index) =>
      graph.copy(
        node,
        operands.map((operand) => partsOf(operand)[operand.type.isVector ? index : 0]),
        part,
      ),
    );
  const inputs = operands.map((operand) => lanesOf(operand, round));
  const laneAt = (_: unknown, index: number): Node =>
    onLane(
      graph,
      node,
      inputs.map((lanes) => lanes[index] ?? lanes[0]),
    );
  return fromLanes(Array.from({ length: type.lanes }, laneAt), type, round);
}

/** The bits of a run of values, cut again into values of another type. */
function regroup(graph: Graph, sources: readonly Node[], type: ValueType, count: number): Node[] {
  const size = sources[0].type.bits;
  const integer = intType(type.bits);
  return Array.from({ length: count }, (_, index) => {
    const start = index * type.bits;
    let bits = graph.constant(integer, 0);
    for (let at = Math.floor(start / size); at < sources.length && at * size < start + type.bits; at++) {
      const isLast = (at + 1) * size >= start + type.bits;
      const source = graph.binary(
        "lshr",
        graph.bitcast(sources[at], intType(size)),
        Math.max(0, start - at * size),
      );
      bits = graph.binary(
        "or",
        bits,
        graph.binary(
          "shl",
          graph.resize(source, integer, isLast ? "anyext" : "zext"),
          Math.max(0, at * size - start),
        ),
      );
    }
    return graph.bitcast(bits, type);
  });
}

function splitBitcast(sources: readonly Node[], type: ValueType, { graph, target }: Round): Node[] {
  const { part, count } = type.isVector ? vectorPart(type, target) : { part: type, count: 1 };
  const pieces = sources.flatMap((source) => (source.type.bits > part.bits ? graph.lanes(source) : [source]));
  return regroup(graph, pieces, part, count);
}

interface Chunk {
  readonly firstLane: number;
  readonly type: ValueType;
  readonly part: ValueType;
  readonly count: number;
}

/** Cuts a vector in memory into the runs of lanes that one instruction each can move. */
function chunksOf(access: Access, round: Round, firstLane = 0, lanes = access.type.lanes): Chunk[] {
  const { element } = access.type;
  if (lanes === 1) return [{ firstLane, type: element, part: element, count: 1 }];
  const type = element.times(lanes);
  const { part, count } = vectorPart(type, round.target);
  const isAligned = access.align >= type.bytes && (firstLane * element.bytes) % type.bytes === 0;
  const isWhole =
    lanes === nextPowerOfTwo(lanes) &&
    (count === 1 || (isAligned && round.target.canAccess(part, count, access)));
  if (isWhole) return [{ firstLane, type, part, count }];
  const share = firstShare(lanes);
  return [
    ...chunksOf(access, round, firstLane, share),
    ...chunksOf(access, round, firstLane + share, lanes - share),
  ];
}

/** Lanes that are not whole bytes are packed in memory as the bits of one integer. */
const isBitPacked = ({ element }: ValueType): boolean => element.bits % 8 !== 0;

function splitLoad({ type, access, details: { effect }, operands }: Node, round: Round): Node[] {
  const { graph, target, partsOf } = round;
  const [pointer] = partsOf(operands[0]);
  const loadAs = (whole: ValueType): Node => graph.load(whole, pointer, { ...access, type: whole }, effect);
  if (isBitPacked(type)) return splitBitcast([loadAs(intType(type.bits))], type, round);
  const only = vectorPart(type, target);
  // An aligned word cannot cross into memory that is not there.
  if (only.count === 1 && access.align >= only.part.bytes && isSimpleAccess(access))
    return [loadAs(only.part)];

  const lanes = chunksOf(access, round).flatMap(({ firstLane, type: chunk, part, count }) => {
    const [address, piece] = graph.part(pointer, access, chunk, firstLane * type.element.bytes);
    if (count === 1) return graph.lanes(graph.load(chunk, address, piece, effect));
    const register = part.isInteger ? promotedType(part, target) : part;
    const details = {
      access: { ...piece, extension: register === part ? undefined : ("zext" as const) },
      effect,
    };
    return graph
      .withResults("load", Array<ValueType>(count).fill(register), [address], details)
      .flatMap((result) => graph.lanes(graph.cast("trunc", result, part)));
  });
  return fromLanes(lanes, type, round);
}

function splitStore({ access, details: { effect }, operands }: Node, round: Round): Node[] {
  const { graph, target, partsOf } = round;
  const [pointer] = partsOf(operands[0]);
  if (isBitPacked(access.type)) {
    const [bits] = splitBitcast(partsOf(operands[1]), intType(access.type.bits), round);
    return [graph.store(bits, pointer, { ...access, type: bits.type }, effect)];
  }
  const lanes = lanesOf(operands[1], round);
  return chunksOf(access, round).map(({ firstLane, type, part, count }) => {
    const [address, piece] = graph.part(pointer, access, type, firstLane * access.type.element.bytes);
    const values = packLanes(graph, lanes.slice(firstLane, firstLane + (type.lanes || 1)), part);
    const registers =
      count > 1 && part.isInteger
        ? values.map((value) => graph.cast("anyext", value, promotedType(part, target)))
        : values;
    return graph.node("store", noValue, [address, ...registers], { access: piece, effect });
  });
}

export function splitVector(node: Node, round: Round): Node[] {
  const { graph, partsOf } = round;
  const { op, type, operands } = node;
  if ((op === "load" || op === "store") && node.access.ordering) throw unsupportedNode(node);
  switch (op) {
    case "build":
      return fromLanes(
        operands.map((lane) => partsOf(lane)[0]),
        type,
        round,
      );
    case "lane": {
      const parts = partsOf(operands[0]);
      const size = parts[0].type.lanes;
      return [size ? graph.lane(parts[Math.floor(node.index / size)], node.index % size) : parts[node.index]];
    }
    case "bitcast":
      return splitBitcast(partsOf(operands[0]), type, round);
    case "load":
      return splitLoad(node, round);
    case "store":
      return splitStore(node, round);
    default:
      if (!type.isVector || op === "machine") throw unsupportedNode(node);
      return splitOperation(node, round);
  }
}
