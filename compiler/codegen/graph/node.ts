import type { Instruction } from "../../ir/instruction.ts";
import type { AtomicOrdering } from "../../ir/opcodes.ts";
import type { Operand } from "../mir/operands.ts";
import type { Register } from "../mir/registers.ts";
import type { ValueType } from "./value-type.ts";

/** A node's place among the block's side effects. Nodes of one step are independent of each other. */
export interface Effect {
  readonly kind: "read" | "write" | "export" | "terminator";
  /** Writes have even steps, and the reads that follow them the next odd one. */
  readonly step: number;
  /** Its place within the step. */
  readonly rank: number;
}

export interface Access {
  readonly space: number;
  /** The type in memory, which may be narrower than that in registers. */
  readonly type: ValueType;
  readonly align: number;
  /** How far into the original access this part of it starts. */
  readonly offset: number;
  /** What a load does to fill the rest of its result. */
  readonly extension?: "anyext" | "zext" | "sext";
  readonly volatile?: boolean;
  /** Nothing writes the memory while the function runs. */
  readonly invariant?: boolean;
  /** Every thread that does the load has the same address. */
  readonly uniform?: boolean;
  readonly ordering?: AtomicOrdering;
  readonly scope?: string;
}

/** What tells nodes of one operation apart, beyond their type and operands. */
export interface Details {
  /** The bits of a constant. For an opaque operation, the bits of its result that are sure to be zero. */
  readonly value?: bigint;
  /** A predicate, a name, or a `machine` node's instruction. */
  readonly text?: string;
  /** A lane, a result's number, or a width. */
  readonly index?: number;
  /** The IR's `Flag` bits. */
  readonly flags?: number;
  readonly access?: Access;
  readonly effect?: Effect;
  /** The types of several results, which `result` nodes pick from. */
  readonly results?: readonly ValueType[];
  /** What an `operand`, `register` or `export` node stands for. `text` must identify it. */
  readonly machine?: Operand;
  /** The registers that a `machine` node must define, if they are chosen already. */
  readonly defines?: readonly Register[];
  /** A `machine` node's `Trait` bits. */
  readonly traits?: number;
}

export const noDetails: Details = {};

/** One operation of a block. docs/llc.md lists the operations. */
export class Node {
  readonly id: number;
  readonly op: string;
  readonly type: ValueType;
  readonly operands: Node[];
  details: Details;
  /** The position of the instruction that it came from. It is 0 for a constant, which goes next to its use. */
  order: number;
  origin: Instruction | undefined;
  readonly users = new Set<Node>();
  key = "";
  isDead = false;
  isQueued = false;

  constructor(
    id: number,
    op: string,
    type: ValueType,
    operands: Node[],
    details: Details,
    order: number,
    origin?: Instruction,
  ) {
    this.id = id;
    this.op = op;
    this.type = type;
    this.operands = operands;
    this.details = details;
    this.order = order;
    this.origin = origin;
  }

  /** The value of a scalar constant, zero-extended. */
  get constant(): bigint | undefined {
    return this.op === "constant" ? this.details.value : undefined;
  }

  get signedConstant(): bigint | undefined {
    return this.op === "constant" ? BigInt.asIntN(this.type.bits, this.details.value!) : undefined;
  }

  get text(): string {
    return this.details.text ?? "";
  }

  get index(): number {
    return this.details.index ?? 0;
  }

  get flags(): number {
    return this.details.flags ?? 0;
  }

  get access(): Access {
    if (!this.details.access) throw new Error(`a ${this.op} node touches no memory`);
    return this.details.access;
  }

  /** Whether it must be done even if nothing uses it. */
  get isRoot(): boolean {
    return this.details.effect !== undefined && this.details.effect.kind !== "read";
  }

  get hasOneUse(): boolean {
    if (this.users.size !== 1) return false;
    const [{ operands }] = this.users;
    return operands.indexOf(this) === operands.lastIndexOf(this);
  }

  /** Whether it is the constant, given signed or not. */
  is(value: bigint): boolean {
    return this.op === "constant" && this.details.value === BigInt.asUintN(this.type.bits, value);
  }

  hasFlag(flags: number): boolean {
    return (this.flags & flags) === flags;
  }
}

export function isSimpleAccess({ volatile, ordering }: Access): boolean {
  return !volatile && ordering === undefined;
}
