// Moves what is the same in every round of a loop to just before it, while selected code is in SSA form.
import type { Loop } from "../../analysis/loop-forest.ts";
import type { MachineBlock, MachineFunction } from "../mir/function.ts";
import { Trait } from "../mir/machine.ts";
import type { RegisterOperand } from "../mir/operands.ts";
import { RegisterUses } from "../mir/register-uses.ts";

function hoistFrom(loop: Loop<MachineBlock>, preheader: MachineBlock, uses: RegisterUses): void {
  const isOutside = ({ isDef, register }: RegisterOperand): boolean =>
    isDef || register.kind === "physical" || !loop.contains(register.definition!.parent);
  for (const block of loop.blocks()) {
    for (const instruction of block.instructions) {
      if (instruction.isPhi || !uses.isPure(instruction) || block.parent.has(instruction, Trait.mayFault))
        continue;
      // A phi would need a copy of a constant in the loop, which costs as much as making it there.
      const feedsPhi =
        instruction.registerOperands.length === 1 && uses.usersOf(instruction).some(({ isPhi }) => isPhi);
      if (!feedsPhi && instruction.registerOperands.every(isOutside))
        preheader.insert(instruction, preheader.firstTerminator);
    }
  }
}

export function hoistInvariants(fn: MachineFunction): void {
  if (fn.blocks.size === 1) return;
  const { outermost } = fn.findLoops();
  if (outermost.length === 0) return;
  const uses = new RegisterUses(fn);
  for (const loop of outermost) {
    const preheader = loop.preheader();
    if (preheader) hoistFrom(loop, preheader, uses);
  }
}
