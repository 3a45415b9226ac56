// Reads and writes of a vector's element at an index that is the same in every lane.
import type { MachineBuilder } from "../../../../codegen/mir/builder.ts";
import { bundle } from "../../../../codegen/mir/bundles.ts";
import type { MachineInstruction } from "../../../../codegen/mir/instruction.ts";
import {
  implicitDef,
  implicitUse,
  State,
  use,
  type OperandLike,
  type RegisterOperand,
} from "../../../../codegen/mir/operands.ts";
import { opcodeNamed } from "../../machine/opcodes.ts";
import {
  partOf,
  physical,
  subRegisterNames,
  subRegisterRange,
  type GpuRegister,
} from "../../machine/registers.ts";

/** Which operands of the moves that follow S_SET_GPR_IDX_ON have the index added to them. */
export const IndexMode = { SRC0: 1, SRC1: 2, SRC2: 4, DST: 8 } as const;

function baseElement(pseudo: MachineInstruction, vector: RegisterOperand): GpuRegister {
  const { first, count } = subRegisterRange(
    subRegisterNames()[pseudo.immediate(opcodeNamed(pseudo.opcode).operands.length - 1)],
  );
  return partOf(physical(vector.register), first, count);
}

/** The index may be a register or an immediate. */
function withIndex(builder: MachineBuilder, index: OperandLike, mode: number, emitMove: () => void): void {
  const on = builder.emit("S_SET_GPR_IDX_ON", [], [index, mode]);
  // It sets only some bits of the mode register.
  for (const operand of on.registerOperands)
    if (operand.isDef && operand.register.name === "mode") operand.state |= State.undef;
  emitMove();
  bundle(on, builder.emit("S_SET_GPR_IDX_OFF", []));
}

function emitElementWrite(builder: MachineBuilder, pseudo: MachineInstruction, opcode: string): void {
  const vector = pseudo.operand(1, "register");
  const base = use(baseElement(pseudo, vector), State.undef);
  const move = builder
    .emit(opcode, [], [base, pseudo.operands[2]])
    .add(implicitDef(vector.register), implicitUse(vector.register, vector.state & State.undef));
  move.operand(move.operands.length - 1, "register").tiedTo = move.operands.length - 2;
}

export function expandIndexedRead(builder: MachineBuilder, pseudo: MachineInstruction): void {
  const vector = pseudo.operand(1, "register");
  const index = pseudo.operands[2];
  withIndex(builder, index.kind === "register" ? index.register : index, IndexMode.SRC0, () => {
    builder
      .emit("V_MOV_B32_indirect_read", [pseudo.register(0)], [use(baseElement(pseudo, vector), State.undef)])
      .add(implicitUse(vector.register, vector.state & State.undef));
  });
}

export function expandIndexedWrite(builder: MachineBuilder, pseudo: MachineInstruction): void {
  withIndex(builder, pseudo.operands[3], IndexMode.DST, () =>
    emitElementWrite(builder, pseudo, "V_MOV_B32_indirect_write"),
  );
}

/** The index is in m0 already. */
export function expandRelativeWrite(builder: MachineBuilder, pseudo: MachineInstruction): void {
  const { opcode } = pseudo;
  emitElementWrite(
    builder,
    pseudo,
    opcode.startsWith("V_") ? "V_MOVRELD_B32_e32" : `S_MOVRELD_${opcode.includes("_B64_") ? "B64" : "B32"}`,
  );
}
