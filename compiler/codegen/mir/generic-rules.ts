// What the verifier requires of the types of generic instructions.
import type { MachineFunction } from "./function.ts";
import type { MachineInstruction } from "./instruction.ts";
import type { LowLevelType } from "./low-level-type.ts";
import { Trait, type OpcodeDescription } from "./machine.ts";

/** It is given the types of the register operands, in order. */
type Rule = (types: LowLevelType[], instruction: MachineInstruction) => string | false;

const totalBits = (types: readonly LowLevelType[]): number => types.reduce((sum, { bits }) => sum + bits, 0);

const extension: Rule = ([result, source]) =>
  (result.length !== source.length && "operand types must preserve number of vector elements") ||
  (result.bits <= source.bits && "Generic extend has destination type no larger than source");

const truncation: Rule = ([result, source]) =>
  result.bits >= source.bits && "Generic truncate has destination type no smaller than source";

const access: Rule = ([, address], { memory }) =>
  (!address.isPointer && "Generic memory instruction must access a pointer") ||
  (memory.length !== 1 && "Generic instruction accessing memory must have one mem operand");

const intrinsic: Rule = (_, { operands, defCount, opcode }) =>
  operands.at(defCount)?.kind !== "intrinsic" && `${opcode} first src operand must be an intrinsic ID`;

const rules: Readonly<Record<string, Rule | undefined>> = {
  G_ANYEXT: extension,
  G_SEXT: extension,
  G_ZEXT: extension,
  G_FPEXT: extension,
  G_TRUNC: truncation,
  G_FPTRUNC: truncation,
  G_LOAD: access,
  G_STORE: access,
  G_SEXTLOAD: access,
  G_ZEXTLOAD: access,
  G_INTRINSIC: intrinsic,
  G_INTRINSIC_W_SIDE_EFFECTS: intrinsic,
  G_INTRINSIC_CONVERGENT: intrinsic,
  G_INTRINSIC_CONVERGENT_W_SIDE_EFFECTS: intrinsic,
  G_BITCAST: ([result, source]) =>
    (result.bits !== source.bits && "bitcast sizes must match") ||
    (result === source && "bitcast must change the type"),
  G_PTR_ADD: ([result, , offset]) =>
    (!result.element.isPointer && "gep first operand must be a pointer") ||
    (offset.element.isPointer && "gep offset operand must not be a pointer"),
  G_CONSTANT: ([result], { operands: [, value] }) =>
    value.kind === "integer"
      ? value.bits !== result.bits && "inconsistent constant size"
      : "G_CONSTANT operand must be cimm",
  G_MERGE_VALUES: ([result, ...parts]) =>
    result.bits !== totalBits(parts) && "G_MERGE_VALUES result size is inconsistent",
  G_BUILD_VECTOR: ([result, ...lanes]) =>
    (result.length !== lanes.length && "G_BUILD_VECTOR must have an operand for each element") ||
    (lanes[0] !== result.element && "G_BUILD_VECTOR result element type must match source type"),
  G_UNMERGE_VALUES: (types) =>
    totalBits(types.slice(0, -1)) !== totalBits(types.slice(-1)) &&
    "G_UNMERGE_VALUES scalar source operand does not match scalar destination operands",
};

export function genericFault(
  instruction: MachineInstruction,
  description: OpcodeDescription,
  fn: MachineFunction,
): string | undefined {
  if (!(description.traits & Trait.generic)) return undefined;
  if (fn.selected) return "Unexpected generic instruction in a Selected function";
  if (description.traits & Trait.targetGeneric) return undefined;
  const types: LowLevelType[] = [];
  const byIndex: LowLevelType[] = [];
  for (const [index, operand] of instruction.operands.entries()) {
    if (operand.kind !== "register" || operand.isImplicit) continue;
    const typeIndex = description.operands.at(index)?.typeIndex;
    const type = operand.register.kind === "virtual" ? operand.register.type : undefined;
    if (!type && typeIndex !== undefined && operand.register.kind === "virtual")
      return "Generic instruction is missing a virtual register type";
    if (type) types.push(type);
    if (type && typeIndex !== undefined && (byIndex[typeIndex] ??= type) !== type)
      return "Type mismatch in generic instruction";
  }
  const isTyped = instruction.registerOperands.every(
    ({ register, isImplicit }) => isImplicit || register.kind === "virtual",
  );
  const rule = rules[instruction.opcode];
  if (rule && !isTyped) return "Generic instruction cannot have physical register";
  return rule?.(types, instruction) || undefined;
}
