import type { MachineFunction } from "../mir/function.ts";
import type { MachineInstruction } from "../mir/instruction.ts";
import { Trait } from "../mir/machine.ts";
import { MemoryFlag } from "../mir/operands.ts";
import type { PhysicalRegister, Register } from "../mir/registers.ts";

const effects = Trait.terminator | Trait.call | Trait.store | Trait.sideEffects;

function mustStay(
  instruction: MachineInstruction,
  fn: MachineFunction,
  flags: Register | undefined,
): boolean {
  const { opcode, memory, registerOperands } = instruction;
  if (fn.has(instruction, effects) || opcode === "INLINEASM") return true;
  if (memory.some((access) => access.ordering || access.flags & MemoryFlag.volatile)) return true;
  // A register that inline assembly overwrites has an earlier definition too, which no use leads to.
  return registerOperands.some(
    ({ register, isDef }) =>
      isDef && (register.kind === "physical" ? register !== flags : register.definition !== instruction),
  );
}

function lastWriter(flags: Register, reader: MachineInstruction): MachineInstruction | undefined {
  let at = reader.previous;
  while (at && !at.registerOperands.some(({ isDef, register }) => isDef && register === flags))
    at = at.previous;
  return at;
}

/** Erases what nothing needs, from a function in SSA form. `flags` is a register that never lives across blocks. */
export function eraseDeadCode(fn: MachineFunction, flags?: PhysicalRegister): void {
  const all = fn.instructions;
  const needed = new Set(all.filter((instruction) => mustStay(instruction, fn, flags)));
  for (const instruction of needed) {
    for (const operand of instruction.operands) {
      if (operand.kind !== "register" || operand.isDef) continue;
      const { register } = operand;
      const source =
        register.kind === "virtual"
          ? register.definition
          : register === flags && lastWriter(flags, instruction);
      if (source) needed.add(source);
    }
  }
  if (needed.size === all.length) return;
  for (const instruction of all) if (!needed.has(instruction)) instruction.remove();
  for (const [register, copy] of fn.liveIns)
    if (copy?.definition && !copy.definition.block) fn.liveIns.set(register, undefined);
}
