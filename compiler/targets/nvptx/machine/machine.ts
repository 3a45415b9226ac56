// PTX as machine IR sees it, with the rules that `-verify-machineinstrs` adds to the shared ones.
import type { MachineInstruction } from "../../../codegen/mir/instruction.ts";
import type { Machine } from "../../../codegen/mir/machine.ts";
import type { Operand } from "../../../codegen/mir/operands.ts";
import { templateOf, widthOf, type Placeholder } from "./opcodes.ts";

type Kinds = readonly Operand["kind"][];

/** What may stand for each form of placeholder. A literal is a symbol, and an address is a base and an offset. */
const operandKinds: Readonly<Record<Placeholder["form"], readonly Kinds[]>> = {
  "": [["register"]],
  d: [],
  i: [["register", "symbol"]],
  s: [["register", "symbol", "block"]],
  a: [["register", "symbol"], ["immediate"]],
};

function verify(instruction: MachineInstruction): string | undefined {
  const { opcode, operands, defCount } = instruction;
  if (opcode === "COPY" || instruction.isPhi) {
    const widths = new Set(instruction.registerOperands.map(({ register }) => widthOf(register)));
    return widths.size > 1 ? `The registers of a ${opcode} differ in width` : undefined;
  }
  let next = defCount;
  for (const { form } of templateOf(opcode).inputs) {
    for (const kinds of operandKinds[form]) {
      const operand = operands.at(next++);
      if (!operand) return "Too few operands";
      if (!kinds.includes(operand.kind)) return `Expected a ${kinds.join(" or ")} operand`;
    }
  }
  return undefined;
}

/** The only physical registers are the frame's two addresses. */
export const machine: Machine = { describe: templateOf, isReserved: () => true, verify };
