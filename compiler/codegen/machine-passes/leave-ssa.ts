// Replaces phis, register sequences and tied operands with copies, which the allocator then tries to make needless.
import { MachineBuilder } from "../mir/builder.ts";
import type { MachineBlock, MachineFunction } from "../mir/function.ts";
import type { MachineInstruction } from "../mir/instruction.ts";
import { def, State, type RegisterOperand } from "../mir/operands.ts";
import type { VirtualRegister } from "../mir/registers.ts";

const isUndefined = ({ register }: RegisterOperand): boolean =>
  register.kind === "virtual" && register.definition?.opcode === "IMPLICIT_DEF";

function copyOrUndefine(
  builder: MachineBuilder,
  target: RegisterOperand,
  source: RegisterOperand,
  undefinedSources: ReadonlySet<RegisterOperand>,
): void {
  if (undefinedSources.has(source)) builder.emit("IMPLICIT_DEF", [target]);
  else builder.copy(target, source);
}

function undefinedSourcesOf(instructions: readonly MachineInstruction[]): Set<RegisterOperand> {
  return new Set(instructions.flatMap((instruction) => instruction.registerOperands.filter(isUndefined)));
}

/** Each phi gets a register of its own for the edges, so that no edge needs a block. `placeFor` says where it is read. */
export function eliminatePhis(
  fn: MachineFunction,
  placeFor: (block: MachineBlock, result: VirtualRegister) => MachineInstruction | undefined,
): void {
  const builder = new MachineBuilder(fn.entry);
  const phis = fn.instructions.filter((instruction) => instruction.isPhi);
  const undefinedSources = undefinedSourcesOf(phis);
  const reads: (() => void)[] = [];
  for (const phi of phis) {
    const [result, { parent }] = [phi.virtual(0), phi];
    const carrier = fn.newRegister(result.registerClass);
    for (let index = 1; index < phi.operands.length; index += 2) {
      const { block } = phi.operand(index + 1, "block");
      copyOrUndefine(
        builder.moveTo(block, block.firstTerminator),
        def(carrier),
        phi.operand(index, "register"),
        undefinedSources,
      );
    }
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
  const definitionCounts = new Map<unknown, number>();
  for (const { register, isDef } of all.flatMap(({ registerOperands }) => registerOperands))
    if (isDef) definitionCounts.set(register, (definitionCounts.get(register) ?? 0) + 1);
  const undefinedSources = new Set(
    [...undefinedSourcesOf(all)].filter(({ register }) => definitionCounts.get(register) === 1),
  );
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
