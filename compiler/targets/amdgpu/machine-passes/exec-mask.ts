// Turns the pseudo-instructions of divergent control flow into changes of the exec mask.
import type { MachineFunction } from "../../../codegen/mir/function.ts";
import type { MachineInstruction } from "../../../codegen/mir/instruction.ts";
import { exec } from "../machine/registers.ts";
import { Selector, type Selections } from "../select/selector.ts";

const lowerings: Selections = {
  SI_IF(selector, pseudo) {
    const taken = selector.mask();
    selector.copy(pseudo.register(0), exec);
    selector.onMasks("S_AND", taken, exec, pseudo.operands[1]);
    selector.emit("S_MOV_B64_term", [exec], [taken]);
    // Scalar instructions have effects even when no lane is active.
    selector.emit("S_CBRANCH_EXECZ", [], [pseudo.operands[2]]);
  },
  SI_IF_BREAK(selector, pseudo) {
    const leaving = selector.mask();
    selector.onMasks("S_AND", leaving, exec, pseudo.operands[1]);
    selector.onMasks("S_OR", pseudo.register(0), leaving, pseudo.operands[2]);
  },
  SI_LOOP(selector, pseudo) {
    selector.emit("S_ANDN2_B64_term", [exec], [exec, pseudo.operands[0]]);
    selector.emit("S_CBRANCH_EXECNZ", [], [pseudo.operands[1]]);
  },
  // All the lanes must be back before anything else in the block runs.
  SI_END_CF: (selector, pseudo) =>
    selector.moveTo(pseudo.parent, pseudo.parent.firstNonPhi).onMasks("S_OR", exec, exec, pseudo.operands[0]),
};

export function lowerControlFlow(fn: MachineFunction): void {
  const selector = new Selector(fn.entry);
  for (const pseudo of fn.instructions) {
    const lower = lowerings[pseudo.opcode];
    if (!lower) continue;
    lower(selector.before(pseudo), pseudo);
    pseudo.remove();
  }
}

export function restoresLanes({ opcode, operands: [target] }: MachineInstruction): boolean {
  return opcode === "S_OR_B64" && target.kind === "register" && target.register === exec;
}
