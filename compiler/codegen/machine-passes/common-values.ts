// Reuses the result of an equal instruction that dominates, while selected code is in SSA form.
import type { MachineFunction } from "../mir/function.ts";
import type { MachineInstruction } from "../mir/instruction.ts";
import type { Operand } from "../mir/operands.ts";
import { RegisterUses } from "../mir/register-uses.ts";
import type { Register } from "../mir/registers.ts";

const neverReused = new Set(["PHI", "COPY", "IMPLICIT_DEF"]);

function operandKey(operand: Operand): string {
  if (operand.kind === "immediate") return String(operand.value);
  if (operand.kind !== "register") return "name" in operand ? operand.name : operand.kind;
  const { register, isDef } = operand;
  if (register.kind === "physical") return register.name;
  return isDef ? `=${register.registerClass?.name}` : `%${register.id}`;
}

/** Within a block, only what makes the same bits under two types is still there twice. */
function hasRepeatedOpcode({ instructions }: MachineFunction): boolean {
  const constants = instructions.filter(({ operands }) => operands.length === 2).map(({ opcode }) => opcode);
  return new Set(constants).size < constants.length;
}

/** A constant is cheaper to make again than to keep alive across blocks. */
function isWorthKeeping(
  earlier: MachineInstruction,
  { parent: block, registerOperands }: MachineInstruction,
): boolean {
  return registerOperands.length > 1 || earlier.parent === block || earlier.parent.leadsTo(block);
}

export function reuseCommonValues(fn: MachineFunction): void {
  if (fn.blocks.size === 1 && !hasRepeatedOpcode(fn)) return;
  const uses = new RegisterUses(fn);
  const dominators = fn.findDominators();
  const available = new Map<string, MachineInstruction>();
  for (const block of dominators.preOrder) {
    for (const instruction of block.instructions) {
      if (neverReused.has(instruction.opcode) || !uses.isPure(instruction)) continue;
      const key = `${instruction.opcode} ${instruction.operands.map(operandKey).join(" ")}`;
      const earlier = available.get(key);
      if (!earlier || !isWorthKeeping(earlier, instruction) || !dominators.dominates(earlier.parent, block)) {
        available.set(key, instruction);
        continue;
      }
      const results: Register[] = instruction.results;
      for (const user of uses.usersOf(instruction)) {
        for (const operand of user.registerOperands)
          if (results.includes(operand.register))
            operand.register = earlier.register(results.indexOf(operand.register));
      }
      instruction.remove();
    }
  }
}
