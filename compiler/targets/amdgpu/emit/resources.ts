// What a kernel needs of the hardware, together with all that it may call.
import { depthFirstSearch } from "../../../analysis/graph.ts";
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

/** What a call may need whose callee is not known, or is still being counted. */
const assumed = { sgprs: 102, vgprs: 128, stackSize: 16384 } as const;

function ownResources(fn: MachineFunction): Resources {
  const counts = { sgpr: 0, vgpr: 0 };
  for (const { registerOperands } of fn.instructions) {
    for (const { register } of registerOperands) {
      const { file, index, count } = physical(register);
      if (file === "sgpr" || file === "vgpr") counts[file] = Math.max(counts[file], index + count);
    }
  }
  return { sgprs: counts.sgpr, vgprs: counts.vgpr, stackSize: 0, hasDynamicStack: false };
}

const larger = (one: Resources, other: Resources): Resources => ({
  sgprs: Math.max(one.sgprs, other.sgprs),
  vgprs: Math.max(one.vgprs, other.vgprs),
  stackSize: Math.max(one.stackSize, other.stackSize),
  hasDynamicStack: one.hasDynamicStack || other.hasDynamicStack,
});

export class ResourceCounter {
  private readonly functions: ReadonlyMap<IrFunction, MachineFunction>;
  private readonly counted = new Map<MachineFunction | undefined, Resources>();
  private readonly entered = new Set<MachineFunction>();
  /** The most vector registers that a function of this module which can be called may use. */
  private readonly calleeLimit: number;

  constructor(functions: ReadonlyMap<IrFunction, MachineFunction>) {
    this.functions = functions;
    this.calleeLimit = [...functions.keys()]
      .filter((fn) => !isEntryPoint(fn.callingConvention))
      .reduce((most, fn) => Math.max(most, maxVectorRegisters(fn)), 0);
  }

  /** One that is not known is undefined. */
  private calleesOf(fn: MachineFunction): (MachineFunction | undefined)[] {
    return fn.instructions
      .filter((instruction) => fn.has(instruction, Trait.call))
      .map((call) => {
        const global = call.operands.find((operand) => operand.kind === "global")?.global;
        return global?.kind === "function" && !global.isInterposable ? this.functions.get(global) : undefined;
      });
  }

  private count(fn: MachineFunction): void {
    const vgprs = Math.max(Math.min(assumed.vgprs, maxVectorRegisters(fn.ir)), this.calleeLimit);
    const unknown = { ...assumed, vgprs, hasDynamicStack: true };
    const all = this.calleesOf(fn)
      .map((callee) => this.counted.get(callee) ?? unknown)
      .reduce(larger, ownResources(fn));
    this.counted.set(fn, { ...all, stackSize: all.stackSize + fn.frame.stackSize });
  }

  of(kernel: MachineFunction): Resources {
    const known = (fn: MachineFunction): MachineFunction[] =>
      this.calleesOf(fn).filter((callee) => callee !== undefined);
    depthFirstSearch(kernel, known, { leave: (fn) => this.count(fn) }, this.entered);
    return this.counted.get(kernel)!;
  }
}
