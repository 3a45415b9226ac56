// The values that the hardware, or a caller, puts in registers beside a function's arguments.
import { pointer, s32, s64, vector, type LowLevelType } from "../../../codegen/mir/low-level-type.ts";
import type { IrFunction } from "../../../ir/function.ts";
import {
  codeObjectVersion,
  isChain,
  isEntryPoint,
  isGraphics,
  isKernel,
  isShader,
  maxWorkItemId,
  numbersIn,
} from "../function-kinds.ts";
import { sgpr, vgpr, type GpuRegister } from "../machine/registers.ts";
import { AddressSpace, subtargetOf } from "../subtarget.ts";

const constantPointer = pointer(AddressSpace.constant, 64);

/** In the order in which MIR lists them. */
export const inputTypes = {
  privateSegmentBuffer: vector(4, s32),
  dispatchPtr: constantPointer,
  queuePtr: constantPointer,
  kernargSegmentPtr: constantPointer,
  dispatchID: s64,
  flatScratchInit: s64,
  privateSegmentSize: s32,
  firstKernArgPreloadReg: s32,
  workGroupIDX: s32,
  workGroupIDY: s32,
  workGroupIDZ: s32,
  workGroupInfo: s32,
  LDSKernelId: s32,
  privateSegmentWaveByteOffset: s32,
  implicitArgPtr: constantPointer,
  implicitBufferPtr: constantPointer,
  workItemIDX: s32,
  workItemIDY: s32,
  workItemIDZ: s32,
} satisfies Record<string, LowLevelType>;

export type Input = keyof typeof inputTypes;

export interface InputPlace {
  /** Undefined if it is on the stack, at `offset`. */
  readonly register?: GpuRegister;
  readonly offset?: number;
  /** The bits of the register that it takes, if it shares the register. */
  readonly mask?: number;
}

export const workGroupIds = ["workGroupIDX", "workGroupIDY", "workGroupIDZ"] as const;
export const workItemIds = ["workItemIDX", "workItemIDY", "workItemIDZ"] as const;
export const workItemIdBits = 10;

export function packedWorkItemId(register: GpuRegister, axis: number): InputPlace {
  return { register, mask: (2 ** workItemIdBits - 1) << (workItemIdBits * axis) };
}

/** Where a function that is called finds them. The scalar ones are in the order in which they are passed. */
export const calleeInputs: ReadonlyMap<Input, InputPlace> = new Map<Input, InputPlace>([
  ["dispatchPtr", { register: sgpr(4, 2) }],
  ["queuePtr", { register: sgpr(6, 2) }],
  ["implicitArgPtr", { register: sgpr(8, 2) }],
  ["dispatchID", { register: sgpr(10, 2) }],
  ...workGroupIds.map((id, axis) => [id, { register: sgpr(12 + axis) }] as const),
  ["LDSKernelId", { register: sgpr(15) }],
  ...workItemIds.map((id, axis) => [id, packedWorkItemId(vgpr(31), axis)] as const),
]);

/** The attributes, after `amdgpu-no-`, that together say that an input is not needed. */
const denials: Partial<Record<Input, readonly string[]>> = {
  dispatchPtr: ["dispatch-ptr"],
  queuePtr: ["queue-ptr"],
  implicitArgPtr: ["implicitarg-ptr"],
  dispatchID: ["dispatch-id"],
  flatScratchInit: ["flat-scratch-init"],
  LDSKernelId: ["lds-kernel-id"],
  workGroupIDX: ["workgroup-id-x", "cluster-id-x"],
  workGroupIDY: ["workgroup-id-y", "cluster-id-y"],
  workGroupIDZ: ["workgroup-id-z", "cluster-id-z"],
  workItemIDX: ["workitem-id-x"],
  workItemIDY: ["workitem-id-y"],
  workItemIDZ: ["workitem-id-z"],
};

export function isDenied(input: Input, ...holders: (Pick<IrFunction, "attributes"> | undefined)[]): boolean {
  const has = (name: string): boolean =>
    holders.some((holder) => holder?.attributes.getString(`amdgpu-no-${name}`) !== undefined);
  return denials[input]?.every(has) ?? false;
}

/** Where a kernel's own arguments start in its segment. */
export function explicitArgumentOffset(fn: IrFunction): number {
  return subtargetOf(fn).system === "unknown" ? 36 : 0;
}

export function implicitArgumentBytes(fn: IrFunction): number {
  if (isDenied("implicitArgPtr", fn)) return 0;
  if (subtargetOf(fn).system === "mesa3d") return 16;
  return numbersIn(fn, "amdgpu-implicitarg-num-bytes")?.[0] ?? (codeObjectVersion(fn.parent) >= 5 ? 256 : 56);
}

export function wantedInputs(fn: IrFunction): Set<Input> {
  const subtarget = subtargetOf(fn);
  const convention = fn.callingConvention;
  const [kernel, entry, compute] = [isKernel(convention), isEntryPoint(convention), !isGraphics(convention)];
  const isMesa = subtarget.system === "mesa3d";
  const hasRuntime = subtarget.isHsa || (isMesa && !isShader(convention));
  const unless = (input: Input): boolean => compute && !isDenied(input, fn);
  const hasGroupIds = compute || (subtarget.has("architected-sgprs") && /^amdgpu_(cs|gfx)$/.test(convention));
  const [y, z] = [1, 2].map((axis) => unless(workItemIds[axis]) && maxWorkItemId(fn, axis) > 0);
  const setsUpScratch = entry && !subtarget.has("architected-flat-scratch");
  const wanted: Partial<Record<Input, boolean>> = {
    privateSegmentBuffer: hasRuntime && !subtarget.usesFlatScratch,
    implicitBufferPtr: isMesa && isShader(convention),
    dispatchPtr: unless("dispatchPtr"),
    queuePtr: unless("queuePtr"),
    kernargSegmentPtr: kernel && (fn.args.length > 0 || implicitArgumentBytes(fn) > 0),
    dispatchID: unless("dispatchID"),
    flatScratchInit:
      setsUpScratch &&
      subtarget.has("flat-address-space") &&
      (subtarget.usesFlatScratch || (hasRuntime && unless("flatScratchInit"))),
    workGroupIDX: kernel || (hasGroupIds && !isDenied("workGroupIDX", fn)),
    workGroupIDY: hasGroupIds && !isDenied("workGroupIDY", fn),
    workGroupIDZ: hasGroupIds && !isDenied("workGroupIDZ", fn),
    LDSKernelId: !kernel && unless("LDSKernelId"),
    privateSegmentWaveByteOffset: setsUpScratch,
    implicitArgPtr: !entry && !isChain(convention) && !isDenied("implicitArgPtr", fn),
    workItemIDX: kernel || unless("workItemIDX"),
    workItemIDY: y || (entry && z),
    workItemIDZ: z,
  };
  return new Set((Object.keys(wanted) as Input[]).filter((input) => wanted[input]));
}
