// The registers that hold a value whose type has none of its own.
import { nextPowerOfTwo } from "../../../ir/sizes.ts";
import type { Graph } from "../graph.ts";
import type { Node } from "../node.ts";
import type { Legality } from "../rules.ts";
import { intType, type ValueType } from "../value-type.ts";

/** The narrowest register that holds an integer, or past those the next power of two. */
export function promotedType({ bits }: ValueType, target: Legality): ValueType {
  return intType(target.integerWidths.find((width) => width >= bits) ?? nextPowerOfTwo(bits));
}

/** A vector is held in packs if it fills more than half of one, and otherwise lane by lane. */
export function vectorPart(type: ValueType, target: Legality): { part: ValueType; count: number } {
  const pack = target.packOf(type.element);
  if (!pack || type.lanes * 2 <= pack.lanes) return { part: type.element, count: type.lanes };
  return { part: pack, count: Math.ceil(type.lanes / pack.lanes) };
}

/** Groups lanes into parts of this type. The last may have lanes to spare. */
export function packLanes(graph: Graph, lanes: readonly Node[], part: ValueType): Node[] {
  const size = part.lanes || 1;
  const partAt = (_: unknown, index: number): Node =>
    graph.build(
      part,
      Array.from({ length: size }, (_, lane) => lanes[index * size + lane] ?? graph.undef(part.element)),
    );
  return Array.from({ length: Math.ceil(lanes.length / size) }, partAt);
}

export function registerTypes(type: ValueType, target: Legality): ValueType[] {
  if (type.isVector) {
    const { part, count } = vectorPart(type, target);
    return Array.from({ length: count }, () => (part.isVector ? [part] : registerTypes(part, target))).flat();
  }
  if (!type.isInteger) return [type];
  const widest = target.integerWidths.at(-1)!;
  const promoted = promotedType(type, target);
  return promoted.bits <= widest
    ? [promoted]
    : Array<ValueType>(promoted.bits / widest).fill(intType(widest));
}

export function halves(graph: Graph, value: Node): [low: Node, high: Node] {
  const half = (index: number): Node => graph.node("half", intType(value.type.bits / 2), [value], { index });
  return [half(0), half(1)];
}

export function pair(graph: Graph, low: Node, high: Node): Node {
  return graph.node("pair", intType(2 * low.type.bits), [low, high]);
}

/** The value in its `registerTypes`. */
export function toRegisters(graph: Graph, value: Node, target: Legality): Node[] {
  const { type } = value;
  if (type.isVector) {
    const { part } = vectorPart(type, target);
    if (part === type) return [value];
    return packLanes(graph, graph.lanes(value), part).flatMap((piece) => toRegisters(graph, piece, target));
  }
  if (!type.isInteger) return [value];
  const promoted = graph.cast("anyext", value, promotedType(type, target));
  if (target.integerWidths.includes(promoted.type.bits)) return [promoted];
  return halves(graph, promoted).flatMap((half) => toRegisters(graph, half, target));
}

/** The inverse of `toRegisters`. */
export function fromRegisters(graph: Graph, registers: readonly Node[], type: ValueType): Node {
  const [first] = registers;
  if (first.type === type) return first;
  if (type.isVector) {
    const each = registers.length / type.lanes;
    const laneAt = (_: unknown, index: number): Node =>
      fromRegisters(graph, registers.slice(index * each, (index + 1) * each), type.element);
    return graph.build(
      type,
      first.type.isVector
        ? registers.flatMap((pack) => graph.lanes(pack)).slice(0, type.lanes)
        : Array.from({ length: type.lanes }, laneAt),
    );
  }
  const join = (parts: readonly Node[]): Node =>
    parts.length === 1
      ? parts[0]
      : pair(graph, join(parts.slice(0, parts.length / 2)), join(parts.slice(parts.length / 2)));
  return graph.cast("trunc", join(registers), type);
}
