// What the runtime reads to launch a kernel: its descriptor, and its entry in the metadata.
import { stringify } from "yaml";
import type { MachineFunction } from "../../../codegen/mir/function.ts";
import { alignTo } from "../../../ir/data-layout.ts";
import type { IrFunction } from "../../../ir/function.ts";
import { implicitArgumentOffset } from "../calls/input-values.ts";
import { implicitArgumentBytes, isDenied, workGroupIds, workItemIds, type Input } from "../calls/inputs.ts";
import { kernelLayout, type KernelArgument } from "../calls/kernel-arguments.ts";
import { maxGroupSize, requiredGroupSize } from "../function-kinds.ts";
import { infoOf } from "../machine/function-info.ts";
import { AddressSpace } from "../subtarget.ts";
import { symbolName } from "./operands.ts";
import type { Resources } from "./resources.ts";

export interface Kernel {
  readonly fn: MachineFunction;
  readonly resources: Resources;
}

const userInputs = {
  private_segment_buffer: "privateSegmentBuffer",
  dispatch_ptr: "dispatchPtr",
  queue_ptr: "queuePtr",
  kernarg_segment_ptr: "kernargSegmentPtr",
  dispatch_id: "dispatchID",
  flat_scratch_init: "flatScratchInit",
} as const;

/** VCC, FLAT_SCRATCH and XNACK_MASK follow the numbered scalar registers. */
const specialScalars = 6;

function segmentSize(fn: MachineFunction): number {
  const implicit = implicitArgumentBytes(fn.ir);
  return alignTo(
    implicit > 0 ? implicitArgumentOffset(fn) + implicit : infoOf(fn).values.explicitKernArgSize,
    4,
  );
}

/** What both forms of the descriptor say. */
interface Settings extends Record<
  "userScalars" | "workItemAxes" | "sgprs" | "vgprs" | "usesStack" | "narrowDenormals" | "wideDenormals",
  number
> {
  readonly has: (input: Input) => number;
}

function settingsOf({ fn, resources }: Kernel): Settings {
  const { inputs, mode } = infoOf(fn);
  const has = (input: Input): number => Number(inputs.has(input));
  const inputCount = (file: string): number =>
    Math.max(
      1,
      ...[...inputs.values()].map(({ register }) =>
        register?.file === file ? register.index + register.count : 0,
      ),
    );
  return {
    has,
    userScalars: Object.values(userInputs).reduce(
      (sum, input) => sum + (inputs.get(input)?.register?.count ?? 0),
      0,
    ),
    workItemAxes: workItemIds.findLastIndex((id) => inputs.has(id)),
    sgprs: Math.max(resources.sgprs, inputCount("sgpr")),
    vgprs: Math.max(resources.vgprs, inputCount("vgpr")),
    usesStack: Number(resources.stackSize > 0 || fn.frame.hasCalls),
    narrowDenormals: Number(mode["fp32-input-denormals"]) | (Number(mode["fp32-output-denormals"]) << 1),
    wideDenormals:
      Number(mode["fp64-fp16-input-denormals"]) | (Number(mode["fp64-fp16-output-denormals"]) << 1),
  };
}

export function descriptorLines(kernel: Kernel): string[] {
  const { fn, resources } = kernel;
  const { values, mode } = infoOf(fn);
  const settings = settingsOf(kernel);
  const fields = {
    group_segment_fixed_size: values.ldsSize,
    private_segment_fixed_size: resources.stackSize,
    kernarg_size: segmentSize(fn),
    user_sgpr_count: settings.userScalars,
    ...Object.fromEntries(
      Object.entries(userInputs).map(([name, input]) => [`user_sgpr_${name}`, settings.has(input)]),
    ),
    uses_dynamic_stack: Number(resources.hasDynamicStack),
    system_sgpr_private_segment_wavefront_offset: settings.usesStack,
    ...Object.fromEntries(
      workGroupIds.map((id, axis) => [`system_sgpr_workgroup_id_${"xyz"[axis]}`, settings.has(id)]),
    ),
    system_vgpr_workitem_id: settings.workItemAxes,
    next_free_vgpr: settings.vgprs,
    next_free_sgpr: settings.sgprs,
    accum_offset: alignTo(settings.vgprs, 4),
    reserve_vcc: 1,
    reserve_flat_scratch: 1,
    float_denorm_mode_32: settings.narrowDenormals,
    float_denorm_mode_16_64: settings.wideDenormals,
    dx10_clamp: Number(mode["dx10-clamp"]),
    ieee_mode: Number(mode.ieee),
  };
  const lines = Object.entries(fields).map(([name, value]) => `\t.amdhsa_${name} ${value}`);
  return [
    '.section\t.rodata,"a",@progbits',
    ".p2align\t6, 0x0",
    `.amdhsa_kernel ${symbolName(fn.ir)}`,
    ...lines,
    ".end_amdhsa_kernel",
  ];
}

