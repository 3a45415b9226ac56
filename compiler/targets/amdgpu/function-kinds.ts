// What a function's calling convention and attributes say about how it runs.
import type { IrFunction } from "../../ir/function.ts";
import type { Module } from "../../ir/module.ts";
import { subtargetOf } from "./subtarget.ts";

export const isKernel = (convention: string): boolean =>
  convention === "amdgpu_kernel" || convention === "spir_kernel";
export const isChain = (convention: string): boolean => convention.startsWith("amdgpu_cs_chain");
export const isShader = (convention: string): boolean => /^amdgpu_[vlhegpc]s/.test(convention);
export const isGraphics = (convention: string): boolean =>
  isShader(convention) || convention.startsWith("amdgpu_gfx");
export const isEntryPoint = (convention: string): boolean =>
  isKernel(convention) || (isShader(convention) && !isChain(convention));

export function codeObjectVersion(module: Module): number {
  return Number(module.integerFlag("amdhsa_code_object_version") ?? 600n) / 100;
}

/** The numbers in an attribute such as `"1,256"`. */
export function numbersIn(fn: IrFunction, attribute: string): number[] | undefined {
  return fn.attributes.getString(attribute)?.split(",").map(Number);
}

export function requiredGroupSize(fn: IrFunction): number[] | undefined {
  const node = fn.getMetadata("reqd_work_group_size");
  return node && [0, 1, 2].map((axis) => Number(node.integerAt(axis)));
}

export function maxGroupSize(fn: IrFunction): number {
  const isOneWave = isShader(fn.callingConvention) && !fn.callingConvention.startsWith("amdgpu_cs");
  return (
    numbersIn(fn, "amdgpu-flat-work-group-size")?.[1] ?? (isOneWave ? subtargetOf(fn).wavefrontSize : 1024)
  );
}

export function maxWorkItemId(fn: IrFunction, axis: number): number {
  return (requiredGroupSize(fn)?.[axis] ?? maxGroupSize(fn)) - 1;
}

/** The fewest waves that must fit on an execution unit, which limits the registers of each. */
function minWavesPerUnit(fn: IrFunction): number {
  const { wavefrontSize, unitsPerGroup } = subtargetOf(fn);
  const forOneGroup = Math.ceil(Math.ceil(maxGroupSize(fn) / wavefrontSize) / unitsPerGroup);
  return Math.max(forOneGroup, numbersIn(fn, "amdgpu-waves-per-eu")?.[0] ?? 1);
}

/** For the subtargets before gfx10. */
export function maxVectorRegisters(fn: IrFunction): number {
  const [total, granule] = subtargetOf(fn).has("gfx90a-insts") ? [512, 8] : [256, 4];
  const limit = Math.min(256, Math.floor(total / minWavesPerUnit(fn) / granule) * granule);
  return Math.min(limit, numbersIn(fn, "amdgpu-num-vgpr")?.[0] || limit);
}

/** How many waves can share an execution unit, given the local memory of each work-group. */
export function occupancy(fn: IrFunction, localSize: number): number {
  const subtarget = subtargetOf(fn);
  const { wavefrontSize, unitsPerGroup, maxWavesPerUnit } = subtarget;
  const slots = maxWavesPerUnit * unitsPerGroup;
  const isWide = subtarget.has("gfx10-insts") && !subtarget.has("cumode");
  const groupsByMemory = Math.floor((subtarget.localMemorySize * (isWide ? 2 : 1)) / Math.max(localSize, 1));
  const sizes = [numbersIn(fn, "amdgpu-flat-work-group-size")?.[0] ?? 1, maxGroupSize(fn)];
  const waves = sizes.map((size) => {
    const perGroup = Math.ceil(size / wavefrontSize);
    const groups = perGroup === 1 ? slots : Math.min(Math.floor(slots / perGroup), isWide ? 32 : 16);
    return perGroup * Math.min(groups, groupsByMemory);
  });
  const best = Math.max(1, Math.ceil(Math.max(...waves) / unitsPerGroup));
  return Math.min(best, maxWavesPerUnit, numbersIn(fn, "amdgpu-waves-per-eu")?.[1] ?? Infinity);
}
