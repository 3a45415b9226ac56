import type { MachineFunction } from "../mir/function.ts";
import type { MachineInstruction } from "../mir/instruction.ts";
import { Trait } from "../mir/machine.ts";
import { MemoryFlag } from "../mir/operands.ts";
import type { PhysicalRegister } from "../mir/registers.ts";

function mustStay(
  instruction: MachineInstruction,
  fn: MachineFunction,
  flags: PhysicalRegister | undefined,
): boolean {
  const { opcode, memory } = instruction;
  if (
    fn.has(instruction, Trait.terminator | Trait.call | Trait.store | Trait.sideEffects) ||
    opcode === "INLINEASM"
  )
    return true;
  if (memory.some((access) => access.ordering || access.flags & MemoryFlag.volatile)) return true;
  return instruction.registerOperands.some(
    ({ register, isDef }) => isDef && register.kind === "physical" && register !== flags,
  );
}

/** Erases what nothing needs, from a function in SSA form. `flags` is a register that never lives across blocks. */
export function eraseDeadCode(fn: MachineFunction, flags?: PhysicalRegister): void {
  const all = fn.instructions;
  const needed = new Set(all.filter((instruction) => mustStay(instruction, fn, flags)));
  for (const instruction of needed) {
    for (const { register, isDef } of instruction.registerOperands) {
      if (isDef) continue;
      let source =
        register.kind === "virtual"
          ? register.definition
          : register === flags
            ? instruction.previous
            : undefined;
      while (
        register === flags &&
        source &&
        !source.registerOperands.some((operand) => operand.isDef && operand.register === flags)
      )
        source = source.previous;
      if (source) needed.add(source);
    }
  }
  for (const instruction of all) if (!needed.has(instruction)) instruction.remove();
  for (const [register, copy] of fn.liveIns)
    if (copy?.definition && !copy.definition.block) fn.liveIns.set(register, undefined);
  fn.renumberRegisters();
}
