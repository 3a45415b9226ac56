// A constant is cheaper to make again than to keep in a register across blocks.
import { appendTo } from "../../analysis/collections.ts";
import { MachineBuilder } from "../mir/builder.ts";
import type { MachineBlock, MachineFunction } from "../mir/function.ts";
import type { MachineInstruction } from "../mir/instruction.ts";
import { Trait } from "../mir/machine.ts";
import type { RegisterOperand } from "../mir/operands.ts";
import type { Register, VirtualRegister } from "../mir/registers.ts";

function phiInputsByBlock(fn: MachineFunction): Map<MachineBlock, RegisterOperand[]> {
  const inputs = new Map<MachineBlock, RegisterOperand[]>();
  for (const phi of fn.instructions.filter(({ isPhi }) => isPhi))
    for (const { value, block } of phi.incoming) appendTo(inputs, block, value);
  return inputs;
}

/** Gives each block its own copy of the constants that it reads. It leaves the originals to `eraseDeadCode`. */
export function localiseConstants(
  fn: MachineFunction,
  isConstant: (instruction: MachineInstruction) => boolean,
): void {
  const builder = new MachineBuilder(fn.entry);
  const phiInputs = phiInputsByBlock(fn);
  for (const block of fn.blocks) {
    const copies = new Map<Register, VirtualRegister>();
    const localise = (operand: RegisterOperand, before: MachineInstruction | undefined): void => {
      const { register } = operand;
      if (operand.isDef || register.kind === "physical") return;
      const { definition } = register;
      if (!definition || definition.block === block || !isConstant(definition)) return;
      let copy = copies.get(register);
      if (!copy) {
        copies.set(register, (copy = fn.newRegister(register.registerClass)));
        builder.moveTo(block, before).emit(definition.opcode, [copy], definition.operands.slice(1, 2));
      }
      operand.register = copy;
    };
    for (let at = block.firstNonPhi; at; at = at.next) {
      const before = fn.has(at, Trait.terminator) ? block.firstTerminator : at;
      for (const operand of at.registerOperands) localise(operand, before);
    }
    for (const operand of phiInputs.get(block) ?? []) localise(operand, block.firstTerminator);
  }
}
