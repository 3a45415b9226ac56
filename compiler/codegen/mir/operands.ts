import type { Constant, ConstantFloat } from "../../ir/constants.ts";
import type { GlobalValue } from "../../ir/globals.ts";
import type { MetadataNode } from "../../ir/metadata.ts";
import type { AtomicOrdering } from "../../ir/opcodes.ts";
import { alignmentAt } from "../../ir/sizes.ts";
import type { Value } from "../../ir/value.ts";
import type { StackObject } from "./frame.ts";
import type { MachineBlock } from "./function.ts";
import type { LowLevelType } from "./low-level-type.ts";
import type { PhysicalRegister, Register } from "./registers.ts";

/** The bits of a register operand's `state`. */
export const State = {
  def: 1 << 0,
  implicit: 1 << 1,
  killed: 1 << 2,
  dead: 1 << 3,
  undef: 1 << 4,
  internal: 1 << 5,
  earlyClobber: 1 << 6,
  renamable: 1 << 7,
  debug: 1 << 8,
} as const;

export class RegisterOperand {
  readonly kind = "register";
  register: Register;
  /** `State` bits. */
  state: number;
  /** The name of a sub-register index, such as `sub0`. */
  subRegister: string | undefined;
  /** For a use that must share a register with a definition, that operand's index. */
  tiedTo: number | undefined = undefined;

  constructor(register: Register, state: number, subRegister?: string) {
    this.register = register;
    this.state = state;
    this.subRegister = subRegister;
  }

  has(state: number): boolean {
    return (this.state & state) !== 0;
  }

  get isDef(): boolean {
    return this.has(State.def);
  }

  get isImplicit(): boolean {
    return this.has(State.implicit);
  }
}

/** The address of something, which a relocation named by `targetFlags` may qualify. */
interface Symbolic {
  readonly offset: bigint;
  readonly targetFlags?: string;
}

/** Every operand but a register is immutable, and so may be shared. */
export type Operand =
  | RegisterOperand
  | { readonly kind: "immediate"; readonly value: bigint }
  /** `value` is signed. */
  | { readonly kind: "integer"; readonly bits: number; readonly value: bigint }
  | { readonly kind: "float"; readonly value: ConstantFloat }
  | { readonly kind: "block"; readonly block: MachineBlock; readonly targetFlags?: string }
  | { readonly kind: "stack"; readonly object: StackObject }
  | ({ readonly kind: "global"; readonly global: GlobalValue } & Symbolic)
  | ({ readonly kind: "blockaddress"; readonly address: Constant } & Symbolic)
  /** A `symbol` is external, and a `label` is the assembler's own. */
  | ({ readonly kind: "symbol" | "label" | "target-index"; readonly name: string } & Symbolic)
  | { readonly kind: "intrinsic" | "intpred" | "floatpred" | "subregister"; readonly name: string }
  /** The registers that a call preserves. A mask with no name lists them. */
  | { readonly kind: "mask"; readonly name: string; readonly preserved?: readonly PhysicalRegister[] }
  | { readonly kind: "shufflemask"; readonly lanes: readonly number[] }
  | { readonly kind: "lanemask"; readonly lanes: bigint }
  | { readonly kind: "metadata"; readonly node: MetadataNode; readonly wrapsValue?: boolean }
  /** A call-frame directive, as MIR spells it. */
  | { readonly kind: "cfi"; readonly text: string };

export type OperandOf<Kind extends Operand["kind"]> = Operand & { readonly kind: Kind };

/** What builders take: a register is a use, and a number an immediate. */
export type OperandLike = Operand | Register | MachineBlock | number | bigint;

export function use(register: Register, state = 0, subRegister?: string): RegisterOperand {
  return new RegisterOperand(register, state, subRegister);
}

export function def(register: Register, state = 0, subRegister?: string): RegisterOperand {
  return new RegisterOperand(register, state | State.def, subRegister);
}

export function implicitUse(register: Register, state = 0): RegisterOperand {
  return use(register, state | State.implicit);
}

export function implicitDef(register: Register, state = 0): RegisterOperand {
  return def(register, state | State.implicit);
}

export function immediate(value: number | bigint): Operand {
  return { kind: "immediate", value: BigInt(value) };
}

/** A register operand is copied, without its tie. */
export function toOperand(like: OperandLike): Operand {
  if (typeof like !== "object") return immediate(like);
  if (like.kind === "virtual" || like.kind === "physical") return use(like);
  if (like.kind === "register") return new RegisterOperand(like.register, like.state, like.subRegister);
  return like.kind === "machine-block" ? { kind: "block", block: like } : like;
}

/** The bits of a memory operand's `flags`, in the order in which they are written. */
export const MemoryFlag = {
  volatile: 1 << 0,
  "non-temporal": 1 << 1,
  dereferenceable: 1 << 2,
  invariant: 1 << 3,
  load: 1 << 4,
  store: 1 << 5,
} as const;

/** What an access points into. A `pseudo` is named as in MIR: `stack`, `got`, `custom "GWSResource"`. */
export type MemoryBase =
  | { readonly kind: "value"; readonly value: Value }
  | { readonly kind: "stack"; readonly object: StackObject }
  | { readonly kind: "pseudo"; readonly name: string };

export const memoryMetadataKinds = ["tbaa", "alias.scope", "noalias", "noalias.addrspace", "range"] as const;

export interface MemoryOperand {
  /** `MemoryFlag` bits. */
  readonly flags: number;
  readonly targetFlags?: readonly string[];
  /** Undefined if the size is unknown. */
  readonly type: LowLevelType | undefined;
  readonly base?: MemoryBase;
  readonly offset: number;
  /** The alignment of the base, before the offset is added. */
  readonly baseAlign: number;
  readonly addressSpace: number;
  readonly syncScope?: string;
  readonly ordering?: AtomicOrdering;
  readonly failureOrdering?: AtomicOrdering;
  /** By the names in `memoryMetadataKinds`. */
  readonly metadata?: readonly (readonly [kind: string, node: MetadataNode])[];
}

export function alignmentOf(memory: MemoryOperand): number {
  return alignmentAt(memory.baseAlign, memory.offset);
}
