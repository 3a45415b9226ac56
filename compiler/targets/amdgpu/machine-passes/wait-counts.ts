// Waits for each load before its register is touched. Vector memory answers in order, so a wait can leave
// the later accesses outstanding. Scalar, local and flat accesses are waited for all together.
import { MachineBuilder } from "../../../codegen/mir/builder.ts";
import type { MachineBlock, MachineFunction } from "../../../codegen/mir/function.ts";
import type { MachineInstruction } from "../../../codegen/mir/instruction.ts";
import { Trait } from "../../../codegen/mir/machine.ts";
import { isEntryPoint } from "../function-kinds.ts";
import { Format, hasFormat } from "../machine/opcodes.ts";
import { physical } from "../machine/registers.ts";

/** How many accesses of each kind may still be outstanding. */
export interface Wait {
  readonly vm: number;
  readonly lgkm: number;
}

export const noWait: Wait = { vm: 63, lgkm: 15 };
export const fullWait: Wait = { vm: 0, lgkm: 0 };

const noExportWait = 7 << 4;

export const encodeWait = ({ vm, lgkm }: Wait): number =>
  (vm & 15) | ((vm >> 4) << 14) | noExportWait | (lgkm << 8);
export const decodeWait = (code: number): Wait => ({
  vm: (code & 15) | ((code >> 14) << 4),
  lgkm: (code >> 8) & 15,
});

const stricter = (a: Wait, b: Wait): Wait => ({ vm: Math.min(a.vm, b.vm), lgkm: Math.min(a.lgkm, b.lgkm) });

/** For each register unit that a load has yet to write, the wait that makes sure of it. */
type Pending = Map<number, Wait>;

function applyWait(pending: Pending, wait: Wait): void {
  for (const [unit, needed] of pending) {
    const left = {
      vm: wait.vm <= needed.vm ? noWait.vm : needed.vm,
      lgkm: wait.lgkm <= needed.lgkm ? noWait.lgkm : needed.lgkm,
    };
    if (left.vm === noWait.vm && left.lgkm === noWait.lgkm) pending.delete(unit);
    else pending.set(unit, left);
  }
}

function neededBy(instruction: MachineInstruction, pending: Pending): Wait {
  const leavesFunction =
    instruction.parent.parent.has(instruction, Trait.call | Trait.return) &&
    instruction.opcode !== "S_ENDPGM";
  if (leavesFunction) return fullWait;
  let wait = noWait;
  for (const { register } of pending.size > 0 ? instruction.registerOperands : []) {
    for (const unit of physical(register).units) wait = stricter(wait, pending.get(unit) ?? noWait);
  }
  return wait;
}

function issue(instruction: MachineInstruction, pending: Pending): void {
  const isFlat = instruction.opcode.startsWith("FLAT_");
  const isVector = hasFormat(instruction, Format.flat | Format.buffer);
  if (!isVector && !hasFormat(instruction, Format.ds | Format.scalarMemory)) return;
  // A flat access may go to local memory and overtake the others, so it is not counted on.
  if (isVector && !isFlat && instruction.operands.length > 1) {
    for (const [unit, wait] of pending)
      if (wait.vm < noWait.vm - 1 && wait.lgkm === noWait.lgkm)
        pending.set(unit, { ...wait, vm: wait.vm + 1 });
  }
  const wait = { vm: isVector ? 0 : noWait.vm, lgkm: isVector && !isFlat ? noWait.lgkm : 0 };
  for (const { register, isDef } of instruction.registerOperands)
    if (isDef) for (const unit of physical(register).units) pending.set(unit, wait);
}

function walk(
  block: MachineBlock,
  atStart: Pending,
  onWait?: (before: MachineInstruction, wait: Wait) => void,
): Pending {
  const pending = new Map(atStart);
  for (const instruction of block.instructions) {
    const isExplicit = instruction.opcode === "S_WAITCNT";
    const wait = isExplicit ? decodeWait(instruction.immediate(0)) : neededBy(instruction, pending);
    if (wait.vm < noWait.vm || wait.lgkm < noWait.lgkm) {
      if (!isExplicit) onWait?.(instruction, wait);
      applyWait(pending, wait);
    }
    issue(instruction, pending);
  }
  return pending;
}

/** Returns whether the target changed. */
function merge(target: Pending, source: Pending): boolean {
  let changed = false;
  for (const [unit, wait] of source) {
    const known = target.get(unit) ?? noWait;
    if (wait.vm >= known.vm && wait.lgkm >= known.lgkm) continue;
    target.set(unit, stricter(known, wait));
    changed = true;
  }
  return changed;
}

export function insertWaits(fn: MachineFunction): void {
  const builder = new MachineBuilder(fn.entry);
  if (!isEntryPoint(fn.ir.callingConvention))
    builder.moveTo(fn.entry, fn.entry.instructions.first).emit("S_WAITCNT", [], [encodeWait(fullWait)]);
  const atStart = new Map([...fn.blocks].map((block): [MachineBlock, Pending] => [block, new Map()]));
  const unsettled = new Set(fn.blocks);
  for (const block of unsettled) {
    unsettled.delete(block);
    const atEnd = walk(block, atStart.get(block)!);
    for (const successor of block.successors)
      if (merge(atStart.get(successor)!, atEnd)) unsettled.add(successor);
  }
  for (const [block, pending] of atStart)
    walk(block, pending, (instruction, wait) =>
      builder.before(instruction).emit("S_WAITCNT", [], [encodeWait(wait)]),
    );
}
