import type { Instruction } from "../../../ir/instruction.ts";
import type { CallInstruction } from "../../../ir/instructions/calls.ts";
import type { Type } from "../../../ir/types.ts";
import type { Value } from "../../../ir/value.ts";
import type { MemoryOperand } from "../../mir/operands.ts";
import type { PhysicalRegister, RegisterClass, VirtualRegister } from "../../mir/registers.ts";
import type { Translator } from "./translator.ts";

/** What an inline assembly constraint asks for. */
export interface AssemblyRegister {
  readonly registerClass: RegisterClass & { readonly id: number };
  /** Set if the constraint names one. */
  readonly register?: PhysicalRegister;
}

/** What the translator leaves to a target. */
export interface TranslatorTarget {
  /** Defines the registers of each argument. */
  lowerArguments(translator: Translator, registers: readonly (readonly VirtualRegister[])[]): void;
  lowerReturn(translator: Translator, value: Value | undefined): void;
  lowerCall(translator: Translator, call: CallInstruction): void;
  /** Returns whether it has translated the call, which it does for an intrinsic that is more than one instruction. */
  lowerIntrinsic(translator: Translator, call: CallInstruction): boolean;
  assemblyRegister(
    translator: Translator,
    constraint: string,
    type: Type | undefined,
  ): AssemblyRegister | undefined;
  /** The memory that one of the target's intrinsics reaches. */
  intrinsicMemory(translator: Translator, call: CallInstruction): MemoryOperand | undefined;
  memoryFlags(instruction: Instruction): readonly string[];
  /** Whether one fused instruction is faster than a multiplication and an addition of this width. */
  fusesMultiplyAdd(translator: Translator, bits: number): boolean;
  isConstantAddressSpace(addressSpace: number): boolean;
  /** The order of a block's live-ins. */
  readonly compareRegisters: (a: PhysicalRegister, b: PhysicalRegister) => number;
}
