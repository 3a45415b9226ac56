// Moves values to and from parameters, with neighbouring pieces in one vector access where that is aligned.
import { halves, packLanes, pair, vectorPart } from "../../../codegen/graph/legalise/parts.ts";
import type { Access, Effect, Node } from "../../../codegen/graph/node.ts";
import type { BlockBuilder } from "../../../codegen/graph/translate/block-builder.ts";
import { i8, i64, intType, noValue, type ValueType } from "../../../codegen/graph/value-type.ts";
import { splitValue } from "../../../codegen/value-pieces.ts";
import { alignmentAt, nextPowerOfTwo } from "../../../ir/sizes.ts";
import { Space } from "../subtarget.ts";
import type { Parameter } from "./parameters.ts";

/** A scalar or a pack, as memory holds it. */
interface Slot {
  readonly type: ValueType;
  readonly offset: number;
}

/** Neighbouring slots of one type. */
export interface Run extends Slot {
  readonly slot: ValueType;
  readonly count: number;
}

function storedScalar(type: ValueType): ValueType {
  return type.isInteger ? intType(Math.max(8, nextPowerOfTwo(type.bits))) : type;
}

/** The type of a piece's slots, and their number. */
function slotsOfPiece(type: ValueType, builder: BlockBuilder): { part: ValueType; count: number } {
  const { part, count } = type.isVector ? vectorPart(type, builder.state.target) : { part: type, count: 1 };
  if (part.isVector && (count === 1 || type.lanes === nextPowerOfTwo(type.lanes))) return { part, count };
  const scalar = storedScalar(type.element);
  return { part: scalar.bits > 64 ? i64 : scalar, count: (type.lanes || 1) * Math.ceil(scalar.bits / 64) };
}

export function runsOf({ type, align }: Parameter, builder: BlockBuilder): Run[] {
  const slots = splitValue(type, builder.layout).flatMap((piece): Slot[] => {
    const { part, count } = slotsOfPiece(builder.typeOf(piece.type), builder);
    return Array.from({ length: count }, (_, index) => ({
      type: part,
      offset: piece.offset + index * part.bytes,
    }));
  });
  const runs: Run[] = [];
  for (let at = 0; at < slots.length; at += runs.at(-1)!.count) {
    const { type: slot, offset } = slots[at];
    const fits = (count: number): boolean =>
      count * slot.bytes <= Math.min(16, alignmentAt(align, offset)) &&
      Array.from({ length: count }, (_, index) => slots[at + index]).every(
        (next, index) => next?.type === slot && next.offset === offset + index * slot.bytes,
      );
    const count = [4, 2].find(fits) ?? 1;
    runs.push({
      type: count === 1 ? slot : slot.element.times(count * (slot.lanes || 1)),
      offset,
      slot,
      count,
    });
  }
  return runs;
}

export function parameterAccess({ align, size, isArray }: Parameter, invariant = false): Access {
  return { space: Space.param, type: noValue, align: isArray ? align : size, offset: 0, invariant };
}

/** Whether it is an integer that is widened to fill a scalar parameter. */
const isWidened = ({ isArray, type }: Parameter): boolean => !isArray && type.kind === "integer";

/** The pieces of a parameter. One that nothing writes has no effect, and `order` places its loads. */
export function loadParameter(
  builder: BlockBuilder,
  parameter: Parameter,
  address: Node,
  effect: Effect | undefined,
  order = builder.graph.order,
): Node[] {
  const { graph, state } = builder;
  const access = parameterAccess(parameter, !effect);
  // A call's result is opaque, so that nothing is merged into a load that must stay within the call's braces.
  const load = (type: ValueType, offset: number): Node => {
    const loaded = graph.load(type, ...graph.part(address, access, type, offset), effect);
    loaded.order = order;
    return effect ? graph.unary("freeze", loaded) : loaded;
  };
  const types = state.pieceTypes(parameter.type);
  if (effect && isWidened(parameter))
    return [graph.cast("trunc", load(intType(8 * parameter.size), 0), types[0])];

  const runs = runsOf(parameter, builder);
  if (types.length === 1 && runs.length === 1 && runs[0].slot === types[0])
    return [load(types[0], runs[0].offset)];
  const lanes = runs.flatMap(({ type, offset }) => graph.lanes(load(type, offset)));
  let next = 0;
  const take = (type: ValueType): Node => {
    const stored = storedScalar(type);
    const whole =
      stored.bits > 64
        ? pair(graph, take(intType(stored.bits / 2)), take(intType(stored.bits / 2)))
        : lanes[next++];
    return graph.cast("trunc", whole, type);
  };
  return types.map((type) => {
    const { part, count } = slotsOfPiece(type, builder);
    const taken = Array.from({ length: part.isVector ? count * part.lanes : type.lanes || 1 }, () =>
      take(type.element),
    );
    return graph.build(type, taken.slice(0, type.lanes || 1));
  });
}

/** `nextEffect` orders each store. */
export function storeParameter(
  builder: BlockBuilder,
  parameter: Parameter,
  address: Node,
  pieces: readonly Node[],
  nextEffect = (): Effect => builder.alongside("write"),
): void {
  const { graph } = builder;
  const store = (value: Node, offset: number): Node =>
    graph.store(value, ...graph.part(address, parameterAccess(parameter), value.type, offset), nextEffect());
  if (isWidened(parameter)) {
    const { attributes, size } = parameter;
    const extension = attributes.has("signext") ? "sext" : attributes.has("zeroext") ? "zext" : "anyext";
    store(graph.cast(extension, pieces[0], intType(8 * size)), 0);
    return;
  }
  const split = (value: Node): Node[] =>
    value.type.bits > 64 ? halves(graph, value).flatMap(split) : [value];
  const lanes = pieces.flatMap((piece) => {
    const { part } = slotsOfPiece(piece.type, builder);
    const own = graph
      .lanes(piece)
      .flatMap((lane) => split(graph.cast("anyext", lane, storedScalar(lane.type))));
    return part.element === i8 && part.isVector
      ? packLanes(graph, own, part).flatMap((pack) => graph.lanes(pack))
      : own;
  });
  let next = 0;
  for (const { type, offset } of runsOf(parameter, builder))
    store(graph.build(type, lanes.slice(next, (next += type.lanes || 1))), offset);
}
