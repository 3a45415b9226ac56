import { blockOfUse } from "../../analysis/control-flow.ts";
import { intrinsicOf } from "../../analysis/effects.ts";
import type { BasicBlock } from "../../ir/basic-block.ts";
import { constantInt } from "../../ir/constants.ts";
import type { IrFunction } from "../../ir/function.ts";
import type { Instruction } from "../../ir/instruction.ts";
import type { Phi } from "../../ir/instructions/control.ts";
import { Alloca, Load, Store } from "../../ir/instructions/memory.ts";
import { Cast } from "../../ir/instructions/operations.ts";
import { isSized } from "../../ir/types.ts";
import { isInstruction, type Value } from "../../ir/value.ts";
import { UnsupportedError } from "../pass.ts";
import { canSplitEdge, splitEdge } from "../editing/split-edges.ts";

/** The stack slot that takes one value's place. */
class Slot {
  private readonly value: Instruction;
  private readonly alloca: Alloca;
  private readonly align: number;

  constructor(value: Instruction, allocaPoint: Instruction) {
    const layout = value.module.dataLayout;
    this.value = value;
    this.align = layout.abiAlignment(value.type);
    this.alloca = new Alloca(
      value.type,
      layout.preferredAlignment(value.type),
      layout.allocaAddressSpace,
    ).insertBefore(allocaPoint);
    this.alloca.setName(`${value.name}.reg2mem`);
  }

  loadBefore(point: Instruction): Load {
    const load = new Load(this.value.type, this.alloca, this.align).insertBefore(this.checked(point));
    load.setName(`${this.value.name}.reload`);
    return load;
  }

  storeBefore(point: Instruction, stored: Value): void {
    new Store(stored, this.alloca, this.align).insertBefore(this.checked(point));
  }

  /** Gives each user of the value a load of its own. A phi's is at the end of the block that it comes from. */
  reloadAtUses(): void {
    const loads = new Map<Value, Map<Instruction, Load>>();
    for (const use of this.value.uses) {
      const point = use.user.kind === "phi" ? blockOfUse(use).terminator : (use.user as Instruction);
      const own = loads.get(use.user) ?? new Map<Instruction, Load>();
      loads.set(use.user, own.set(point, own.get(point) ?? this.loadBefore(point)));
      use.set(own.get(point)!);
    }
  }

  private checked(point: Instruction): Instruction {
    if (point.isExceptionPad)
      throw new UnsupportedError(`a load or store would have to precede this ${point.kind}`, point);
    return point;
  }
}

/** Where code can go as a block starts. A `catchswitch` has no room, so the blocks that it leads to stand in. */
function startingPoints(block: BasicBlock): Instruction[] {
  return block.firstInsertionPoint ? [block.firstInsertionPoint] : block.successors.flatMap(startingPoints);
}

/** The successors in which an `invoke` or a `callbr` has its result. */
function resultBlocks(call: Instruction): BasicBlock[] {
  return call.kind === "invoke" ? call.successors.slice(0, 1) : call.successors;
}

function demoteValue(value: Instruction, slot: Slot): void {
  // A phi cannot reload a terminator's result before that terminator, so such an edge needs a block.
  resultBlocks(value).forEach((block, index) => {
    if (block.phis.some((phi) => phi.valueFrom(value.parent) === value)) splitEdge(value.parent, index);
  });
  slot.reloadAtUses();
  const blocks = value.isTerminator ? resultBlocks(value) : value.kind === "phi" ? [value.parent] : undefined;
  for (const point of blocks?.flatMap(startingPoints) ?? [value.next!]) slot.storeBefore(point, value);
}

function demotePhi(phi: Phi, slot: Slot): void {
  for (const { value, block } of phi.incoming) slot.storeBefore(block.terminator, value);
  const start = phi.parent.firstInsertionPoint;
  if (start) phi.replaceAllUsesWith(slot.loadBefore(start));
  else slot.reloadAtUses();
}

function leavesItsBlock(value: Instruction): boolean {
  // Nothing is known about how a target's own types may be stored.
  if (
    !isSized(value.type) ||
    value.type.kind === "target" ||
    (value.kind === "alloca" && value.parent.isEntry)
  )
    return false;
  const { users } = value;
  // This intrinsic must name the `callbr` itself.
  if (users.some((user) => intrinsicOf(user) === "llvm.callbr.landingpad")) return false;
  return users.some((user) => user.kind === "phi" || (isInstruction(user) && user.parent !== value.parent));
}

export default function demoteRegistersToMemory(fn: IrFunction): void {
  for (const block of fn.blocks) {
    const { successors } = block;
    successors.forEach((next, index) => {
      const isCritical = successors.length > 1 && next.isJoin;
      if (isCritical && canSplitEdge(block, next)) splitEdge(block, index);
    });
  }
  const { i32 } = fn.context;
  const allocaPoint = fn.entry.insert(
    new Cast("bitcast", constantInt(i32, 0), i32),
    [...fn.entry].find(({ kind }) => kind !== "alloca"),
    true,
  );
  allocaPoint.setName("reg2mem alloca point");

  for (const value of fn.instructions.filter(leavesItsBlock).reverse())
    demoteValue(value, new Slot(value, allocaPoint));
  for (const phi of [...fn.blocks].flatMap((block) => block.phis).reverse()) {
    if (phi.hasUses) demotePhi(phi, new Slot(phi, allocaPoint));
    phi.erase();
  }
}
