// No input makes NVPTX's passes break a function, so these are broken by hand.
import t from "tap";
import { MachineFunction } from "../../compiler/codegen/mir/function.ts";
import { MachineInstruction } from "../../compiler/codegen/mir/instruction.ts";
import { def, immediate, use, type Operand } from "../../compiler/codegen/mir/operands.ts";
import type { Register } from "../../compiler/codegen/mir/registers.ts";
import { verifyMachineFunction } from "../../compiler/codegen/mir/verifier.ts";
import { parseModule } from "../../compiler/ir/parser/parse-module.ts";
import { classOfWidth } from "../../compiler/targets/nvptx/machine/opcodes.ts";
import { machine } from "../../compiler/targets/nvptx/machine/machine.ts";
import { Source } from "../../support/source.ts";

const [ir] = parseModule(new Source("f.ll", "define void @f() { ret void }")).definitions;

t.test("the machine verifier knows PTX's operands and registers", (t) => {
  const complaintOf = (
    opcode: string,
    operands: (next: (bits: number) => Register, old: Register) => Operand[],
  ) => {
    const fn = new MachineFunction(ir, machine);
    const block = fn.addBlock(ir.entry);
    const next = (bits: number) => fn.newRegister(classOfWidth(bits));
    const old = next(32);
    block.insert(new MachineInstruction("IMPLICIT_DEF", [def(old)]));
    block.insert(new MachineInstruction(opcode, operands(next, old)));
    let text = "";
    try {
      verifyMachineFunction(fn, (line) => (text += line));
      return undefined;
    } catch {
      return /Bad machine code: (.*) \*\*\*/.exec(text)?.[1] ?? "no report";
    }
  };
  const not = "not.b32 $d0, $0;";
  t.equal(
    complaintOf(not, (next, old) => [def(next(32)), use(old)]),
    undefined,
  );
  t.equal(
    complaintOf(not, (next) => [def(next(32))]),
    "Too few operands",
  );
  t.equal(
    complaintOf(not, (next) => [def(next(32)), immediate(1n)]),
    "Expected a register operand",
  );
  t.equal(
    complaintOf(not, (next) => [def(next(32)), use(next(32))]),
    "Reading virtual register without a def",
  );
  t.equal(
    complaintOf(not, (_, old) => [def(old), use(old)]),
    "Multiple virtual register defs in SSA form",
  );
  t.equal(
    complaintOf("COPY", (next, old) => [def(next(64)), use(old)]),
    "The registers of a COPY differ in width",
  );
  t.end();
});
