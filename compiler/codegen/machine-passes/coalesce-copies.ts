// Merges the registers of each copy where their values never differ. It is for targets that allocate none.
import type { MachineBlock, MachineFunction } from "../mir/function.ts";
import type { MachineInstruction } from "../mir/instruction.ts";
import type { Register } from "../mir/registers.ts";

/** Where the registers that have been merged into one are defined, and where they hold a value that is needed. */
interface Web {
  register: Register;
  members: Register[];
  readonly definitions: Map<MachineBlock, MachineInstruction[]>;
  /** By block, spans of positions: the value is needed after each instruction from the first until before the last. */
  readonly spans: Map<MachineBlock, [from: number, to: number][]>;
  size: number;
}

function append<Item>(lists: Map<MachineBlock, Item[]>, block: MachineBlock, items: readonly Item[]): void {
  const list = lists.get(block) ?? [];
  for (const item of items) list.push(item);
  lists.set(block, list);
}

class Coalescer {
  private readonly positions = new Map<MachineInstruction, number>();
  private readonly webs = new Map<Register, Web>();

  constructor(instructions: readonly MachineInstruction[], copies: readonly MachineInstruction[]) {
    for (const { register } of copies.flatMap((instruction) => instruction.registerOperands))
      this.webs.set(register, {
        register,
        members: [register],
        definitions: new Map(),
        spans: new Map(),
        size: 0,
      });
    const lastDefinitions = new Map<Web, Map<MachineBlock, number>>();
    const liveIn: [Web, MachineBlock][] = [];
    instructions.forEach((instruction, position) => {
      this.positions.set(instruction, position);
      const block = instruction.parent;
      // What takes several lines may write a result before it has read every operand.
      const end = instruction.opcode.includes("\n") ? position + 1 : position;
      for (const { register, isDef } of instruction.registerOperands.toReversed()) {
        const web = this.webs.get(register);
        if (!web) continue;
        if (!lastDefinitions.has(web)) lastDefinitions.set(web, new Map());
        const defined = lastDefinitions.get(web)!.get(block);
        if (isDef) {
          append(web.definitions, block, [instruction]);
          lastDefinitions.get(web)!.set(block, position);
        } else {
          this.addSpan(web, block, defined ?? -1, end);
          if (defined === undefined) liveIn.push([web, block]);
        }
      }
    });
    for (const [web, block] of liveIn) {
      for (const predecessor of block.predecessors) {
        if (web.spans.get(predecessor)?.some(([, to]) => to === Infinity)) continue;
        const defined = lastDefinitions.get(web)!.get(predecessor);
        this.addSpan(web, predecessor, defined ?? -1, Infinity);
        if (defined === undefined) liveIn.push([web, predecessor]);
      }
    }
  }

  private addSpan(web: Web, block: MachineBlock, from: number, to: number): void {
    const spans = web.spans.get(block) ?? [];
    const same = spans.find(([start]) => start === from);
    if (same) same[1] = Math.max(same[1], to);
    else spans.push([from, to]);
    web.spans.set(block, spans);
    if (!same && from >= 0) web.size++;
  }

  /** Whether one web is given a value, other than the other's, while the other's is still needed. */
  private overwrites(writer: Web, holder: Web): boolean {
    const isClash = (definition: MachineInstruction): boolean | undefined => {
      if (definition.opcode === "COPY" && this.webs.get(definition.register(1)) === holder) return false;
      const position = this.positions.get(definition)!;
      return holder.spans.get(definition.parent)?.some(([from, to]) => from <= position && position < to);
    };
    const fewer = writer.definitions.size < holder.spans.size ? writer.definitions : holder.spans;
    return [...fewer.keys()].some((block) => writer.definitions.get(block)?.some(isClash));
  }

  join(instruction: MachineInstruction): void {
    const [target, source] = [0, 1].map((index) => this.webs.get(instruction.register(index))!);
    if (target === source || this.overwrites(target, source) || this.overwrites(source, target)) return;
    // The name is that of the register with more values, and the work is that of moving the smaller web.
    const { register } = source.size > target.size ? source : target;
    const [kept, merged] =
      source.members.length > target.members.length ? [source, target] : [target, source];
    for (const member of merged.members) {
      this.webs.set(member, kept);
      kept.members.push(member);
    }
    for (const [block, definitions] of merged.definitions) append(kept.definitions, block, definitions);
    for (const [block, spans] of merged.spans) append(kept.spans, block, spans);
    kept.register = register;
    kept.size += merged.size - 1;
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
  const coalescer = new Coalescer(instructions, copies);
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
