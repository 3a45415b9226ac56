// Vectors, aggregates and phis: values that are taken apart and put together.
import { isLiteralValue } from "../../../analysis/values/pattern.ts";
import { isNeverPoison } from "../../../analysis/values/poison.ts";
import type { Term } from "../../../analysis/values/term.ts";
import { elementAt, isUndefOrPoison, poison, splatValue, type Constant } from "../../../ir/constants.ts";
import { foldShuffle } from "../../../ir/fold/elements.ts";
import { buildAggregate } from "../../../ir/fold/lanes.ts";
import { elementCount, isScalable, scalarType } from "../../../ir/types.ts";
import { isConstant, type Value } from "../../../ir/value.ts";
import { simplifiedPhi } from "../../editing/simplify-phi.ts";
import { derive, rule, type Rule, type Scope } from "../rule.ts";
import { isAvailableAtPhi } from "./threading.ts";

/** How far back a chain of insertions or shuffles is followed. */
const chainLimit = 256;

const isPastEnd = (vector: Value, index: bigint): boolean =>
  !isScalable(vector.type) && index >= elementCount(vector.type);

/** The scalar that a vector has in every lane, or with `allowPoison` in every lane that is not poison. */
function splatSource(vector: Value, allowPoison = false): Value | undefined {
  const isBroadcast =
    vector.kind === "shufflevector" && vector.mask.every((lane) => lane === 0 || (allowPoison && lane < 0));
  const inserted = isBroadcast ? vector.left : undefined;
  return inserted?.kind === "insertelement" && isLiteralValue(inserted.index, "0")
    ? inserted.element
    : splatValue(vector);
}

/** The vector and the lane that a lane of a shuffle comes from, or -1 for poison. */
function shuffledFrom([left, right]: readonly Value[], lane: number): [Value, number] {
  const length = elementCount(left.type);
  return lane < length ? [left, lane] : [right, lane - length];
}

function scalarInLane(start: Value, startLane: number): Value | undefined {
  let [vector, lane] = [start, startLane];
  for (let steps = 0; steps < chainLimit; steps++) {
    if (lane < 0) return poison(scalarType(vector.type));
    if (vector.kind === "insertelement" && vector.index.kind === "int") {
      if (vector.index.value === BigInt(lane)) return vector.element;
      vector = vector.vector;
    } else if (vector.kind === "shufflevector" && !isScalable(vector.type))
      [vector, lane] = shuffledFrom(vector.operands, vector.mask[lane]);
    else if (
      vector.kind === "add" &&
      elementAt(vector.right, lane)?.kind === "int" &&
      isLiteralValue(elementAt(vector.right, lane)!, "0")
    )
      vector = vector.left;
    else
      return elementAt(vector, lane) ?? (lane < elementCount(vector.type) ? splatSource(vector) : undefined);
  }
  return undefined;
}

/** The one vector that a chain of shuffles puts back in order. */
function unshuffled(operands: readonly Value[], mask: readonly number[]): Value | undefined {
  const roots = mask.map((chosen, position) => {
    let [vector, lane] = shuffledFrom(operands, chosen);
    for (let steps = 0; steps < 2 && lane >= 0 && vector.kind === "shufflevector"; steps++)
      [vector, lane] = shuffledFrom(vector.operands, vector.mask[lane]);
    return lane === position ? vector : undefined;
  });
  return roots.every((root) => root === roots[0]) ? roots[0] : undefined;
}

function simplifyShuffle({ operands, type, origin }: Term, scope: Scope): Value | undefined {
  if (origin?.kind !== "shufflevector") return undefined;
  const { mask } = origin;
  const sources = mask.filter((lane) => lane >= 0).map((lane) => shuffledFrom(operands, lane));
  if (sources.length === 0) return poison(type);
  const [left, right] = operands.map((operand, side) =>
    mask.some((lane) => lane >= 0 && lane < elementCount(operand.type) === (side === 0))
      ? operand
      : poison(operand.type),
  );
  if (isConstant(left) && isConstant(right)) return foldShuffle(type, left, right, mask);
  const [source, other] = isConstant(left) ? [right, left] : [left, right];
  const isOneSided = scope.choosesUndef ? isUndefOrPoison(other) : other.kind === "poison";
  if (
    source.kind === "shufflevector" &&
    isOneSided &&
    source.type === type &&
    source.mask.every((lane) => lane === source.mask[0])
  )
    return source;
  if (isScalable(type)) return undefined;
  const element =
    source.kind === "insertelement" && source.index.kind === "int" && isConstant(source.element)
      ? source.element
      : undefined;
  if (
    element &&
    sources.every(
      ([vector, lane]) =>
        vector === source && source.kind === "insertelement" && isLiteralValue(source.index, `${lane}`),
    )
  )
    return buildAggregate(type, (lane) => (mask[lane] < 0 ? poison(element.type) : element));
  return mask.includes(-1) ? undefined : unshuffled(operands, mask);
}

