// What selection leaves: the pseudo-instructions that need new blocks, and the choice of the stack's registers.
import type { MachineFunction } from "../../../codegen/mir/function.ts";
import type { MachineInstruction } from "../../../codegen/mir/instruction.ts";
import { Trait } from "../../../codegen/mir/machine.ts";
import { use } from "../../../codegen/mir/operands.ts";
import type { Register } from "../../../codegen/mir/registers.ts";
import { loopAround } from "../../../codegen/mir/successors.ts";
import { unsupported } from "../../../codegen/mir/unsupported.ts";
import { isVector } from "../machine/classes.ts";
import { infoOf } from "../machine/function-info.ts";
import { classNamed, exec, sgpr } from "../machine/registers.ts";
import { waveReductions } from "./operations.ts";
import { Selector } from "./selector.ts";

/** A loop on the scalar unit, with one iteration for each active lane. */
function reduceLanes(selector: Selector, pseudo: MachineInstruction, step: string, neutral: number): void {
  if (infoOf(selector.fn).subtarget.wavefrontSize !== 64)
    throw unsupported("a reduction over 32 lanes", pseudo);
  const { before, loop } = loopAround(pseudo, pseudo);
  const [all, lanes, bit, rest] = [0, 1, 2, 3].map(() => selector.mask());
  const [start, total, lane, value] = [0, 1, 2, 3].map(() => selector.scalar());
  const [result, source] = [pseudo.register(0), pseudo.register(1)];
  selector.moveTo(before).copy(all, exec);
  selector.emit("S_MOV_B32", [start], [neutral]);
  selector.moveTo(loop).emit("PHI", [lanes], [all, before, rest, loop]);
  selector.emit("PHI", [total], [start, before, result, loop]);
  selector.emit("S_FF1_I32_B64", [lane], [lanes]);
  selector.emit("V_READLANE_B32", [value], [source, lane]);
  selector.emit(step, [result], [total, value]);
  selector.emit("S_LSHL_B64", [bit], [1, lane]);
  selector.emit("S_ANDN2_B64", [rest], [lanes, bit]);
  selector.emit("S_CMP_LG_U64", [], [rest, 0]);
  selector.emit("S_CBRANCH_SCC1", [], [loop]);
}

/** The address must be in registers that the epilogue does not restore. */
function confineJumpAddress(selector: Selector, jump: MachineInstruction): void {
  const confined = selector.fn.newRegister(classNamed("ccr_sgpr_64"));
  selector.copy(confined, jump.operands[0]);
  jump.operands[0] = use(confined);
}

function chooseStackRegisters(fn: MachineFunction): void {
  const info = infoOf(fn);
  const chosen = new Map<Register, Register>();
  const choices = {
    scratchRSrcReg: info.inputs.get("privateSegmentBuffer")?.register,
    stackPtrOffsetReg: sgpr(32),
    frameOffsetReg: sgpr(33),
  };
  for (const key of Object.keys(choices) as (keyof typeof choices)[]) {
    const choice = choices[key];
    if (info[key].file !== "special" || !choice) continue;
    chosen.set(info[key], choice);
    info[key] = choice;
  }
  for (const instruction of fn.instructions)
    for (const operand of instruction.registerOperands)
      operand.register = chosen.get(operand.register) ?? operand.register;
}

export function finaliseSelection(fn: MachineFunction): void {
  const selector = new Selector(fn.entry);
  for (const instruction of fn.instructions) {
    if (fn.has(instruction, Trait.call) && !fn.has(instruction, Trait.return))
      fn.frame.hasCalls = fn.frame.adjustsStack = true;
    if (instruction.opcode === "SI_TCRETURN") confineJumpAddress(selector.before(instruction), instruction);
    const reduction = Object.values(waveReductions).find(([pseudo]) => pseudo === instruction.opcode);
    if (!reduction) continue;
    // None of these changes a value that is combined with itself.
    if (isVector(instruction.register(1)))
      reduceLanes(selector.before(instruction), instruction, reduction[1], reduction[2]);
    else selector.before(instruction).emit("S_MOV_B32", [instruction.register(0)], [instruction.register(1)]);
    instruction.remove();
  }
  chooseStackRegisters(fn);
  fn.renumberBlocks();
}
