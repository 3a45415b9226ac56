// Merges the registers of each copy where their values never differ. It is for targets that allocate none.
import type { MachineFunction } from "../mir/function.ts";
import type { MachineInstruction } from "../mir/instruction.ts";
import type { Register } from "../mir/registers.ts";
import { computeRanges, forEachPosition, writePosition } from "./live-ranges.ts";
import { Ranges } from "./ranges.ts";

/** Registers that have been merged into one. */
interface Web {
  register: Register;
  readonly members: Register[];
  readonly writes: Ranges;
  readonly live: Ranges;
  /** How many different values it holds. */
  values: number;
}

class Coalescer {
  private readonly webs = new Map<Register, Web>();
  private readonly writers = new Map<number, MachineInstruction>();

  constructor(fn: MachineFunction, copies: readonly MachineInstruction[]) {
    const { webs } = this;
    for (const copy of copies) {
      for (const { register } of copy.registerOperands)
        webs.set(register, {
          register,
          members: [register],
          writes: new Ranges(),
          live: new Ranges(),
          values: 0,
        });
    }
    computeRanges(fn, ({ register }) => (webs.has(register) ? [webs.get(register)!.live] : []));
    forEachPosition(fn, (instruction, position) => {
      for (const operand of instruction.registerOperands) {
        const web = operand.isDef && webs.get(operand.register);
        if (!web) continue;
        const written = writePosition(operand, position);
        this.writers.set(written, instruction);
        web.writes.add(written, written + 1);
        web.values++;
      }
    });
  }

  /** Whether one web is given a value, other than the other's, while the other's is still needed. */
  private overwrites(writer: Web, holder: Web): boolean {
    return writer.writes.overlaps(holder.live, (start, end) => {
      const instruction = this.writers.get(start)!;
      return (
        end > start + 1 || instruction.opcode !== "COPY" || this.webs.get(instruction.register(1)) !== holder
      );
    });
  }

  join(copy: MachineInstruction): void {
    const [target, source] = [0, 1].map((index) => this.webs.get(copy.register(index))!);
    if (target === source || this.overwrites(target, source) || this.overwrites(source, target)) return;
    // The name is that of the register with more values, and the work is that of moving the smaller web.
    const { register } = source.values > target.values ? source : target;
    const [kept, merged] =
      source.members.length > target.members.length ? [source, target] : [target, source];
    for (const member of merged.members) {
      this.webs.set(member, kept);
      kept.members.push(member);
    }
    kept.writes.addAll(merged.writes);
    kept.live.addAll(merged.live);
    kept.register = register;
    kept.values += merged.values - 1;
  }

  registerFor(register: Register): Register {
    return this.webs.get(register)?.register ?? register;
  }
}

export function coalesceCopies(fn: MachineFunction): void {
  const { instructions } = fn;
  const copies = instructions.filter(
    ({ opcode, registerOperands }) =>
      opcode === "COPY" && registerOperands.every(({ register }) => register.kind === "virtual"),
  );
  if (copies.length === 0) return;
  const coalescer = new Coalescer(fn, copies);
  for (const instruction of copies) coalescer.join(instruction);
  for (const instruction of instructions) {
    for (const operand of instruction.registerOperands) {
      operand.register = coalescer.registerFor(operand.register);
      instruction.claim(operand);
    }
  }
  for (const instruction of copies)
    if (instruction.register(0) === instruction.register(1)) instruction.remove();
}
