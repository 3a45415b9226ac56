import type { ByteString } from "../../../support/bytes.ts";
import { blockOfUse, dominatorsOf, isAvailableAt } from "../../analysis/control-flow.ts";
import type { IrFunction } from "../../ir/function.ts";
import { Module } from "../../ir/module.ts";
import { printInstruction } from "../../ir/printer/print-module.ts";
import { isInstruction } from "../../ir/value.ts";

function problemIn(fn: IrFunction): ByteString {
  const dominators = dominatorsOf(fn);
  for (const user of fn.instructions) {
    if (user.kind === "phi" && user.operandCount !== user.parent.predecessors.length)
      return `PHINode should have one entry for each predecessor of its parent basic block!\n${printInstruction(user)}\n`;
    for (const use of user.operandUses) {
      const { value } = use;
      const point = user.kind === "phi" ? blockOfUse(use).terminator : user;
      if (
        !isInstruction(value) ||
        !dominators.isReachable(point.parent) ||
        (value === point && point !== user)
      )
        continue;
      if (!value.block || !isAvailableAt(dominators, value, point))
        return `Instruction does not dominate all uses!\n${printInstruction(user)}\n`;
    }
  }
  return "";
}

/** What is wrong with the SSA form, or nothing. */
export function findProblems(unit: Module | IrFunction): ByteString {
  return (unit instanceof Module ? unit.definitions : [unit]).map(problemIn).join("");
}

export default function verify(unit: Module | IrFunction): void {
  const problems = findProblems(unit);
  if (problems) throw new Error(`the IR is broken\n${problems.trimEnd()}`);
}
