// What a kernel needs of the hardware, together with all that it may call.
import type { MachineFunction } from "../../../codegen/mir/function.ts";
import { Trait } from "../../../codegen/mir/machine.ts";
import type { IrFunction } from "../../../ir/function.ts";
import { isEntryPoint, maxVectorRegisters } from "../function-kinds.ts";
import { physical } from "../machine/registers.ts";

export interface Resources {
  readonly sgprs: number;
  readonly vgprs: number;
  /** For each lane. */
  readonly stackSize: number;
  /** Whether the stack may need to be larger, because of recursion or a callee that is not known. */
  readonly hasDynamicStack: boolean;
}

/** What is set aside for a stack whose size cannot be known. */
const assumedStackSize = 16384;

function registerCount(fn: MachineFunction, file: string): number {
  let count = 0;
  for (const { registerOperands } of fn.instructions) {
    for (const used of registerOperands.map(({ register }) => physical(register)))
      if (used.file === file) count = Math.max(count, used.index + used.count);
  }
  return count;
}

const largest = (all: readonly Resources[]): Resources => ({
  sgprs: Math.max(0, ...all.map(({ sgprs }) => sgprs)),
  vgprs: Math.max(0, ...all.map(({ vgprs }) => vgprs)),
  stackSize: Math.max(0, ...all.map(({ stackSize }) => stackSize)),
  hasDynamicStack: all.some(({ hasDynamicStack }) => hasDynamicStack),
});

export class ResourceCounter {
  private readonly functions: ReadonlyMap<IrFunction, MachineFunction>;
  private readonly counted = new Map<MachineFunction, Resources>();
  private readonly active = new Set<MachineFunction>();

  constructor(functions: ReadonlyMap<IrFunction, MachineFunction>) {
    this.functions = functions;
  }

  /** Any function that a call can reach has at most these, or else the default limit of registers. */
  private ofUnknown(caller: MachineFunction): Resources {
    const limits = [...this.functions.keys()]
      .filter((fn) => !isEntryPoint(fn.callingConvention))
      .map(maxVectorRegisters);
    return {
      sgprs: 102,
      vgprs: Math.max(Math.min(128, maxVectorRegisters(caller.ir)), ...limits),
      stackSize: assumedStackSize,
      hasDynamicStack: true,
    };
  }

  of(fn: MachineFunction): Resources {
    const known = this.counted.get(fn);
    if (known) return known;
    this.active.add(fn);
    const callees = fn.instructions
      .filter((instruction) => fn.has(instruction, Trait.call))
      .map((call) => {
        const global = call.operands.find((operand) => operand.kind === "global")?.global;
        const callee =
          global?.kind === "function" && !global.isInterposable ? this.functions.get(global) : undefined;
        return callee && !this.active.has(callee) ? this.of(callee) : this.ofUnknown(fn);
      });
    this.active.delete(fn);
    const own = {
      sgprs: registerCount(fn, "sgpr"),
      vgprs: registerCount(fn, "vgpr"),
      stackSize: 0,
      hasDynamicStack: false,
    };
    const all = largest([own, ...callees]);
    const resources = { ...all, stackSize: all.stackSize + fn.frame.stackSize };
    this.counted.set(fn, resources);
    return resources;
  }
}
