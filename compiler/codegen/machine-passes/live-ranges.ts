// Where values are live. The instructions are numbered in order: each reads at an even position and writes at the
// next, and each block has a position of its own before them. What holds a value is up to the caller: a register,
// a word of one, or a unit.
import type { MachineBlock, MachineFunction } from "../mir/function.ts";
import type { MachineInstruction } from "../mir/instruction.ts";
import { State, type RegisterOperand } from "../mir/operands.ts";
import type { PhysicalRegister, Register } from "../mir/registers.ts";
import { Ranges } from "./ranges.ts";

/** The `Ranges` to fill for an operand. It is empty for those that do not matter. */
type RangesOf = (operand: RegisterOperand) => readonly Ranges[];

interface Span {
  readonly block: Extent;
  readonly start: number;
  end: number;
}

/** A block's positions. The other fields are marks, which count only for the value whose spans they hold. */
class Extent {
  readonly start: number;
  end = 0;
  previous: Extent | undefined = undefined;
  next: Extent | undefined = undefined;
  predecessors: Extent[] = [];
  lastSpan: Span | undefined = undefined;
  mentions: Span[] | undefined = undefined;
  isCrossedBy: Span[] | undefined = undefined;

  constructor(start: number) {
    this.start = start;
  }
}

function extentsOf(fn: MachineFunction): Map<MachineBlock, Extent> {
  const extents = new Map<MachineBlock, Extent>();
  let previous: Extent | undefined;
  for (const block of fn.blocks) {
    const extent = new Extent(previous?.end ?? 0);
    extent.end = extent.start + 2 * block.instructions.size + 2;
    extent.previous = previous;
    if (previous) previous.next = extent;
    extents.set(block, (previous = extent));
  }
  for (const [block, extent] of extents)
    extent.predecessors = block.predecessors.map((from) => extents.get(from)!);
  return extents;
}

/** Each value's spans within blocks: from a write, or from the block's start, to the last read. */
class LocalSpans {
  readonly byValue = new Map<Ranges, Span[]>();

  private of(value: Ranges): Span[] {
    let spans = this.byValue.get(value);
    if (!spans) this.byValue.set(value, (spans = []));
    return spans;
  }

  read(value: Ranges, block: Extent, position: number): void {
    const spans = this.of(value);
    const last = spans.length > 0 ? spans[spans.length - 1] : undefined;
    if (last?.block === block) last.end = position + 1;
    else spans.push({ block, start: block.start, end: position + 1 });
  }

  write(value: Ranges, block: Extent, start: number, end: number): void {
    this.of(value).push({ block, start, end });
  }
}

/** Follows a value back from the blocks that it enters. It extends its spans, and adds those of the blocks between. */
function spreadBackwards(spans: Span[]): void {
  const pending = spans.filter(({ start, block }) => start === block.start).map(({ block }) => block);
  if (pending.length === 0) return;
  for (const span of spans) {
    span.block.mentions = spans;
    span.block.lastSpan = span;
  }
  for (const { predecessors } of pending) {
    for (const from of predecessors) {
      if (from.mentions === spans) from.lastSpan!.end = from.end;
      else if (from.isCrossedBy !== spans) {
        from.isCrossedBy = spans;
        pending.push(from);
      }
    }
  }
  for (const first of pending) {
    if (first.isCrossedBy !== spans || first.previous?.isCrossedBy === spans) continue;
    let last = first;
    while (last.next?.isCrossedBy === spans) last = last.next;
    spans.push({ block: first, start: first.start, end: last.end });
  }
  spans.sort((a, b) => a.start - b.start);
}

/** Calls `visit` with each instruction and the position where it reads. */
export function forEachPosition(
  fn: MachineFunction,
  visit: (instruction: MachineInstruction, position: number) => void,
): void {
  let position = 0;
  for (const block of fn.blocks) {
    for (let at = block.instructions.first; at; at = at.next) visit(at, (position += 2));
    position += 2;
  }
}

/** Where an operand is written, given where its instruction reads. */
export const writePosition = (operand: RegisterOperand, position: number): number =>
  operand.has(State.earlyClobber) ? position : position + 1;

export function computeRanges(fn: MachineFunction, rangesOf: RangesOf): void {
  const extents = extentsOf(fn);
  const local = new LocalSpans();
  forEachPosition(fn, ({ registerOperands, parent }, position) => {
    const block = extents.get(parent)!;
    for (const operand of registerOperands) {
      if (!operand.has(State.def | State.undef))
        for (const value of rangesOf(operand)) local.read(value, block, position);
    }
    for (const operand of registerOperands) {
      if (!operand.isDef) continue;
      for (const value of rangesOf(operand))
        local.write(value, block, writePosition(operand, position), position + 2);
    }
  });
  for (const [value, spans] of local.byValue) {
    spreadBackwards(spans);
    for (const { start, end } of spans) value.add(start, end);
  }
}

/** Where each unit of the physical registers is live. */
function unitRanges(fn: MachineFunction, isWanted: (unit: number) => boolean): Map<number, Ranges> {
  const byUnit = new Map<number, Ranges>();
  const byRegister = new Map<Register, Ranges[]>();
  const rangesOfUnit = (unit: number): Ranges =>
    byUnit.get(unit) ?? byUnit.set(unit, new Ranges()).get(unit)!;
  computeRanges(fn, ({ register }) => {
    if (register.kind === "virtual") return [];
    let ranges = byRegister.get(register);
    if (!ranges) byRegister.set(register, (ranges = register.units.filter(isWanted).map(rangesOfUnit)));
    return ranges;
  });
  return byUnit;
}

/** Lists the live-ins of every block afresh. `registerOf` names the register that a unit is listed as, if any. */
export function recomputeLiveIns(
  fn: MachineFunction,
  registerOf: (unit: number) => PhysicalRegister | undefined,
): void {
  const units = [...unitRanges(fn, (unit) => registerOf(unit) !== undefined)]
    .sort(([a], [b]) => a - b)
    .map(([unit, ranges]) => ({ register: registerOf(unit)!, ranges }));
  for (const [block, { start }] of extentsOf(fn)) {
    block.liveIns = [];
    for (const { register, ranges } of units)
      if (block.liveIns.at(-1) !== register && ranges.has(start)) block.liveIns.push(register);
  }
}
