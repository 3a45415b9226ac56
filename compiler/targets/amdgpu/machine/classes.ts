import type { MachineFunction } from "../../../codegen/mir/function.ts";
import type { Register, RegisterClass } from "../../../codegen/mir/registers.ts";
import { infoOf } from "./function-info.ts";
import { classHasFile, classNamed, isVectorRegister, physical } from "./registers.ts";

export function laneMaskClass(fn: MachineFunction): RegisterClass {
  return classNamed(infoOf(fn).subtarget.wavefrontSize === 64 ? "sreg_64_xexec" : "sreg_32_xm0_xexec");
}

export function scalarClass(words: number): RegisterClass {
  return classNamed(words === 1 ? "sreg_32_xm0_xexec" : words === 2 ? "sreg_64_xexec" : `sgpr_${32 * words}`);
}

export function vectorClass(words: number): RegisterClass {
  return classNamed(words === 1 ? "vgpr_32" : `vreg_${32 * words}_align2`);
}

/** Whether it has a value for each lane. */
export function isVector(register: Register): boolean {
  if (register.kind === "physical") return isVectorRegister(physical(register));
  return register.registerClass ? !classHasFile(register.registerClass, "sgpr") : register.bank === "vgpr";
}

export function wordsOf(register: Register): number {
  return Math.ceil(
    (register.kind === "physical" ? register.bits : (register.registerClass ?? register.type)!.bits) / 32,
  );
}
