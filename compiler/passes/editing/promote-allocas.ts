// Turns allocas that are only loaded and stored into SSA values. Phis get LLVM's names and order.
import { countsOf } from "../../analysis/collections.ts";
import {
  dominatorsOf,
  isAvailableAtStart,
  isAvailableAt,
  type Dominators,
} from "../../analysis/control-flow.ts";
import { DominanceFrontiers } from "../../analysis/dominance-frontier.ts";
import { depthFirstSearch } from "../../analysis/graph.ts";
import { isNeverPoison } from "../../analysis/values/poison.ts";
import { queryAt } from "../../analysis/values/query.ts";
import type { BasicBlock } from "../../ir/basic-block.ts";
import { poison, undef } from "../../ir/constants.ts";
import type { IrFunction } from "../../ir/function.ts";
import type { Instruction } from "../../ir/instruction.ts";
import { Phi } from "../../ir/instructions/control.ts";
import type { Alloca, Load, Store } from "../../ir/instructions/memory.ts";
import type { MetadataNode } from "../../ir/metadata.ts";
import { Flag } from "../../ir/opcodes.ts";
import { scalarType } from "../../ir/types.ts";
import { isInstruction, type Value } from "../../ir/value.ts";
import { mergedLocation } from "./merge-locations.ts";
import { dropMarkerUses, replaceLoad } from "./promotable.ts";
import { PromotedVariables } from "./promoted-variables.ts";
import { foldPhis, simplifiedPhi } from "./simplify-phi.ts";

/** An alloca on its way into registers. */
interface Slot {
  readonly alloca: Alloca;
  readonly variables: PromotedVariables;
  readonly loads: readonly Load[];
  readonly stores: readonly Store[];
  /** What it holds at the point that renaming has reached. */
  current: Value;
  /** Where the source stored that. */
  location?: MetadataNode;
}

type Snapshot = [slot: Slot, current: Value, location: MetadataNode | undefined];

function slotFor(alloca: Alloca): Slot {
  dropMarkerUses(alloca);
  const { users } = alloca;
  const loads = users.filter((user) => user.kind === "load");
  const stores = users.filter((user) => user.kind === "store");

  return {
    alloca,
    variables: new PromotedVariables(alloca),
    loads,
    stores,
    current: undef(alloca.allocatedType),
  };
}

function eraseStore(slot: Slot, store: Store): void {
  slot.variables.noteStore(store);
  store.erase();
}

/** What is left of it by now is in unreachable code. */
function eraseSlot({ alloca, variables, loads, stores }: Slot): void {
  // A variable that is never touched keeps its declaration, so that a debugger still lists it.
  if (loads.length + stores.length > 0) variables.finish();
  if (alloca.hasUses) alloca.replaceAllUsesWith(poison(alloca.type));
  alloca.erase();
}

/** A load that the one store does not reach reads `undef`, so it may have the stored value too, unless that is poison. */
function promoteSingleStore(slot: Slot, dominators: Dominators): boolean {
  const [store] = slot.stores;
  if (slot.stores.length !== 1) return false;
  const suitsAnyLoad =
    !isInstruction(store.value) && isNeverPoison(store.value, { ...queryAt(store), point: undefined });
  if (!suitsAnyLoad && !slot.loads.every((load) => isAvailableAt(dominators, store, load))) return false;
  for (const load of slot.loads) replaceLoad(load, store.value);
  slot.variables.noteOnlyStore(store);
  eraseStore(slot, store);
  return true;
}

function promoteWithinBlock(slot: Slot): boolean {
  const accesses = [...slot.stores, ...slot.loads];
  if (accesses.some((access) => access.parent !== accesses[0].parent)) return false;
  accesses.sort((a, b) => (a.comesBefore(b) ? -1 : 1));
  // In a loop, a load ahead of the first store may see the last one.
  if (slot.stores.length > 0 && accesses[0].kind === "load") return false;
  for (const access of accesses) applyAccess(slot, access);
  return true;
}

function applyAccess(slot: Slot, access: Load | Store): void {
  if (access.kind === "load") return replaceLoad(access, slot.current);
  slot.current = access.value;
  slot.location = access.debugLocation;
  eraseStore(slot, access);
}

/** The blocks at whose start the slot's value may still be read. */
function liveInBlocks({ loads, stores }: Slot): Set<BasicBlock> {
  const firstStores = new Map<BasicBlock, Store>();
  for (const store of stores)
    if (!firstStores.get(store.parent)?.comesBefore(store)) firstStores.set(store.parent, store);
  const live = new Set(
    loads.filter((load) => !firstStores.get(load.parent)?.comesBefore(load)).map((load) => load.parent),
  );
  for (const block of live) for (const from of block.predecessors) if (!firstStores.has(from)) live.add(from);
  return live;
}

/** The general case: phis where stores meet, then one walk over the function that renames every slot. */
class PhiConstruction {
  private readonly fn: IrFunction;
  private readonly dominators: Dominators;
  private readonly frontiers: DominanceFrontiers<BasicBlock>;

