// AMDGPU, as machine IR sees it.
import type { MachineFunction } from "../../../codegen/mir/function.ts";
import type { MachineInstruction } from "../../../codegen/mir/instruction.ts";
import type { Machine, OpcodeDescription, Vocabulary } from "../../../codegen/mir/machine.ts";
import { noRegister, overlap, type PhysicalRegister } from "../../../codegen/mir/registers.ts";
import type { IrFunction } from "../../../ir/function.ts";
import { maxVectorRegisters } from "../function-kinds.ts";
import { AddressSpace, subtargetOf } from "../subtarget.ts";
import { parseDelay, printDelay } from "./delay-mnemonics.ts";
import { GpuFunctionInfo, infoOf } from "./function-info.ts";
import { findOpcode, opcodeNamed } from "./opcodes.ts";
import {
  classContains,
  classHasFile,
  findClass,
  findRegister,
  isVectorRegister,
  physical,
  register,
  vcc,
} from "./registers.ts";
import { listIn, tables } from "./tables.ts";

const vocabularies = new Map<Vocabulary, Set<string>>([
  ["bank", new Set(["sgpr", "vgpr", "agpr", "vcc"])],
  ["register-flag", new Set(["WWM_REG"])],
]);

function knows(vocabulary: Vocabulary, name: string): boolean {
  if (!vocabularies.has(vocabulary)) vocabularies.set(vocabulary, new Set(listIn(tables.names, vocabulary)));
  return vocabularies.get(vocabulary)?.has(name) === true;
}

function isReserved(candidate: PhysicalRegister, fn: MachineFunction): boolean {
  const { file, index, count, name } = physical(candidate);
  if (file === "special") return name !== "scc" && !overlap(candidate, vcc);
  if (file === "ttmp" || index + count > (file === "sgpr" ? 96 : maxVectorRegisters(fn.ir))) return true;
  const info = infoOf(fn);
  const kept = [
    info.scratchRSrcReg,
    info.frameOffsetReg,
    info.stackPtrOffsetReg,
    info.vgprForAGPRCopy,
    info.sgprForEXECCopy,
    ...info.wwmReservedRegs,
    ...info.spillPhysVGPRs,
  ];
  return kept.some((other) => other && overlap(other, candidate));
}

/** Each register must be of the file and the size that its place takes. */
function verify({ opcode, operands }: MachineInstruction): string | undefined {
  for (const [index, { registerClass }] of opcodeNamed(opcode).operands.entries()) {
    const operand = operands[index];
    if (
      !registerClass ||
      operand.kind !== "register" ||
      operand.register === noRegister ||
      operand.subRegister
    )
      continue;
    const { register: given } = operand;
    if (given.kind === "physical") {
      const actual = physical(given);
      const fits = isVectorRegister(actual)
        ? classHasFile(registerClass, "vgpr") || classHasFile(registerClass, "agpr")
        : actual.file === "special" || classContains(registerClass, actual);
      if (!fits || (actual.file !== "special" && actual.bits !== registerClass.bits))
        return "Illegal physical register for instruction";
    } else if (given.registerClass && given.registerClass.bits > 1) {
      const { registerClass: actual } = given;
      const sharesFile = (["sgpr", "vgpr", "agpr"] as const).some(
        (file) => classHasFile(actual, file) && classHasFile(registerClass, file),
      );
      if (!sharesFile || actual.bits !== registerClass.bits)
        return "Illegal virtual register for instruction";
    }
  }
  return undefined;
}

const wave64: Machine = {
  describe: findOpcode,
  register: findRegister,
  registerClass: findClass,
  knows,
  isReserved,
  verify,
  addressSpaceOf: (name) =>
    name === "stack"
      ? AddressSpace.private
      : name.startsWith("custom")
        ? AddressSpace.flat
        : AddressSpace.constant,
  parseImmediate: (opcode, mnemonic) => (opcode === "S_DELAY_ALU" ? parseDelay(mnemonic) : undefined),
  printImmediate: (opcode, value) => (opcode === "S_DELAY_ALU" ? printDelay(value) : undefined),
  createInfo: (fn) => new GpuFunctionInfo(fn),
};

function describeForWave32(opcode: string): OpcodeDescription | undefined {
  const description = findOpcode(opcode);
  if (!description?.implicitDefs.includes(vcc) && !description?.implicitUses.includes(vcc))
    return description;
  const narrow = (registers: readonly PhysicalRegister[]): PhysicalRegister[] =>
    registers.map((other) => (other === vcc ? register("vcc_lo") : other));
  return {
    ...description,
    implicitDefs: narrow(description.implicitDefs),
    implicitUses: narrow(description.implicitUses),
  };
}

const wave32: Machine = { ...wave64, describe: describeForWave32 };

export function machineFor(fn: IrFunction): Machine {
  return subtargetOf(fn).wavefrontSize === 32 ? wave32 : wave64;
}
