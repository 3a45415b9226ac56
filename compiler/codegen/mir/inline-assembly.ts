// The operands of INLINEASM: its text, `AssemblyFlag` bits, and then groups that each start with a descriptor.
import type { MachineInstruction } from "./instruction.ts";

export const AssemblyFlag = {
  sideeffect: 1 << 0,
  alignstack: 1 << 1,
  inteldialect: 1 << 2,
  mayload: 1 << 3,
  maystore: 1 << 4,
  isconvergent: 1 << 5,
} as const;

const groupKinds = ["", "reguse", "regdef", "regdef-ec", "clobber", "imm", "mem", "func"] as const;

export interface OperandGroup {
  readonly kind: (typeof groupKinds)[number];
  /** How many operands follow the descriptor. */
  readonly count: number;
  /** The number of the register class, or of a memory constraint less one. */
  readonly classId?: number;
  /** The number of the group that this one is tied to. */
  readonly tiedTo?: number;
}

const tiedBit = 2 ** 31;

export function encodeGroup({ kind, count, classId = -1, tiedTo }: OperandGroup): number {
  return (
    groupKinds.indexOf(kind) +
    (count << 3) +
    (tiedTo === undefined ? (classId + 1) << 16 : tiedBit + (tiedTo << 16))
  );
}

function decodeGroup(descriptor: number): OperandGroup {
  const detail = (descriptor >>> 16) & 0x3fff;
  const isTied = descriptor >>> 31 === 1;
  return {
    kind: groupKinds[descriptor & 7],
    count: (descriptor >>> 3) & 0x1fff,
    classId: isTied || detail === 0 ? undefined : detail - 1,
    tiedTo: isTied ? detail : undefined,
  };
}

/** The groups, by the index of their descriptors. */
export function operandGroups({ operands }: MachineInstruction): Map<number, OperandGroup> {
  const groups = new Map<number, OperandGroup>();
  for (
    let index = 2, operand = operands.at(index);
    operand?.kind === "immediate";
    operand = operands.at(index)
  ) {
    const group = decodeGroup(Number(operand.value));
    groups.set(index, group);
    index += group.count + 1;
  }
  return groups;
}