  private readonly slots = new Map<Value, Slot>();
  private readonly phis = new Map<Phi, Slot>();

  constructor(fn: IrFunction, dominators: Dominators) {
    this.fn = fn;
    this.dominators = dominators;
    this.frontiers = new DominanceFrontiers(dominators);
  }

  add(slot: Slot): void {
    this.slots.set(slot.alloca, slot);
    const live = liveInBlocks(slot);
    const joins = this.frontiers.iterated(
      slot.stores.map((store) => store.parent),
      (block) => live.has(block),
    );
    const { type } = slot.current;
    const ignoresSign =
      scalarType(type).kind === "float" && this.fn.attributes.getString("no-signed-zeros-fp-math") === "true";
    inOrder(joins).forEach((block, version) => {
      const phi = block.prepend(new Phi(type));
      phi.setName(`${slot.alloca.name}.${version}`);
      if (ignoresSign) phi.flags = Flag.nsz;
      this.phis.set(phi, slot);
    });
  }

  finish(): void {
    this.rename();
    for (const slot of this.slots.values()) eraseSlot(slot);
    foldPhis(this.phis.keys(), (phi) =>
      simplifiedPhi(phi, (input) => isAvailableAtStart(this.dominators, input, phi.parent)),
    );
    for (const block of new Set([...this.phis.keys()].map((phi) => phi.block))) {
      const unreachable = inOrder(
        block?.predecessors.filter((from) => !this.dominators.isReachable(from)) ?? [],
      );
      for (const from of unreachable)
        for (const phi of this.newPhisOf(block!)) phi.addIncoming(poison(phi.type), from);
    }
  }

  private newPhisOf(block: BasicBlock): Phi[] {
    return block.phis.filter((phi) => this.phis.has(phi));
  }

  /** Values are changed on the way down the search and put back on the way up, so no edge copies them all. */
  private rename(): void {
    const undo: Snapshot[][] = [];
    const enter = (block: BasicBlock): void => {
      const earlier: Snapshot[] = [];
      for (const instruction of block) this.renameInstruction(instruction, earlier);
      undo.push(earlier);
    };
    const counts = new Map<BasicBlock, Map<BasicBlock, number>>();
    const edgeCount = (from: BasicBlock, to: BasicBlock): number => {
      if (from.terminator.kind === "br") return from.successors.filter((next) => next === to).length;
      if (!counts.has(from)) counts.set(from, countsOf(from.successors));
      return counts.get(from)!.get(to)!;
    };
    const cross = (from: BasicBlock, to: BasicBlock): void => {
      for (const phi of this.newPhisOf(to)) {
        const { current, location } = this.phis.get(phi)!;
        phi.debugLocation =
          phi.operandCount > 0 ? mergedLocation(phi.context, phi.debugLocation, location) : location;
        for (let left = edgeCount(from, to); left > 0; left--) phi.addIncoming(current, from);
      }
    };
    const leave = (): void => {
      for (const [slot, current, location] of undo.pop()!.reverse())
        Object.assign(slot, { current, location });
    };
    depthFirstSearch(this.fn.entry, distinctSuccessors, { enter, cross, leave });
  }

  private renameInstruction(instruction: Instruction, earlier: Snapshot[]): void {
    if (instruction.kind !== "phi" && instruction.kind !== "load" && instruction.kind !== "store") return;
    const slot =
      instruction.kind === "phi" ? this.phis.get(instruction) : this.slots.get(instruction.pointer);
    if (!slot) return;
    if (instruction.kind !== "load") earlier.push([slot, slot.current, slot.location]);
    if (instruction.kind !== "phi") return applyAccess(slot, instruction);
    slot.current = instruction;
    slot.variables.notePhi(instruction);
  }
}

/** Each successor once, in the place of its last edge. */
function distinctSuccessors({ successors }: BasicBlock): BasicBlock[] {
  const areDistinct = successors.length <= 2 && successors[0] !== successors[1];
  return areDistinct ? successors : [...new Set(successors.reverse())].reverse();
}

/** The order in which the blocks were first mentioned, which is the one that LLVM numbers phis in. */
const inOrder = (blocks: BasicBlock[]): BasicBlock[] => blocks.sort((a, b) => a.id - b.id);

/** Promotes allocas of one function, each of which `isPromotable`. No edge changes. */
export function promoteAllocas(allocas: readonly Alloca[], dominators?: Dominators): void {
  if (allocas.length === 0) return;
  const fn = allocas[0].function;
  const tree = dominators ?? dominatorsOf(fn);
  let construction: PhiConstruction | undefined;
  const pending = [...allocas];
  for (let index = 0; index < pending.length;) {
    const slot = slotFor(pending[index]);
    if (promoteSingleStore(slot, tree) || promoteWithinBlock(slot)) {
      eraseSlot(slot);
      // The last takes its turn, as in LLVM, where that shows in the order of phis.
      pending[index] = pending[pending.length - 1];
      pending.pop();
    } else {
      (construction ??= new PhiConstruction(fn, tree)).add(slot);
      index++;
    }
  }
  construction?.finish();
}
