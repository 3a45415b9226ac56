// Letting one instruction stand for two, or run where it did not before.
import { isCall } from "../../analysis/effects.ts";
import { definednessPromises } from "../../analysis/values/poison.ts";
import { debugNode } from "../../ir/debug-info.ts";
import type { Instruction } from "../../ir/instruction.ts";
import type { CallInstruction } from "../../ir/instructions/calls.ts";
import type { Value } from "../../ir/value.ts";
import { commonAttributes } from "./merge-attributes.ts";
import { mergedLocation } from "./merge-locations.ts";
import { mergeMetadata } from "./merge-metadata.ts";

/** What an instruction says besides its opcode, type, operands and flags. */
const detailNames = [
  "predicate",
  "sourceType",
  "allocatedType",
  "align",
  "volatile",
  "ordering",
  "failureOrdering",
  "syncScope",
  "weak",
  "operation",
  "cleanup",
  "functionType",
  "argumentCount",
  "callingConvention",
] as const;

type Details = Partial<Record<(typeof detailNames)[number], unknown>>;

function listedDetails(instruction: Instruction): readonly unknown[] {
  if (instruction.kind === "shufflevector") return instruction.mask;
  if (instruction.kind === "extractvalue" || instruction.kind === "insertvalue") return instruction.indices;
  if (instruction.kind === "phi") return instruction.incomingBlocks;
  if (instruction.kind === "switch") return instruction.caseValues;
  return isCall(instruction)
    ? [instruction.tail, ...instruction.bundles.flatMap(({ tag, inputs }) => [tag, inputs.length])]
    : [];
}

/** Whether they do the same to their operands. Flags, metadata and attributes that only promise something may differ. */
export function isSameOperation(a: Instruction, b: Instruction): boolean {
  if (a.kind !== b.kind || a.type !== b.type || a.operandCount !== b.operandCount) return false;
  if (a.operandUses.some(({ value, index }) => value.type !== b.operand(index).type)) return false;
  if (detailNames.some((name) => (a as Details)[name] !== (b as Details)[name])) return false;
  const [own, other] = [listedDetails(a), listedDetails(b)];
  if (own.length !== other.length || own.some((detail, index) => detail !== other[index])) return false;
  return !isCall(a) || commonAttributes(a, b as CallInstruction) !== undefined;
}

/** What tells operands apart. Metadata and inline assembly are wrapped anew for each call that takes them. */
export function identityOf(operand: Value): unknown {
  if (operand.kind !== "asm") return operand.kind === "metadata" ? operand.metadata : operand;
  return JSON.stringify([operand.functionType.id, operand.options, operand.constraints, operand.text]);
}

export function isSameOperand(a: Value, b: Value): boolean {
  return a === b || (a.kind === b.kind && identityOf(a) === identityOf(b));
}

/** The same operation on the same operands. */
export function isSameComputation(a: Instruction, b: Instruction): boolean {
  return (
    a.operandCount === b.operandCount &&
    a.operandUses.every(({ value, index }) => isSameOperand(value, b.operand(index))) &&
    isSameOperation(a, b)
  );
}

/**
 * Weakens `kept` to what holds of `other` too, which must be the same operation. `moves` says that it will run
 * on paths where only `other` did.
 */
export function mergeInto(kept: Instruction, other: Instruction, moves: boolean): void {
  kept.flags &= other.flags;
  mergeMetadata(kept, other, moves);
  if (isCall(kept) && isCall(other)) Object.assign(kept, commonAttributes(kept, other));
  if (moves) kept.debugLocation = mergedLocation(kept.context, kept.debugLocation, other.debugLocation);
}

/** A violation of these gives poison at worst. */
const harmlessKinds = new Set(["annotation", "range", "nonnull", "align", "fpmath", "prof"]);

/** For an instruction that will run where it did not: drops the promises whose violation is undefined behaviour. */
export function dropGuardedFacts(instruction: Instruction): void {
  instruction.attachments = instruction.attachments.filter(({ kind }) => harmlessKinds.has(kind));
  if (!isCall(instruction)) return;
  instruction.returnAttributes = instruction.returnAttributes.without(...definednessPromises);
  instruction.parameterAttributes = instruction.parameterAttributes.map((set) =>
    set.without(...definednessPromises),
  );
}

/** A hoisted instruction must not make a debugger seem to enter its branch. A call that may be inlined needs some location. */
export function dropLocation(instruction: Instruction): void {
  const scope =
    instruction.debugLocation && isCall(instruction) && !instruction.intrinsic
      ? instruction.function.getMetadata("dbg")
      : undefined;
  instruction.debugLocation = scope && debugNode(instruction.context, "DILocation", { line: 0, scope });
}
