// A switch, or a branch on equality with a constant, seen as a choice among the values of one subject.
import type { BasicBlock } from "../../ir/basic-block.ts";
import { constantInt, type ConstantInt } from "../../ir/constants.ts";
import type { DataLayout } from "../../ir/data-layout.ts";
import type { Instruction } from "../../ir/instruction.ts";
import { Switch } from "../../ir/instructions/control.ts";
import { Flag } from "../../ir/opcodes.ts";
import type { IntegerType } from "../../ir/types.ts";
import type { Value } from "../../ir/value.ts";
import { Builder } from "../../ir/builder.ts";
import { weightsOf } from "../editing/weights.ts";
import { hasPredecessors, isFork } from "./block-shapes.ts";

export interface Case {
  readonly value: ConstantInt;
  readonly block: BasicBlock;
  readonly weight: bigint;
}

export interface Dispatch {
  readonly subject: Value;
  readonly cases: readonly Case[];
  readonly otherwise: BasicBlock;
  readonly otherwiseWeight: bigint;
  /** If not, every weight is 1. */
  readonly isWeighted: boolean;
}

/** A switch is not merged into its predecessors where that would make more edges than this. */
const edgeLimit = 128;

/** An integer constant, or the address that a constant pointer has. */
export function integerOf(value: Value, layout: DataLayout): ConstantInt | undefined {
  if (value.kind === "int") return value;
  if (value.type.kind !== "pointer" || layout.isNonIntegral(value.type.addressSpace)) return undefined;
  const type = layout.pointerSizedType(value.type) as IntegerType;
  if (value.kind === "null") return constantInt(type, 0);
  const address = value.kind === "expression" && value.opcode === "inttoptr" ? value.operand(0) : undefined;
  return address?.kind === "int" ? constantInt(type, address.value) : undefined;
}

/** The test of a fork as `subject == value`, and the successor that this leads to. */
function equalityOf(
  condition: Value,
  layout: DataLayout,
): { subject: Value; value: ConstantInt; edge: number } | undefined {
  if (!condition.hasOneUse) return undefined;
  if (condition.kind === "trunc" && condition.hasFlag(Flag.nuw))
    return { subject: condition.value, value: constantInt(condition.value.type as IntegerType, 0), edge: 1 };
  if (condition.kind !== "icmp" || (condition.predicate !== "eq" && condition.predicate !== "ne"))
    return undefined;
  const value = integerOf(condition.right, layout);
  return value && { subject: condition.left, value, edge: condition.predicate === "eq" ? 0 : 1 };
}

/** What a terminator compares with constants. It takes constant time, unlike `dispatchOf`. */
export function subjectOf(terminator: Instruction): Value | undefined {
  const layout = terminator.module.dataLayout;
  let subject = isFork(terminator) ? equalityOf(terminator.condition, layout)?.subject : undefined;
  if (
    terminator.kind === "switch" &&
    !hasPredecessors(terminator.parent, Math.floor(edgeLimit / (terminator.operandCount - 1)))
  )
    subject = terminator.condition;
  return subject?.kind === "ptrtoint" && subject.type === layout.pointerSizedType(subject.value.type)
    ? subject.value
    : subject;
}

/** For a terminator that has a `subjectOf`. */
export function dispatchOf(terminator: Instruction): Dispatch {
  const { successors } = terminator;
  const weights = weightsOf(terminator);
  const equality = isFork(terminator)
    ? equalityOf(terminator.condition, terminator.module.dataLayout)
    : undefined;
  const edges = equality
    ? [equality]
    : (terminator as Switch).caseValues.map((value, index) => ({ value, edge: index + 1 }));
  const otherwise = equality ? 1 - equality.edge : 0;
  return {
    subject: subjectOf(terminator)!,
    cases: edges.map(({ value, edge }) => ({
      value,
      block: successors[edge],
      weight: weights?.[edge] ?? 1n,
    })),
    otherwise: successors[otherwise],
    otherwiseWeight: weights?.[otherwise] ?? 1n,
    isWeighted: weights !== undefined,
  };
}

/** The subject as an integer, which a switch needs. */
export function switchable(subject: Value, point: Instruction): Value {
  if (subject.type.kind !== "pointer") return subject;
  return new Builder(point).cast(
    "ptrtoint",
    subject,
    point.module.dataLayout.pointerSizedType(subject.type),
    "magicptr",
  );
}

export function newSwitch(
  condition: Value,
  otherwise: BasicBlock,
  cases: readonly Omit<Case, "weight">[],
): Switch {
  const instruction = new Switch(condition, otherwise);
  for (const { value, block } of cases) instruction.addCase(value, block);
  return instruction;
}
