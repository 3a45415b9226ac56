import {
  constantAggregate,
  constantFloat,
  constantInt,
  constantSplat,
  elementAt,
  isNullValue,
  isUndefOrPoison,
  poison,
  splatValue,
  type Constant,
} from "../../ir/constants.ts";
import { convertFloat } from "../../ir/float-arithmetic.ts";
import { buildAggregate } from "../../ir/fold/lanes.ts";
import { elementCount, scalarType, type Type } from "../../ir/types.ts";
import { isCompoundConstant, isConstant, isGlobal, type Value } from "../../ir/value.ts";
import { isCall } from "../effects.ts";
import { isNullValid } from "../values/null-pointers.ts";
import { propagatesPoison } from "../values/poison.ts";
import { functionOf, type Query } from "../values/query.ts";
import type { Term } from "../values/term.ts";
import { constrainedPrefix, foldConstrained } from "./constrained.ts";
import { foldFloatIntrinsic } from "./float-intrinsics.ts";
import { foldIntegerIntrinsic } from "./integer-intrinsics.ts";
import { foldLibraryCall } from "./library.ts";
import { foldTargetIntrinsic } from "./target-intrinsics.ts";
import { foldVectorIntrinsic } from "./vector-intrinsics.ts";

/** Whether it is plain data, with no address in it. */
function isManifest(constant: Constant): boolean {
  return isCompoundConstant(constant) ? constant.operands.every(isManifest) : !isGlobal(constant);
}

function foldScalar(
  operator: string,
  type: Type,
  operands: readonly Constant[],
  query: Query,
): Constant | undefined {
  const name = operator.slice("llvm.".length);
  const [first] = operands;
  if (propagatesPoison(operator, 0) && operands.some((operand) => operand.kind === "poison"))
    return poison(type);
  if (name.endsWith(".invariant.group"))
    return isUndefOrPoison(first) || (isNullValue(first) && !isNullValid(type, functionOf(query)))
      ? first
      : undefined;
  if (name === "convert.from.fp16" && first.kind === "int" && type.kind === "float")
    return constantFloat(type, convertFloat(first.value, "half", type.name));
  if (first.type.kind === "float") return foldFloatIntrinsic(name, type, operands, functionOf(query));
  return first.type.kind === "integer" ? foldIntegerIntrinsic(operator, type, operands) : undefined;
}

/** A scalar stands for itself in every lane. */
function laneOf(operand: Constant, lane: number): Constant | undefined {
  if (operand.type.kind !== "vector") return operand;
  return operand.type.scalable ? splatValue(operand) : elementAt(operand, lane);
}

/** Folds each lane by itself. The result may be a struct of vectors, and operands may be scalars. */
function foldByLane(
  type: Type,
  operands: readonly Constant[],
  fold: (type: Type, lanes: Constant[]) => Constant | undefined,
): Constant | undefined {
  const vector = type.kind === "struct" ? type.fields[0] : type;
  if (vector?.kind !== "vector") return fold(type, [...operands]);
  if (vector.scalable && type.kind === "struct") return undefined;
  const laneType = type.kind === "struct" ? type.context.struct(type.fields.map(scalarType)) : vector.element;
  const results: Constant[] = [];
  for (let lane = 0; lane < (vector.scalable ? 1 : vector.length); lane++) {
    const lanes = operands.map((operand) => laneOf(operand, lane));
    const result = lanes.every((operand) => operand !== undefined) ? fold(laneType, lanes) : undefined;
    if (!result) return undefined;
    results.push(result);
  }
  const gather = (shape: Type, lanes: Constant[]): Constant =>
    lanes.length < elementCount(shape) || vector.scalable
      ? constantSplat(shape, lanes[0])
      : constantAggregate(shape, lanes);
  return type.kind === "struct"
    ? buildAggregate(type, (field) =>
        gather(
          type.fields[field],
          results.map((result) => elementAt(result, field)!),
        ),
      )
    : gather(type, results);
}

const involvesFloats = ({ type, operands }: Term): boolean =>
  [type, ...operands.map((operand) => operand.type)].some((part) => scalarType(part).kind === "float");

/** These neither round nor signal, so the floating-point environment does not matter. */
const environmentFree =
  /^llvm\.(fabs|copysign|is\.fpclass|canonicalize|masked\.load|vector\..*|floor|ceil|trunc|round|roundeven|rint|nearbyint)$/;

/** What a call returns, when its arguments are constants. */
export function foldCall(term: Term, query: Query): Constant | undefined {
  const { operator, type, origin } = term;
  const operands = term.operands.filter(isConstant);
  const details: Value[] = term.operands.filter((operand) => operand.kind === "metadata");
  if (
    !origin ||
    !isCall(origin) ||
    operands.length === 0 ||
    operands.length + details.length < term.operands.length ||
    type.kind === "void"
  )
    return undefined;
  if (!operator.startsWith("llvm.")) return foldLibraryCall(origin, operands);
  if (operator.startsWith(constrainedPrefix))
    return foldByLane(type, operands, (lane, lanes) =>
      foldConstrained(operator.slice(constrainedPrefix.length), lane, [...lanes, ...details]),
    );
  if (
    origin.attributes.has("nobuiltin") ||
    details.length > 0 ||
    (origin.hasAttribute("strictfp") && involvesFloats(term) && !environmentFree.test(operator))
  )
    return undefined;
  const name = operator.slice("llvm.".length);
  if (name === "is.constant") return isManifest(operands[0]) ? constantInt(type, true) : undefined;
  return (
    foldTargetIntrinsic(name, type, operands) ??
    foldVectorIntrinsic(name, type, operands, query.layout) ??
    foldByLane(type, operands, (lane, lanes) => foldScalar(operator, lane, lanes, query))
  );
}