/** Outside HSA the loader is given the values of the hardware's own registers. */
export function configurationLines(kernel: Kernel): string[] {
  const { values, mode } = infoOf(kernel.fn);
  const { has, ...settings } = settingsOf(kernel);
  const granules = (count: number): number => Math.ceil(count / 8) - 1;
  const modes =
    (settings.narrowDenormals << 16) |
    (settings.wideDenormals << 18) |
    (Number(mode["dx10-clamp"]) << 21) |
    (Number(mode.ieee) << 23);
  const groupIds = workGroupIds.reduce((bits, id, axis) => bits | (has(id) << (7 + axis)), 0);
  const registers = {
    0xb848: granules(settings.vgprs) | (granules(settings.sgprs + specialScalars) << 6) | modes,
    0xb84c:
      settings.usesStack |
      (settings.userScalars << 1) |
      groupIds |
      (settings.workItemAxes << 11) |
      (Math.ceil(values.ldsSize / 512) << 15),
    0xb860: Math.ceil((kernel.resources.stackSize * 64) / 1024) << 12,
  };
  return [
    '.section\t.AMDGPU.config,"",@progbits',
    ...Object.entries(registers)
      .flat()
      .map((word) => `.long\t${word}`),
  ];
}

const spaceNames = ["generic", "global", "region", "local", "constant", "private"];

function argumentEntry({ argument: { type, name, attributes }, offset, size }: KernelArgument): object {
  const space = type.kind === "pointer" && !attributes.has("byref") ? type.addressSpace : undefined;
  const isShared = space === AddressSpace.local;
  return {
    ".address_space": space === undefined ? undefined : spaceNames[space],
    ".name": name || undefined,
    ".offset": offset,
    ".pointee_align": isShared ? (attributes.get("align") ?? 1) : undefined,
    ".size": size,
    ".value_kind": space === undefined ? "by_value" : isShared ? "dynamic_shared_pointer" : "global_buffer",
  };
}

const perAxis = (name: string, offset: number, size: number): [string, number, number][] =>
  [0, 1, 2].map((axis) => [`${name}_${"xyz"[axis]}`, offset + axis * size, size]);

/** The arguments that the runtime adds, each with its offset among them, its size and what says it is not needed. */
const hiddenArguments: readonly (readonly [name: string, offset: number, size: number, denial?: string])[] = [
  ...perAxis("block_count", 0, 4),
  ...perAxis("group_size", 12, 2),
  ...perAxis("remainder", 18, 2),
  ...perAxis("global_offset", 40, 8),
  ["grid_dims", 64, 2],
  ["hostcall_buffer", 80, 8, "hostcall-ptr"],
  ["multigrid_sync_arg", 88, 8, "multigrid-sync-arg"],
  ["heap_v1", 96, 8, "heap-ptr"],
  ["default_queue", 104, 8, "default-queue"],
  ["completion_action", 112, 8, "completion-action"],
  ["queue_ptr", 200, 8, "queue-ptr"],
];

function hiddenEntries(fn: MachineFunction): object[] {
  const isWanted = (ir: IrFunction, denial?: string): boolean =>
    !isDenied("implicitArgPtr", ir) && ir.attributes.getString(`amdgpu-no-${denial}`) === undefined;
  return hiddenArguments
    .filter(
      ([, offset, size, denial]) => isWanted(fn.ir, denial) && offset + size <= implicitArgumentBytes(fn.ir),
    )
    .map(([name, offset, size]) => ({
      ".offset": implicitArgumentOffset(fn) + offset,
      ".size": size,
      ".value_kind": `hidden_${name}`,
    }));
}

function kernelEntry(kernel: Kernel): object {
  const { fn, resources } = kernel;
  const { values, subtarget } = infoOf(fn);
  const { sgprs, vgprs } = settingsOf(kernel);
  return {
    ".agpr_count": 0,
    ".args": [
      ...kernelLayout(fn.ir)
        .args.filter(({ size }) => size > 0)
        .map(argumentEntry),
      ...hiddenEntries(fn),
    ],
    ".group_segment_fixed_size": values.ldsSize,
    ".kernarg_segment_align": values.maxKernArgAlign,
    ".kernarg_segment_size": segmentSize(fn),
    ".max_flat_workgroup_size": maxGroupSize(fn.ir),
    ".name": fn.name,
    ".private_segment_fixed_size": resources.stackSize,
    ".reqd_workgroup_size": requiredGroupSize(fn.ir),
    ".sgpr_count": sgprs + specialScalars,
    ".symbol": `${fn.name}.kd`,
    ".uses_dynamic_stack": resources.hasDynamicStack,
    ".vgpr_count": vgprs,
    ".wavefront_size": subtarget.wavefrontSize,
  };
}

export function metadataText(kernels: readonly Kernel[], targetId: string): string {
  const document = {
    "amdhsa.kernels": kernels.map(kernelEntry),
    "amdhsa.target": targetId,
    "amdhsa.version": [1, 2],
  };
  return `\t.amdgpu_metadata\n---\n${stringify(document, { lineWidth: 0, version: "1.1" })}...\n\n\t.end_amdgpu_metadata\n`;
}
