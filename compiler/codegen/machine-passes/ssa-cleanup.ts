// Improvements to selected code while it is in SSA form. They touch only instructions with no effect.
import { DominatorTree } from "../../analysis/dominator-tree.ts";
import { postOrderFrom } from "../../analysis/graph.ts";
import type { MachineBlock, MachineFunction } from "../mir/function.ts";
import type { MachineInstruction } from "../mir/instruction.ts";
import { Trait } from "../mir/machine.ts";
import type { Operand } from "../mir/operands.ts";
import type { Register } from "../mir/registers.ts";

const successorsOf = (block: MachineBlock): MachineBlock[] => block.successors;
const definedBy = (instruction: MachineInstruction): Register[] =>
  instruction.registerOperands.flatMap(({ isDef, register }) => (isDef ? [register] : []));

/** Who reads each register. Inline assembly may define one twice, and then it is left alone. */
export class RegisterUses {
  private readonly readers = new Map<Register, Set<MachineInstruction>>();
  private readonly redefined = new Set<Register>();
  private readonly fn: MachineFunction;

  constructor(fn: MachineFunction) {
    this.fn = fn;
    const defined = new Set<Register>();
    for (const instruction of fn.instructions) {
      for (const { register, isDef } of instruction.registerOperands) {
        if (!isDef) this.of(register).add(instruction);
        else (defined.has(register) ? this.redefined : defined).add(register);
      }
    }
  }

  of(register: Register): Set<MachineInstruction> {
    let readers = this.readers.get(register);
    if (!readers) this.readers.set(register, (readers = new Set()));
    return readers;
  }

  isPure(instruction: MachineInstruction): boolean {
    return (
      !this.fn.has(instruction, ~Trait.variadic) &&
      !instruction.registerOperands.some(({ register }) => this.redefined.has(register))
    );
  }

  replace(old: Register, replacement: Register): void {
    for (const reader of this.of(old)) {
      for (const operand of reader.registerOperands)
        if (operand.register === old) operand.register = replacement;
      this.of(replacement).add(reader);
    }
    this.readers.delete(old);
  }

  remove(instruction: MachineInstruction): void {
    for (const { register } of instruction.registerOperands) this.of(register).delete(instruction);
    instruction.remove();
  }
}

export function removeDeadInstructions(fn: MachineFunction): void {
  // Selection leaves nothing dead within a block.
  if (fn.blocks.size === 1) return;
  const uses = new RegisterUses(fn);
  for (const block of postOrderFrom(fn.entry, successorsOf)) {
    for (const instruction of block.instructions.reversed()) {
      if (
        uses.isPure(instruction) &&
        definedBy(instruction).every((register) => uses.of(register).size === 0)
      )
        uses.remove(instruction);
    }
  }
}

function operandKey(operand: Operand): string {
  if (operand.kind === "register")
    return operand.isDef
      ? `=${operand.register.kind === "virtual" && operand.register.registerClass?.name}`
      : operand.register.kind === "virtual"
        ? `%${operand.register.id}`
        : operand.register.name;
  return "value" in operand && typeof operand.value === "bigint"
    ? String(operand.value)
    : "name" in operand
      ? operand.name
      : operand.kind;
}

/** Within a block, only what makes the same bits under two types is still there twice. */
function hasRepeatedOpcode({ instructions }: MachineFunction): boolean {
  const constants = instructions.filter(({ operands }) => operands.length === 2).map(({ opcode }) => opcode);
  return new Set(constants).size < constants.length;
}

/** Reuses the result of an equal instruction that dominates. */
export function reuseCommonValues(fn: MachineFunction): void {
  if (fn.blocks.size === 1 && !hasRepeatedOpcode(fn)) return;
  const uses = new RegisterUses(fn);
  const dominators = new DominatorTree([fn.entry], successorsOf);
  const available = new Map<string, MachineInstruction>();
  for (const block of [...fn.blocks].sort((a, b) => dominators.position(a) - dominators.position(b))) {
    for (const instruction of block.instructions) {
      if (instruction.isPhi || instruction.opcode === "COPY" || !uses.isPure(instruction)) continue;
      const key = `${instruction.opcode} ${instruction.operands.map(operandKey).join(" ")}`;
      const earlier = available.get(key);
      // A constant is cheaper to make again than to keep alive across blocks.
      const isCheap =
        instruction.registerOperands.length === 1 &&
        earlier?.block !== block &&
        !block.predecessors.includes(earlier?.block ?? block);
      if (!earlier || isCheap || !dominators.dominates(earlier.parent, block))
        available.set(key, instruction);
      else {
        definedBy(instruction).forEach((register, index) => uses.replace(register, earlier.register(index)));
        uses.remove(instruction);
      }
    }
  }
}

/** A phi reads its input at the end of the block that it comes from. */
function blocksReading(register: Register, reader: MachineInstruction): MachineBlock[] {
  if (!reader.isPhi) return [reader.parent];
  return reader.operands.flatMap((operand, index) =>
    operand.kind === "register" && index > 0 && operand.register === register
      ? [reader.operand(index + 1, "block").block]
      : [],
  );
}

/** Moves an instruction into the one arm of a branch that needs it. */
export function sinkInstructions(fn: MachineFunction): void {
  if (fn.blocks.size === 1) return;
  const uses = new RegisterUses(fn);
  const dominators = new DominatorTree([fn.entry], successorsOf);
  for (const block of postOrderFrom(fn.entry, successorsOf).reverse()) {
    const arms =
      block.successors.length > 1
        ? block.successors.filter(({ predecessors }) => predecessors.length === 1)
        : [];
    if (arms.length === 0) continue;
    for (const instruction of block.instructions.reversed()) {
      if (instruction.isPhi || !uses.isPure(instruction)) continue;
      const readers = definedBy(instruction).flatMap((register) =>
        [...uses.of(register)].flatMap((reader) => blocksReading(register, reader)),
      );
      const arm = arms.find((candidate) =>
        readers.every((reader) => dominators.dominates(candidate, reader)),
      );
      arm?.insert(instruction, arm.firstNonPhi);
    }
  }
}
