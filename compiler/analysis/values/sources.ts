// Operations that only pass values along. Whatever is true of all their sources is true of them.
import { elementAt } from "../../ir/constants.ts";
import type { Phi } from "../../ir/instructions/control.ts";
import type { ShuffleVector } from "../../ir/instructions/operations.ts";
import { elementCount, isScalable } from "../../ir/types.ts";
import { isConstant, type Value } from "../../ir/value.ts";
import { isCall } from "../effects.ts";
import { returnedArgument } from "../pointers.ts";
import { deeper, depthLimit, type Query } from "./query.ts";
import { operatorOf } from "./term.ts";

export type Source = readonly [value: Value, query: Query];

/** Phis and vectors with more inputs than this are not looked into. */
const sourceLimit = 64;

function laneIndex(index: Value, vector: Value): number | undefined {
  return index.kind === "int" && index.value < elementCount(vector.type) && !isScalable(vector.type)
    ? Number(index.value)
    : undefined;
}

function shuffleSources({ left, right, mask, type }: ShuffleVector, query: Query): Source[] | undefined {
  const length = elementCount(left.type);
  const lanes = new Set(query.lane === undefined || isScalable(type) ? mask : [mask[query.lane]]);
  if (lanes.has(-1)) return undefined;
  const sourceOf = (lane: number): Value => (lane < length ? left : right);
  if (lanes.size <= 4) return [...lanes].map((lane) => [sourceOf(lane), { ...query, lane: lane % length }]);
  return [...new Set([...lanes].map(sourceOf))].map((source) => [source, { ...query, lane: undefined }]);
}

/** An input that is either the phi itself or one other value adds only that value. */
function otherThan(phi: Phi, input: Value): Value {
  const choices = input.kind === "phi" && input.operandCount !== 2 ? [] : (choicesOf(input) ?? []);
  const other = choices.includes(phi) ? choices.find((choice) => choice !== phi) : undefined;
  return other && isConstant(other) ? other : input;
}

/** Each input is seen from its own edge, and not far: phis fan out, and lead round loops. */
function phiSources(phi: Phi, query: Query): Source[] | undefined {
  if (phi.operandCount > sourceLimit) return undefined;
  const depth = Math.max(query.depth, depthLimit - 1);
  return phi.incoming
    .filter(({ value }) => value !== phi)
    .map(({ value, block }) => [otherThan(phi, value), { ...query, depth, point: block.instructions.last }]);
}

/** The lanes of a constant vector that matter, without those that are poison. */
export function constantLanes(vector: Value, only: number | undefined): Value[] | undefined {
  if (vector.type.kind !== "vector") return undefined;
  const lanes =
    vector.kind === "aggregate" && only === undefined ? vector.operands : [elementAt(vector, only ?? 0)];
  return lanes.every((lane) => lane !== undefined)
    ? lanes.filter((lane) => lane.kind !== "poison")
    : undefined;
}

function callSources(value: Value, query: Query): Source[] | undefined {
  if (!isCall(value)) return undefined;
  const operator = operatorOf(value);
  if (/^llvm\.vector\.(reverse|reduce\.[su](min|max))$/.test(operator)) {
    const isMirrored = operator.endsWith("reverse") && query.lane !== undefined && !isScalable(value.type);
    return [
      [
        value.operand(0),
        { ...query, lane: isMirrored ? elementCount(value.type) - 1 - query.lane : undefined },
      ],
    ];
  }
  const returned = returnedArgument(value);
  return returned?.type === value.type ? [[returned, query]] : undefined;
}

/** The values that this one is always one of, lane by lane. None at all means that it is poison. */
export function sourcesOf(value: Value, outer: Query): Source[] | undefined {
  const lanes = constantLanes(value, outer.lane);
  if (lanes) return lanes.map((lane) => [lane, outer]);
  if (outer.depth >= depthLimit) return undefined;
  const query = deeper(outer);
  switch (value.kind) {
    case "phi":
      return phiSources(value, query);
    case "shufflevector":
      return shuffleSources(value, query);
    case "extractelement":
      return [[value.vector, { ...query, lane: laneIndex(value.index, value.vector) }]];
    case "insertelement": {
      const element: Source = [value.element, { ...query, lane: undefined }];
      const lane =
        value.index.kind === "int" && value.index.value < elementCount(value.type)
          ? Number(value.index.value)
          : undefined;
      if (
        lane !== undefined &&
        query.lane === undefined &&
        elementCount(value.type) <= 4 &&
        !isScalable(value.type)
      )
        return Array.from({ length: elementCount(value.type) }, (_, other) =>
          other === lane ? element : [value.vector, { ...query, lane: other }],
        );
      if (lane === undefined || query.lane === undefined) return [element, [value.vector, query]];
      return [lane === query.lane ? element : [value.vector, query]];
    }
    default:
      return callSources(value, query);
  }
}

/** Whether it is a shuffle that only chooses between its operands, leaving each lane in its place. */
export function isBlend(value: Value): value is ShuffleVector {
  const length = elementCount(value.type);
  return (
    value.kind === "shufflevector" &&
    value.left.type === value.type &&
    !isScalable(value.type) &&
    value.mask.every((lane, place) => lane < 0 || lane % length === place)
  );
}

/** The values that a select or a phi chooses among. */
export function choicesOf(value: Value): Value[] | undefined {
  if (value.kind === "select") return [value.whenTrue, value.whenFalse];
  return value.kind === "phi" ? value.operands : undefined;
}
