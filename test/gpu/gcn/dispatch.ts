// What the driver and the hardware set up before a kernel's first instruction.
import type { Launch } from "../kernels.ts";
import { garbage, GlobalMemory } from "./memory.ts";
import { dataAddress, type Program } from "./program.ts";
import { exec, laneCount, Wave } from "./wave.ts";

const scratchAddress = 2 ** 35;
const dynamicStackSize = 4096;
/** Scalar loads may be widened past the end of what they read. */
const padded = (bytes: Buffer): Buffer => Buffer.concat([bytes, Buffer.alloc(64)]);

function kernelArguments({ metadata }: Program, { grid, block, args }: Launch, memory: GlobalMemory): Buffer {
  const segment = Buffer.alloc(metadata[".kernarg_segment_size"]);
  const hidden: Record<string, number> = { hidden_block_count_x: grid, hidden_group_size_x: block };
  for (const [index, { ".offset": offset, ".size": size, ".value_kind": kind }] of metadata[
    ".args"
  ].entries()) {
    if (kind === "global_buffer") segment.writeBigUInt64LE(BigInt(memory.map(args[index].bytes)), offset);
    else if (kind === "by_value") args[index].bytes.copy(segment, offset, 0, size);
    else if (/^hidden_(block_count|group_size|grid_dims)/.test(kind))
      segment.writeUIntLE(hidden[kind] ?? 1, offset, size);
  }
  return segment;
}

function dispatchPacket({ grid, block }: Launch): Buffer {
  const packet = Buffer.alloc(64);
  [block, 1, 1].forEach((size, axis) => packet.writeUInt16LE(size, 4 + 2 * axis));
  [grid * block, 1, 1].forEach((size, axis) => packet.writeUInt32LE(size, 12 + 4 * axis));
  return packet;
}

/** A descriptor's field, the registers that it asks for, and their value. */
type Preload = readonly [field: string, count: number, value: number];

function preload(wave: Wave, { descriptor }: Program, first: number, preloads: readonly Preload[]): number {
  for (const [field, count, value] of preloads) {
    if ((descriptor[field] ?? 0) === 0) continue;
    wave.write({ kind: "scalar", first, count }, BigInt(value));
    first += count;
  }
  return first;
}

/** The waves of each work group, ready to run. */
export function* workGroups(program: Program, launch: Launch): Iterable<Wave[]> {
  const { descriptor, metadata } = program;
  const global = new GlobalMemory();
  global.map(padded(program.data), dataAddress);
  const argumentsAddress = global.map(padded(kernelArguments(program, launch, global)));
  const packetAddress = global.map(dispatchPacket(launch));
  // Where the descriptor has an expression, the metadata has its value.
  const stackSize =
    (descriptor.private_segment_fixed_size || metadata[".private_segment_fixed_size"]) +
    (metadata[".uses_dynamic_stack"] ? dynamicStackSize : 0);
  const vectorRegisterCount = descriptor.next_free_vgpr || metadata[".vgpr_count"];

  function startWave(group: number, local: Buffer, index: number): Wave {
    const waveOffset = (index + 1) * 2 ** 20;
    const scratch = Buffer.alloc(stackSize * laneCount, garbage);
    const wave = new Wave({
      global,
      local,
      scratch,
      scratchAddress: scratchAddress + waveOffset,
      vectorRegisterCount,
    });
    const userCount = preload(wave, program, 0, [
      ["user_sgpr_private_segment_buffer", 4, scratchAddress],
      ["user_sgpr_dispatch_ptr", 2, packetAddress],
      ["user_sgpr_queue_ptr", 2, 0],
      ["user_sgpr_kernarg_segment_ptr", 2, argumentsAddress],
      ["user_sgpr_dispatch_id", 2, 0],
      ["user_sgpr_flat_scratch_init", 2, scratchAddress],
      ["user_sgpr_private_segment_size", 1, stackSize],
    ]);
    preload(wave, program, descriptor.user_sgpr_count ?? userCount, [
      ["system_sgpr_workgroup_id_x", 1, group],
      ["system_sgpr_workgroup_id_y", 1, 0],
      ["system_sgpr_workgroup_id_z", 1, 0],
      ["system_sgpr_workgroup_info", 1, 0],
      ["system_sgpr_private_segment_wavefront_offset", 1, waveOffset],
    ]);
    wave.write(exec, BigInt.asUintN(Math.min(laneCount, launch.block - index * laneCount), -1n));
    for (const lane of wave.activeLanes())
      wave.write({ kind: "vector", first: 0, count: 1 }, BigInt(index * laneCount + lane), lane);
    wave.pc = program.entry;
    return wave;
  }

  for (let group = 0; group < launch.grid; group++) {
    const local = Buffer.alloc(descriptor.group_segment_fixed_size ?? 0, garbage);
    yield Array.from({ length: Math.ceil(launch.block / laneCount) }, (_, index) =>
      startWave(group, local, index),
    );
  }
}
