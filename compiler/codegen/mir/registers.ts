import type { MachineInstruction } from "./instruction.ts";
import type { LowLevelType } from "./low-level-type.ts";

export interface RegisterClass {
  /** As the target spells it. MIR writes it in lower case. */
  readonly name: string;
  readonly bits: number;
  readonly allocatable: boolean;
}

/** Interned by its target, so `===` compares them. */
export interface PhysicalRegister {
  readonly kind: "physical";
  /** Without the `$`. */
  readonly name: string;
  readonly bits: number;
  /** Its smallest parts. Two registers overlap when they share one. */
  readonly units: readonly number[];
}

export class VirtualRegister {
  readonly kind = "virtual";
  id: number;
  /** Empty for a numbered register. */
  name = "";
  /** Only while generic instructions use it. */
  type: LowLevelType | undefined = undefined;
  bank: string | undefined = undefined;
  registerClass: RegisterClass | undefined = undefined;
  /** Where the allocator should put it if it can. */
  preferred: Register | undefined = undefined;
  /** The target's marks, such as `WWM_REG`. */
  flags: readonly string[] = [];
  /** The defining instruction that was last inserted. In SSA form there is no other. */
  definition: MachineInstruction | undefined = undefined;

  constructor(id: number) {
    this.id = id;
  }
}

export type Register = PhysicalRegister | VirtualRegister;

export const noRegister: PhysicalRegister = { kind: "physical", name: "noreg", bits: 0, units: [] };

export function overlap(a: Register, b: Register): boolean {
  if (a.kind === "virtual" || b.kind === "virtual") return a === b;
  return a.units.some((unit) => b.units.includes(unit));
}

/** The type of a generic virtual register. */
export function typeOf(register: Register): LowLevelType {
  if (register.kind === "virtual" && register.type) return register.type;
  throw new Error("a register of a generic instruction has no type");
}
