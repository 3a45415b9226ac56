// What machine IR needs to know of a target's instructions and registers.
import type { MachineFunction } from "./function.ts";
import type { MachineInstruction } from "./instruction.ts";
import type { PhysicalRegister, RegisterClass } from "./registers.ts";
import type { FieldReader, Fields } from "./yaml-fields.ts";

export const Trait = {
  terminator: 1 << 0,
  branch: 1 << 1,
  /** Control never reaches the next instruction. */
  barrier: 1 << 2,
  return: 1 << 3,
  call: 1 << 4,
  load: 1 << 5,
  store: 1 << 6,
  sideEffects: 1 << 7,
  convergent: 1 << 8,
  variadic: 1 << 9,
  /** It becomes no code. */
  meta: 1 << 10,
  generic: 1 << 11,
  commutative: 1 << 12,
  /** A generic instruction of the target's own, whose types only the target checks. */
  targetGeneric: 1 << 13,
  /** It has no effect, but must not run where the program would not have run it. */
  mayFault: 1 << 14,
} as const;

export interface OperandDescription {
  /** Set if a register of this class may stand here. */
  readonly registerClass?: RegisterClass;
  /** Which kinds of operand must stand here, if only one may. */
  readonly only?: "register" | "immediate";
  /** Operands of a generic instruction with the same index have the same type. */
  readonly typeIndex?: number;
  readonly tiedTo?: number;
  readonly earlyClobber?: boolean;
}

export interface OpcodeDescription {
  /** `Trait` bits. */
  readonly traits: number;
  readonly defCount: number;
  /** The explicit operands, definitions first. */
  readonly operands: readonly OperandDescription[];
  readonly implicitDefs: readonly PhysicalRegister[];
  readonly implicitUses: readonly PhysicalRegister[];
}

/** The kinds of names that a target adds to MIR. */
export type Vocabulary =
  | "bank"
  | "subregister"
  | "mask"
  | "target-index"
  | "operand-flag"
  | "memory-flag"
  | "register-flag";

/** What a target keeps for each function, which MIR lists under `machineFunctionInfo`. */
export interface FunctionInfo {
  read(fields: FieldReader): void;
  write(): Fields;
}

/** One subtarget's instructions and registers. Only `describe` is needed by a target that has no MIR text. */
export interface Machine {
  describe(opcode: string): OpcodeDescription | undefined;
  register?(name: string): PhysicalRegister | undefined;
  /** By its name in lower case, or by the number that inline assembly operands use. */
  registerClass?(key: string | number): RegisterClass | undefined;
  knows?(vocabulary: Vocabulary, name: string): boolean;
  /** The address space of a memory operand's pseudo value, such as `stack`. */
  addressSpaceOf?(pseudoValue: string): number;
  /** An immediate that the target spells as a mnemonic, which starts with a dot. */
  parseImmediate?(opcode: string, mnemonic: string): number | undefined;
  printImmediate?(opcode: string, value: number): string | undefined;
  /** Whether the register is never allocated, so that it is always live. */
  isReserved?(register: PhysicalRegister, fn: MachineFunction): boolean;
  /** The target's own rules. It returns the complaint, if there is one. */
  verify?(instruction: MachineInstruction): string | undefined;
  createInfo?(fn: MachineFunction): FunctionInfo;
}
