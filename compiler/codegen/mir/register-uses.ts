import type { MachineFunction } from "./function.ts";
import type { MachineInstruction } from "./instruction.ts";
import { Trait } from "./machine.ts";
import type { Register } from "./registers.ts";

/** Who reads each virtual register of a function in SSA form. It does not follow later changes. */
export class RegisterUses {
  private readonly readers: MachineInstruction[][];
  /** Inline assembly may define a register for the second time. */
  private readonly redefined = new Set<Register>();
  private readonly fn: MachineFunction;

  constructor(fn: MachineFunction) {
    this.fn = fn;
    this.readers = fn.virtualRegisters.map(() => []);
    for (const instruction of fn.instructions) {
      for (const { register, isDef } of instruction.registerOperands) {
        if (register.kind === "physical") continue;
        const readers = this.readers[register.id];
        if (!isDef && readers.at(-1) !== instruction) readers.push(instruction);
        if (isDef && register.definition !== instruction) this.redefined.add(register);
      }
    }
  }

  /** The instructions that read a result of this one. */
  usersOf({ results }: MachineInstruction): readonly MachineInstruction[] {
    return results.length === 1 ? this.readers[results[0].id] : results.flatMap(({ id }) => this.readers[id]);
  }

  /** Whether its results depend only on its operands, and it has no other effect. */
  isPure(instruction: MachineInstruction): boolean {
    return (
      !this.fn.has(instruction, ~(Trait.variadic | Trait.mayFault)) &&
      (this.redefined.size === 0 ||
        !instruction.registerOperands.some(({ register }) => this.redefined.has(register)))
    );
  }
}
