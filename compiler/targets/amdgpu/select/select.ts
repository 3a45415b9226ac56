// Replaces generic instructions with AMDGPU's. Constants stay in registers, until fold-operands moves them.
import { eraseDeadCode } from "../../../codegen/machine-passes/dead-code.ts";
import type { MachineFunction } from "../../../codegen/mir/function.ts";
import { Trait } from "../../../codegen/mir/machine.ts";
import { typeOf } from "../../../codegen/mir/registers.ts";
import { isVector, laneMaskClass, scalarClass, vectorClass, wordsOf } from "../machine/classes.ts";
import { execFor } from "../machine/function-info.ts";
import { scc, vcc } from "../machine/registers.ts";
import { arithmeticSelections, cannotSelect, selectOperation } from "./arithmetic.ts";
import { memorySelections } from "./memory.ts";
import { nameOf, waveReductions } from "./operations.ts";
import { Selector, type Selection, type Selections } from "./selector.ts";

const branch: Selection = (selector, instruction) => {
  const condition = instruction.virtual(0);
  if (condition.bank === "sgpr") selector.setCondition(condition);
  else selector.onMasks("S_AND", vcc, execFor(selector.fn), condition);
  selector.emit(
    condition.bank === "sgpr" ? "S_CBRANCH_SCC1" : "S_CBRANCH_VCCNZ",
    [],
    [instruction.operands[1]],
  );
};

const permutation =
  (opcode: string): Selection =>
  (selector, call) =>
    void selector.emit(opcode, [call.register(0)], [...call.operands.slice(2), 0]);

const waveSelections: Selections = {
  G_BR: (selector, jump) => void selector.emit("S_BRANCH", [], jump.operands),
  G_BRCOND: branch,
  G_SI_CALL: (selector, call) =>
    void (selector.emit("SI_CALL", [call.register(0)], call.operands.slice(1)).flags = call.flags),
  G_TRAP: (selector) => void selector.emit("S_TRAP", [], [2]),
  "llvm.amdgcn.s.barrier": (selector) => void selector.emit("S_BARRIER", []),
  "llvm.amdgcn.wave.barrier": (selector) => void selector.emit("WAVE_BARRIER", []),
  "llvm.amdgcn.init.whole.wave": (selector, call) =>
    void selector.emit("SI_INIT_WHOLE_WAVE", [call.register(0)]),
  "llvm.amdgcn.ds.bpermute": permutation("DS_BPERMUTE_B32"),
  "llvm.amdgcn.ds.permute": permutation("DS_PERMUTE_B32"),
  "llvm.amdgcn.readfirstlane": (selector, call) =>
    void selector.emit(
      isVector(call.register(2)) ? "V_READFIRSTLANE_B32" : "COPY",
      [call.register(0)],
      [call.register(2)],
    ),
  "llvm.amdgcn.readlane": (selector, call) =>
    void selector.emit("V_READLANE_B32", [call.register(0)], call.operands.slice(2)),
  "llvm.amdgcn.ballot"(selector, call) {
    if (typeOf(call.register(0)).bits !== laneMaskClass(selector.fn).bits) throw cannotSelect(call);
    selector.onMasks("S_AND", call.register(0), execFor(selector.fn), call.register(2));
  },
  ...Object.fromEntries(
    Object.entries(waveReductions).map(([name, [pseudo]]): [string, Selection] => [
      `llvm.amdgcn.wave.reduce.${name}`,
      (selector, call) => {
        if (typeOf(call.register(0)).bits !== 32) throw cannotSelect(call);
        selector.emit(pseudo, [call.register(0)], call.operands.slice(2));
      },
    ]),
  ),
};

const selections: Selections = { ...arithmeticSelections, ...memorySelections, ...waveSelections };

export function selectInstructions(fn: MachineFunction): void {
  const selector = new Selector(fn.entry);
  const generic = fn.virtualRegisters.filter(({ type }) => type);
  for (const register of generic) {
    register.registerClass ??=
      register.bank === "vcc"
        ? laneMaskClass(fn)
        : (register.bank === "sgpr" ? scalarClass : vectorClass)(wordsOf(register));
  }
  // Users come before the definitions that they look into.
  for (const instruction of fn.reachableInstructions.reverse()) {
    if (!fn.has(instruction, Trait.generic) && instruction.opcode !== "COPY") continue;
    (selections[nameOf(instruction)] ?? selectOperation)(selector.before(instruction), instruction);
    instruction.remove();
  }
  for (const register of generic) register.type = register.bank = undefined;
  eraseDeadCode(fn, scc);
  fn.renumberRegisters();
  fn.selected = true;
}
