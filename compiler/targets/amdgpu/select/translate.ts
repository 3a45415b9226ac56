// AMDGPU's side of the IR translator.
import type { AssemblyRegister, TranslatorTarget } from "../../../codegen/global-isel/translate/target.ts";
import { Translator } from "../../../codegen/global-isel/translate/translator.ts";
import { MachineFunction } from "../../../codegen/mir/function.ts";
import type { IrFunction } from "../../../ir/function.ts";
import type { Type } from "../../../ir/types.ts";
import { UnsupportedError } from "../../../passes/pass.ts";
import { lowerArguments } from "../calls/arguments.ts";
import { lowerCall } from "../calls/calls.ts";
import { lowerChainCall } from "../calls/chain-calls.ts";
import { lowerReturn } from "../calls/results.ts";
import { infoOf } from "../machine/function-info.ts";
import { machineFor } from "../machine/machine.ts";
import { classNamed, compareRegisters, findClass, findRegister, physical } from "../machine/registers.ts";
import { AddressSpace } from "../subtarget.ts";
import { intrinsicMemory } from "./intrinsic-memory.ts";

function classFor(
  { fn }: Translator,
  letter: string,
  bits: number,
): AssemblyRegister["registerClass"] | undefined {
  const isScalar = letter === "s" || letter === "r";
  if (bits <= 32) return findClass(isScalar ? "sreg_32" : `${letter}gpr_32`);
  return findClass(
    isScalar
      ? `sgpr_${bits}`
      : `${letter}reg_${bits}${infoOf(fn).subtarget.has("vgpr-align2") ? "_align2" : ""}`,
  );
}

function assemblyRegister(
  translator: Translator,
  constraint: string,
  type: Type | undefined,
): AssemblyRegister | undefined {
  if (/^[svar]$/.test(constraint) && type) {
    const registerClass = classFor(translator, constraint, translator.layout.sizeInBits(type));
    return registerClass && { registerClass };
  }
  const [, letter, first, last = first] = /^\{([sva])\[?(\d+)(?::(\d+))?\]?\}$/.exec(constraint) ?? [];
  const names =
    letter &&
    Array.from(
      { length: Math.min(33, Number(last) - Number(first) + 1) },
      (_, step) => `${letter}gpr${Number(first) + step}`,
    );
  const register = findRegister(names ? names.join("_") : constraint.slice(1, -1).toLowerCase());
  return (
    register && {
      register,
      registerClass: classFor(translator, letter ?? "s", register.bits) ?? classNamed("sreg_32"),
    }
  );
}

const target: TranslatorTarget = {
  lowerArguments,
  lowerReturn,
  lowerCall,
  assemblyRegister,
  lowerIntrinsic(translator, call) {
    const isChainCall = call.intrinsic === "llvm.amdgcn.cs.chain";
    if (isChainCall) lowerChainCall(translator, call);
    return isChainCall;
  },
  intrinsicMemory,
  memoryFlags: (instruction) =>
    ["noclobber", "last.use"].flatMap((name) =>
      instruction.getMetadata(`amdgpu.${name}`) ? `amdgpu-${name.replace(".", "-")}` : [],
    ),
  fusesMultiplyAdd({ fn }, bits) {
    const { subtarget, mode } = infoOf(fn);
    if (bits !== 32)
      return bits === 64 || (subtarget.has("16-bit-insts") && mode["fp64-fp16-output-denormals"]);
    const [isFast, hasAccumulating] = [subtarget.has("fast-fmaf"), subtarget.has("dl-insts")];
    if (!subtarget.has("mad-mac-f32-insts")) return isFast;
    return mode["fp32-output-denormals"] ? isFast || hasAccumulating : isFast && hasAccumulating;
  },
  isConstantAddressSpace: (space) => space === AddressSpace.constant || space === AddressSpace.constant32,
  compareRegisters: (a, b) => compareRegisters(physical(a), physical(b)),
};

export function translate(ir: IrFunction, optimises: boolean): MachineFunction {
  if (ir.callingConvention === "amdgpu_gfx_whole_wave") throw new UnsupportedError("whole-wave functions");
  const fn = new MachineFunction(ir, machineFor(ir));
  new Translator(fn, target, optimises && !ir.attributes.has("optnone")).run();
  return fn;
}
