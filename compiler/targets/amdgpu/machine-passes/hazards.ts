// Inserts the idle cycles that gfx90a needs between certain instructions, since it does not stall by itself.
import { MachineBuilder } from "../../../codegen/mir/builder.ts";
import type { MachineBlock, MachineFunction } from "../../../codegen/mir/function.ts";
import type { MachineInstruction } from "../../../codegen/mir/instruction.ts";
import { Trait } from "../../../codegen/mir/machine.ts";
import { overlap, type Register } from "../../../codegen/mir/registers.ts";
import { Format, hasFormat } from "../machine/opcodes.ts";
import { isVectorRegister, physical, vcc } from "../machine/registers.ts";

const vectorMemory = Format.flat | Format.buffer;

const registersOf = (instruction: MachineInstruction, areDefs: boolean): Register[] =>
  instruction.registerOperands.filter(({ isDef }) => isDef === areDefs).map(({ register }) => register);

const anyOverlap = (some: readonly Register[], others: readonly Register[]): boolean =>
  some.some((one) => others.some((other) => overlap(one, other)));

/** What must not be among the last `states` instructions. */
interface Hazard {
  readonly states: number;
  readonly isCause: (earlier: MachineInstruction) => boolean;
}

function afterVectorWrite(states: number, registers: readonly Register[]): Hazard {
  return {
    states,
    isCause: (earlier) =>
      hasFormat(earlier, Format.valu) && anyOverlap(registersOf(earlier, true), registers),
  };
}

function hazardsOf(instruction: MachineInstruction): Hazard[] {
  const { opcode, operands } = instruction;
  const hazards: Hazard[] = [];
  if (hasFormat(instruction, vectorMemory))
    hazards.push(
      afterVectorWrite(
        5,
        registersOf(instruction, false).filter((used) => !isVectorRegister(physical(used))),
      ),
    );
  if (/^V_(READ|WRITE)LANE/.test(opcode) && operands[2].kind === "register")
    hazards.push(afterVectorWrite(4, [operands[2].register]));
  if (opcode.startsWith("V_DIV_FMAS")) hazards.push(afterVectorWrite(4, [vcc]));
  if (hasFormat(instruction, Format.valu)) {
    // A store of more than 64 bits is still reading its data.
    hazards.push({
      states: 1,
      isCause: (earlier) =>
        /_STORE_DWORDX[34]|CMPSWAP_X2/.test(earlier.opcode) &&
        anyOverlap(registersOf(earlier, false), registersOf(instruction, true)),
    });
  }
  return hazards;
}

function statesIn(instruction: MachineInstruction): number {
  if (instruction.opcode === "S_NOP") return instruction.immediate(0) + 1;
  return instruction.opcode === "BUNDLE" ||
    instruction.opcode === "INLINEASM" ||
    instruction.parent.parent.has(instruction, Trait.meta)
    ? 0
    : 1;
}

/** How many more states must pass, on the worst path back from `last`. */
function shortfall(
  { isCause }: Hazard,
  states: number,
  block: MachineBlock,
  last: MachineInstruction | undefined,
  seen = new Map<MachineBlock, number>(),
): number {
  for (let at = last; at && states > 0; at = at.previous) {
    if (isCause(at)) return states;
    states -= statesIn(at);
  }
  const paths = block.predecessors.filter((from) => states > (seen.get(from) ?? 0) && seen.set(from, states));
  return Math.max(
    0,
    ...paths.map((from) => shortfall({ isCause, states }, states, from, from.instructions.last, seen)),
  );
}

/** With XNACK a run of accesses is replayed as a whole, so none may overwrite what another reads. */
function mustEndClause(access: MachineInstruction): boolean {
  const family = [vectorMemory, Format.scalarMemory].find((formats) => hasFormat(access, formats));
  const clause = [access];
  for (let at = access.previous; family && at && hasFormat(at, family); at = at.previous) clause.push(at);
  return (
    clause.length > 1 &&
    anyOverlap(
      clause.flatMap((member) => registersOf(member, true)),
      clause.flatMap((member) => registersOf(member, false)),
    )
  );
}

export function padHazards(fn: MachineFunction): void {
  const builder = new MachineBuilder(fn.entry);
  for (const instruction of fn.instructions) {
    const needs = hazardsOf(instruction).map((hazard) =>
      shortfall(hazard, hazard.states, instruction.parent, instruction.previous),
    );
    const states = Math.max(mustEndClause(instruction) ? 1 : 0, ...needs);
    if (states > 0)
      builder.before(instruction).emit("S_NOP", [], [states - 1]).isBundled = instruction.isBundled;
  }
}
