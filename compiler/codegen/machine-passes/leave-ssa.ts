// Replaces phis, register sequences and tied operands with copies, which the allocator then tries to make needless.
import { MachineBuilder } from "../mir/builder.ts";
import type { MachineBlock, MachineFunction } from "../mir/function.ts";
import type { MachineInstruction } from "../mir/instruction.ts";
import { def, State, type RegisterOperand } from "../mir/operands.ts";
import type { Register, VirtualRegister } from "../mir/registers.ts";

/** The registers that only IMPLICIT_DEF defines. */
function undefinedRegisters(instructions: readonly MachineInstruction[]): Set<Register> {
  const registers = new Set<Register>();
  for (const instruction of instructions)
    if (instruction.opcode === "IMPLICIT_DEF") registers.add(instruction.register(0));
  for (const { opcode, results } of registers.size > 0 ? instructions : [])
    if (opcode !== "IMPLICIT_DEF") for (const result of results) registers.delete(result);
  return registers;
}

function copyOrUndefine(
  builder: MachineBuilder,
  target: RegisterOperand,
  source: RegisterOperand,
  undefinedSources: ReadonlySet<Register>,
): void {
  if (undefinedSources.has(source.register)) builder.emit("IMPLICIT_DEF", [target]);
  else builder.copy(target, source);
}

/** Each phi gets a register of its own for the edges, so that no edge needs a block. `placeFor` says where it is read. */
export function eliminatePhis(
  fn: MachineFunction,
  placeFor: (block: MachineBlock, result: VirtualRegister) => MachineInstruction | undefined,
): void {
  const builder = new MachineBuilder(fn.entry);
  const all = fn.instructions;
  const undefinedSources = undefinedRegisters(all);
  const reads: (() => void)[] = [];
  for (const phi of all.filter(({ isPhi }) => isPhi)) {
    const [result, { parent }] = [phi.virtual(0), phi];
    const carrier = fn.newRegister(result.registerClass);
    for (const { value, block } of phi.incoming)
      copyOrUndefine(builder.moveTo(block, block.firstTerminator), def(carrier), value, undefinedSources);
    phi.remove();
    reads.push(() => builder.moveTo(parent, placeFor(parent, result)).copy(result, carrier));
  }
  for (const read of reads) read();
  fn.isSSA = false;
  fn.noPhis = true;
}

export function lowerTwoAddress(fn: MachineFunction): void {
  const builder = new MachineBuilder(fn.entry);
  const all = fn.instructions;
  const undefinedSources = undefinedRegisters(all);
  for (const instruction of all) {
    builder.before(instruction);
    if (instruction.opcode === "REG_SEQUENCE") {
      for (let index = 1; index < instruction.operands.length; index += 2) {
        const part = def(
          instruction.register(0),
          index === 1 ? State.undef : 0,
          instruction.operand(index + 1, "subregister").name,
        );
        copyOrUndefine(builder, part, instruction.operand(index, "register"), undefinedSources);
      }
      instruction.remove();
    }
    for (const operand of instruction.registerOperands) {
      const target = operand.tiedTo === undefined ? operand.register : instruction.register(operand.tiedTo);
      if (target === operand.register) continue;
      builder.copy(target, operand);
      Object.assign(operand, { register: target, subRegister: undefined });
    }
  }
  fn.isSSA = false;
}
