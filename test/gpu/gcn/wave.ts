// The state of 64 lanes that run in step. Its accessors enforce what the hardware leaves to the compiler.
import { garbage, type GlobalMemory } from "./memory.ts";
import { firstAccumulator, special, type Registers } from "./syntax.ts";

export const laneCount = 64;
export const vcc: Registers = { kind: "scalar", first: special.vcc, count: 2 };
export const exec: Registers = { kind: "scalar", first: special.exec, count: 2 };

/** Vector and local accesses each end in order. Scalar loads end in any order. */
export type Queue = "vector" | "local" | "scalar";

export interface WaveResources {
  readonly global: GlobalMemory;
  readonly local: Buffer;
  /** The lanes' private memories, one after another. */
  readonly scratch: Buffer;
  readonly scratchAddress: number;
  readonly vectorRegisterCount: number;
}

/** What an instruction does to a wave. */
export type Step = (wave: Wave) => void;

export class Wave {
  readonly resources: WaveResources;
  state: "running" | "at barrier" | "ended" = "running";
  /** The address of the next instruction. */
  pc = 0;
  scc = false;
  /** Counts wait states: one for each instruction, and more for `s_nop`. */
  clock = 0;
  /** The operands, such as `SRC0`, that `s_set_gpr_idx_on` has made relative to `m0`. */
  indexed: readonly string[] = [];
  private readonly words = {
    scalar: new Uint32Array(128).fill(garbage * 0x01010101),
    vector: new Uint32Array(2 * firstAccumulator * laneCount).fill(garbage * 0x01010101),
  };
  private readonly inFlight: Record<Queue, (Registers | undefined)[]> = { vector: [], local: [], scalar: [] };
  private readonly awaited = { scalar: new Uint16Array(128), vector: new Uint16Array(2 * firstAccumulator) };
  private readonly vectorUnitWroteAt = new Float64Array(128).fill(-Infinity);

  constructor(resources: WaveResources) {
    this.resources = resources;
  }

  private slot(kind: Registers["kind"], register: number, lane: number): number {
    if (kind === "scalar") return register;
    if (register % firstAccumulator >= this.resources.vectorRegisterCount)
      throw new Error(`v${register} is beyond the registers that the kernel declares`);
    return register * laneCount + lane;
  }

  private requireSettled({ kind, first, count }: Registers, use: string): void {
    for (let register = first; register < first + count; register++) {
      if (this.awaited[kind][register])
        throw new Error(`${kind[0]}${register} is ${use} before its load was waited for`);
    }
  }

  read(registers: Registers, lane = 0): bigint {
    this.requireSettled(registers, "read");
    const { kind, first, count } = registers;
    let value = BigInt(this.words[kind][this.slot(kind, first + count - 1, lane)]);
    for (let register = first + count - 2; register >= first; register--)
      value = (value << 32n) | BigInt(this.words[kind][this.slot(kind, register, lane)]);
    return value;
  }

  write(registers: Registers, value: bigint, lane = 0): void {
    this.requireSettled(registers, "overwritten");
    this.deliver(registers, value, lane);
  }

  /** Writes a load's result, which may follow another to the same registers. */
  deliver({ kind, first, count }: Registers, value: bigint, lane = 0): void {
    for (let register = first; register < first + count; register++, value >>= 32n)
      this.words[kind][this.slot(kind, register, lane)] = Number(BigInt.asUintN(32, value));
  }

  writeFromVectorUnit(registers: Registers, value: bigint): void {
    this.write(registers, value);
    this.vectorUnitWroteAt.fill(this.clock, registers.first, registers.first + registers.count);
  }

  /** Some instructions do not wait for a scalar register that the vector unit is still writing. */
  requireWaitStates({ kind, first, count }: Registers, needed: number): void {
    if (kind !== "scalar") return;
    const passed = this.clock - 1 - Math.max(...this.vectorUnitWroteAt.subarray(first, first + count));
    if (passed < needed) throw new Error(`hazard: s${first} needs ${needed} wait states, and has ${passed}`);
  }

  activeLanes(): number[] {
    const lanes: number[] = [];
    for (let lane = 0; lane < laneCount; lane++) {
      if ((this.words.scalar[special.exec + (lane >> 5)] >>> lane) & 1) lanes.push(lane);
    }
    return lanes;
  }

  issue(queue: Queue, result: Registers | undefined): void {
    this.inFlight[queue].push(result);
    this.markAwaited(result, 1);
  }

  waitUntil(queue: Queue, remaining: number): void {
    if (queue === "scalar" && remaining > 0) return;
    while (this.inFlight[queue].length > remaining) this.markAwaited(this.inFlight[queue].shift(), -1);
  }

  private markAwaited(registers: Registers | undefined, change: number): void {
    if (!registers) return;
    for (let index = 0; index < registers.count; index++)
      this.awaited[registers.kind][registers.first + index] += change;
  }
}