const indicesOf = (value: Value | undefined): string | undefined =>
  value?.kind === "extractvalue" || value?.kind === "insertvalue" ? value.indices.join() : undefined;

function insertedMember(start: Value, path: string): Value | undefined {
  let aggregate = start;
  for (let steps = 0; steps < chainLimit && aggregate.kind === "insertvalue"; steps++) {
    const written = aggregate.indices.join();
    if (written === path) return aggregate.element;
    if (`${written},`.startsWith(`${path},`) || path.startsWith(`${written},`)) return undefined;
    aggregate = aggregate.aggregate;
  }
  return undefined;
}

/** The constant that will do for both of a select's arms, in one lane. */
function agreedLane(a: Constant | undefined, b: Constant | undefined, scope: Scope): Constant | undefined {
  if (!a || !b) return undefined;
  const yieldsTo = (lane: Constant, other: Constant): boolean =>
    lane.kind === "poison" || (lane.kind === "undef" && isNeverPoison(other, scope));
  return a === b || yieldsTo(a, b) ? b : yieldsTo(b, a) ? a : undefined;
}

export const elementRules: readonly Rule[] = [
  rule("extractelement(poison, _) -> poison"),
  rule("extractelement(_, undef) -> poison"),
  rule("extractelement(undef, _) -> undef"),
  rule("extractelement(v, C) -> poison", ({ v, C }) => isPastEnd(v, C.value)),
  rule("extractelement(insertelement(_, x, index), index) -> x"),
  derive("extractelement(v, index)", "the scalar that was put there", ({ v, index }) =>
    index.kind === "int" ? scalarInLane(v, Number(index.value)) : splatSource(v, true),
  ),

  rule("insertelement(v, _, C) -> poison", ({ v, C }) => isPastEnd(v, C.value)),
  rule("insertelement(_, _, undef) -> poison"),
  rule("insertelement|insertvalue(v, poison) -> v"),
  rule("insertelement|insertvalue(v, undef) -> v", ({ v }, scope) => isNeverPoison(v, scope)),
  rule("insertelement(v, x) -> v", ({ v, x }) => splatValue(v) === x),
  rule("insertelement(v, extractelement(v, index), index) -> v"),
  derive("shufflevector()", "a constant, or a vector that it only puts back in order", (_, scope, term) =>
    simplifyShuffle(term, scope),
  ),
  derive(
    "select(_, x, y)",
    "two constants that differ only in undefined lanes",
    ({ x, y }, scope, { type }) =>
      !isConstant(x) || !isConstant(y) || type.kind !== "vector" || type.scalable || !scope.choosesUndef
        ? undefined
        : buildAggregate(type, (lane) => agreedLane(elementAt(x, lane), elementAt(y, lane), scope)),
  ),

  rule("vector.reverse(vector.reverse(v)) -> v"),
  rule("vector.reverse(v) -> v", ({ v }) => splatSource(v)),
  rule("experimental.vp.reverse(experimental.vp.reverse(v, true, length), _, length) -> v"),
  rule("experimental.vp.reverse(v) -> v", ({ v }) => splatSource(v)),
  rule("vector.extract(vector.insert(_, v, 0), 0) -> v"),
  rule("vector.insert(v, vector.extract(v, 0), 0) -> v"),
  rule(
    "vector.insert(u@undef, vector.extract(v, 0), 0) -> v",
    ({ u, v }, scope) => u.kind === "poison" || isNeverPoison(v, scope),
  ),
  rule("get.active.lane.mask(_, 0) -> 0"),
  rule("masked.load|masked.gather(_, 0|undef, passed) -> passed"),

  rule(
    "insertvalue(v, x@extractvalue(v)) -> v",
    ({ x }, _, { origin }) => indicesOf(x) === indicesOf(origin),
  ),
  rule(
    "insertvalue(u@undef, x@extractvalue(v)) -> v",
    ({ u, x, v }, scope, { origin }) =>
      indicesOf(x) === indicesOf(origin) && (u.kind === "poison" || isNeverPoison(v, scope)),
  ),
  derive("extractvalue(aggregate)", "the member that was put there", ({ aggregate }, _, { origin }) =>
    insertedMember(aggregate, indicesOf(origin)!),
  ),
  derive("phi()", "its one input", (_, scope, { origin }) =>
    origin?.kind === "phi"
      ? simplifiedPhi(
          origin,
          (input) => isAvailableAtPhi(input, origin, scope),
          (input) => isNeverPoison(input, scope),
        )
      : undefined,
  ),
];
