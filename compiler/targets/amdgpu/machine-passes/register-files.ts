// The scalar and the vector registers, as the allocator sees them.
import type { RegisterFile } from "../../../codegen/machine-passes/register-file.ts";
import type { MachineFunction } from "../../../codegen/mir/function.ts";
import { s32 } from "../../../codegen/mir/low-level-type.ts";
import { MemoryFlag } from "../../../codegen/mir/operands.ts";
import { UnsupportedError } from "../../../passes/pass.ts";
import { isCalleeSaved } from "../calls/conventions.ts";
import { privateMemory } from "../calls/transfers.ts";
import { maxVectorRegisters } from "../function-kinds.ts";
import { scalarClass, vectorClass, wordsOf } from "../machine/classes.ts";
import { infoOf } from "../machine/function-info.ts";
import {
  classContains,
  classHasFile,
  physical,
  scalarAlignment,
  sgpr,
  subRegisterName,
  subRegisterRange,
  tuple,
  type GpuRegister,
} from "../machine/registers.ts";

const addressableScalars = 102;

function commonParts(
  file: "sgpr" | "vgpr",
  size: number,
  reserved: readonly GpuRegister[],
): Omit<RegisterFile, "newRegister" | "newSlot" | "save" | "restore"> {
  const words = Array.from({ length: size }, (_, index) => index);
  const isFree = words.map(
    (word) =>
      !reserved.some((kept) => kept.file === file && word >= kept.index && word < kept.index + kept.count),
  );
  const clobbered = words.filter((index) => !isCalleeSaved({ file, index }));
  return {
    size,
    holds: (register) =>
      register.kind === "physical"
        ? physical(register).file === file
        : classHasFile(register.registerClass!, file),
    wordsOf({ register, subRegister }) {
      if (register.kind === "physical")
        return { first: physical(register).index, count: physical(register).count };
      return subRegister ? subRegisterRange(subRegister) : { first: 0, count: wordsOf(register) };
    },
    fits(register, first) {
      const count = wordsOf(register);
      if (first % (file === "sgpr" ? scalarAlignment(count) : Math.min(count, 2)) !== 0) return false;
      for (let word = first; word < first + count; word++) if (!isFree[word]) return false;
      return (
        !register.registerClass!.name.includes("CCR") ||
        classContains(register.registerClass!, tuple(file, first, count))
      );
    },
    physical: (first, count) => tuple(file, first, count),
    clobbers: ({ opcode }) => (opcode === "SI_CALL" ? clobbered : []),
    subRegister: (word) => subRegisterName(word),
  };
}

export function scalarFile(fn: MachineFunction): RegisterFile {
  const { scratchRSrcReg } = infoOf(fn);
  return {
    // Beside the stack's descriptor: the return address, the stack pointer and the frame pointer.
    ...commonParts("sgpr", addressableScalars, [scratchRSrcReg, sgpr(30, 2), sgpr(32, 2)]),
    newRegister: (count) => fn.newRegister(scalarClass(count)),
    newSlot: () => fn.frame.addObject(4, 4, { type: "spill-slot", stackId: "sgpr-spill" }),
    save: (builder, word, object) =>
      void builder.emit("SI_SPILL_S32_SAVE", [], [word, { kind: "stack", object }]),
    restore: (builder, word, object) =>
      void builder.emit("SI_SPILL_S32_RESTORE", [word], [{ kind: "stack", object }]),
  };
}

export function vectorFile(fn: MachineFunction): RegisterFile {
  const { wwmReservedRegs, stackPtrOffsetReg } = infoOf(fn);
  if (fn.virtualRegisters.some(({ registerClass }) => registerClass?.name.startsWith("A")))
    throw new UnsupportedError("accumulator registers");
  return {
    ...commonParts("vgpr", maxVectorRegisters(fn.ir), wwmReservedRegs),
    newRegister: (count) => fn.newRegister(vectorClass(count)),
    newSlot: () => fn.frame.addObject(4, 4, { type: "spill-slot" }),
    save(builder, word, object) {
      builder.emit("SI_SPILL_V32_SAVE", [], [word, { kind: "stack", object }, stackPtrOffsetReg, 0]).memory =
        [privateMemory(MemoryFlag.store, s32, 4, { kind: "stack", object })];
    },
    restore(builder, word, object) {
      builder.emit("SI_SPILL_V32_RESTORE", [word], [{ kind: "stack", object }, stackPtrOffsetReg, 0]).memory =
        [privateMemory(MemoryFlag.load, s32, 4, { kind: "stack", object })];
    },
  };
}

/** The 32-bit register that a unit belongs to, for the lists of live-ins. */
export function allocatableRegisterOf(unit: number): GpuRegister | undefined {
  for (const [file, size] of [
    ["sgpr", 106],
    ["vgpr", 256],
  ] as const) {
    const index = (unit - tuple(file, 0).units[0]) >> 1;
    if (index >= 0 && index < size) return tuple(file, index);
  }
  return undefined;
}
