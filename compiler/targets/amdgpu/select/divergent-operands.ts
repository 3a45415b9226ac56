// Rewrites the instructions that need one value for the whole wave, where the lanes may disagree on it.
import { GenericBuilder, intrinsicOperand } from "../../../codegen/global-isel/generic-builder.ts";
import { readByComparison, writeByComparison } from "../../../codegen/global-isel/legalise/vector-rules.ts";
import { compare } from "../../../codegen/global-isel/legalise/wide-arithmetic.ts";
import { bitsOf, Words } from "../../../codegen/global-isel/legalise/words.ts";
import type { MachineBlock, MachineFunction } from "../../../codegen/mir/function.ts";
import type { MachineInstruction } from "../../../codegen/mir/instruction.ts";
import { s32, s64 } from "../../../codegen/mir/low-level-type.ts";
import { Trait } from "../../../codegen/mir/machine.ts";
import { typeOf } from "../../../codegen/mir/registers.ts";
import { loopAround } from "../../../codegen/mir/successors.ts";
import { unsupported } from "../../../codegen/mir/unsupported.ts";
import { laneMaskClass } from "../machine/classes.ts";
import { exec } from "../machine/registers.ts";

function expandLaneAccess(w: Words, access: MachineInstruction): void {
  const lanes = w.split(access.virtual(1)).map((word) => bitsOf([word]));
  const result = access.virtual(0);
  if (access.opcode === "G_EXTRACT_VECTOR_ELT")
    w.builder.copy(result, readByComparison(w, lanes, access.virtual(2)).words[0]);
  else
    w.builder.merge(
      result,
      writeByComparison(w, lanes, access.virtual(3), bitsOf([access.virtual(2)])).flatMap(
        ({ words }) => words,
      ),
    );
  access.remove();
}

/** Leaves only the call's own moves in its loop. A lane mask that the loop computed would have only the last lanes. */
function moveComputationsOut(call: MachineInstruction, before: MachineBlock, after: MachineBlock): void {
  const { parent: loop } = call;
  const start = after.instructions.first;
  let followsCall = false;
  for (const instruction of loop.instructions) {
    followsCall ||= instruction === call;
    const { results, memory, registerOperands } = instruction;
    if (
      results.length === 0 ||
      memory.length > 0 ||
      registerOperands.some(({ register }) => register.kind === "physical")
    )
      continue;
    const isReady = registerOperands.every(
      ({ isDef, register }) => isDef || (register.kind === "virtual" && register.definition?.block !== loop),
    );
    if (followsCall) after.insert(instruction, start);
    else if (isReady && !loop.parent.has(instruction, Trait.convergent)) before.insert(instruction);
  }
}

/** Calls the first lane's callee for all the lanes that share it, until no lane is left. */
function callEachTarget(w: Words, call: MachineInstruction): void {
  const { builder } = w;
  const { fn } = builder;
  if (laneMaskClass(fn).bits !== 64) throw unsupported("a divergent callee with 32 lanes", call);
  let [first, last] = [call, call];
  while (first.opcode !== "ADJCALLSTACKUP") first = first.previous!;
  while (last.opcode !== "ADJCALLSTACKDOWN") last = last.next!;
  const { before, loop, after } = loopAround(first, last);

  const [all, chosen, remaining] = [0, 1, 2].map(() => fn.newRegister(laneMaskClass(fn)));
  moveComputationsOut(call, before, after);
  builder.moveTo(before).copy(all, exec);
  builder.moveTo(loop, first);
  const targets = w.split(call.virtual(1));
  const current = targets.map((word) =>
    builder.op("G_INTRINSIC_CONVERGENT", s32, [intrinsicOperand("llvm.amdgcn.readfirstlane"), word]),
  );
  builder.copy(
    chosen,
    builder.op("G_INTRINSIC_CONVERGENT", s64, [
      intrinsicOperand("llvm.amdgcn.ballot"),
      compare(w, "eq", targets, current),
    ]),
  );
  call.operand(1, "register").register = w.join(current, typeOf(call.register(1)));
  builder.emit("S_AND_SAVEEXEC_B64", [remaining], [chosen]);
  builder.moveTo(loop).emit("S_XOR_B64_term", [exec], [exec, remaining]);
  builder.emit("S_CBRANCH_EXECNZ", [], [loop]);
  builder.moveTo(after, after.instructions.first).emit("S_MOV_B64", [exec], [all]);
}

/** Returns whether there were any. */
export function expandDivergentOperands(
  fn: MachineFunction,
  divergent: ReadonlySet<MachineInstruction>,
): boolean {
  const w = new Words(new GenericBuilder(fn.entry));
  const operandIndex: Readonly<Record<string, number>> = {
    G_EXTRACT_VECTOR_ELT: 2,
    G_INSERT_VECTOR_ELT: 3,
    G_SI_CALL: 1,
  };
  const affected = fn.instructions.filter(
    (user) =>
      user.opcode in operandIndex && divergent.has(user.virtual(operandIndex[user.opcode]).definition!),
  );
  for (const instruction of affected) {
    w.builder.before(instruction);
    (instruction.opcode === "G_SI_CALL" ? callEachTarget : expandLaneAccess)(w, instruction);
  }
  return affected.length > 0;
}
