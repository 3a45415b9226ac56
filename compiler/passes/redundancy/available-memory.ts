// What earlier loads, stores and calls have shown of memory, and the later ones that this makes needless.
import { Aliasing, locationOf, placesReadBy, type Location } from "../../analysis/aliasing.ts";
import { accessOf, mayReadMemory, mayThrow, mayWriteMemory } from "../../analysis/effects.ts";
import type { Query } from "../../analysis/values/query.ts";
import { Access } from "../../ir/attributes.ts";
import type { BasicBlock } from "../../ir/basic-block.ts";
import type { DataLayout } from "../../ir/data-layout.ts";
import type { Instruction } from "../../ir/instruction.ts";
import type { CallInstruction } from "../../ir/instructions/calls.ts";
import type { Value } from "../../ir/value.ts";
import { ScopedMap } from "../editing/dominator-walk.ts";
import { commonAttributes } from "../editing/merge-attributes.ts";
import { mergeInto } from "../editing/merge-instructions.ts";
import type { ExpressionKeys } from "./expression-keys.ts";
import {
  asMemoryAccess,
  overwrites,
  repeatsStore,
  suppliesLoad,
  valueOf,
  type MemoryAccess,
} from "./memory-accesses.ts";
import { isUnchanged, stateAfter, writersBetween, type MemoryState } from "./memory-history.ts";
import { retainKnowledge } from "./retain-knowledge.ts";

export interface MemorySettings {
  readonly usesAliasing: boolean;
  readonly retainsKnowledge: boolean;
}

export class AvailableMemory {
  private readonly accesses = new ScopedMap<Value, { access: MemoryAccess; state: MemoryState }>();
  private readonly calls = new ScopedMap<string, { call: CallInstruction; state: MemoryState }>();
  /** The bytes at a pointer that never change after some state. */
  private readonly invariants = new ScopedMap<Value, ReadonlyMap<number | undefined, MemoryState>>();
  readonly tables = [this.accesses, this.calls, this.invariants];
  private readonly statesAtEnd = new Map<BasicBlock | undefined, MemoryState>();
  private state = stateAfter(undefined, () => []);
  /** The block's latest store, while nothing can have seen what it wrote. */
  private unseenStore: MemoryAccess | undefined = undefined;
  private readonly aliasing: Aliasing;
  private readonly layout: DataLayout;
  private readonly keys: ExpressionKeys;
  private readonly settings: MemorySettings;

  constructor(layout: DataLayout, keys: ExpressionKeys, settings: MemorySettings) {
    this.layout = layout;
    this.aliasing = new Aliasing(layout);
    this.keys = keys;
    this.settings = settings;
  }

  startBlock(block: BasicBlock, dominator: BasicBlock | undefined): void {
    this.state = this.statesAtEnd.get(dominator) ?? this.state;
    if (dominator && !block.singlePredecessor)
      this.state = stateAfter(this.state, writersBetween(dominator, block));
    this.forgetStore();
  }

  endBlock(block: BasicBlock): void {
    this.statesAtEnd.set(block, this.state);
  }

  forgetStore(): void {
    this.unseenStore = undefined;
  }

  markInvariant({ pointer, size }: Location): void {
    const known = this.invariants.get(pointer);
    if (!known?.has(size)) this.invariants.set(pointer, new Map(known).set(size, this.state));
  }

  /** Takes note of an instruction's effects, or erases it if it has none that are new. */
  visit(instruction: Instruction, query: Query): void {
    const access = asMemoryAccess(instruction);
    if (access && !access.stored) return this.visitLoad(access, query);
    if (mayThrow(instruction) || (mayReadMemory(instruction) && !(access && access.family !== "plain")))
      this.forgetStore();
    if (access) return this.visitStore(access, query);
    if (instruction.kind === "call" && accessOf(instruction) !== Access.readwrite)
      return this.visitCall(instruction);
    // A release fence keeps earlier writes from moving down, but lets later reads move up.
    if (mayWriteMemory(instruction) && !(instruction.kind === "fence" && instruction.ordering === "release"))
      this.advance(instruction);
  }

  private advance(writer: Instruction): void {
    this.state = stateAfter(this.state, () => [writer]);
  }

  private locate({ pointer, type }: MemoryAccess): Location {
    return locationOf(pointer, type, this.layout);
  }

  private isCurrent(
    since: MemoryState,
    reader: Instruction,
    places: readonly Location[] | undefined,
  ): boolean {
    return (
      since === this.state ||
      (this.settings.usesAliasing && isUnchanged(since, this.state, reader, places, this.aliasing))
    );
  }

  /** The earlier access at the same address, if it passes a test and the memory is as it left it. */
  private earlierAccess(
    access: MemoryAccess,
    test: (earlier: MemoryAccess, later: MemoryAccess) => boolean,
  ): MemoryAccess | undefined {
    const earlier = this.accesses.get(access.pointer);
    if (!earlier || !test(earlier.access, access)) return undefined;
    const place = this.locate(access);
    const fixedSince = access.instruction.getMetadata("tbaa")
      ? undefined
      : this.invariants.get(place.pointer)?.get(place.size);
    const isFixed =
      access.instruction.getMetadata("invariant.load") || (fixedSince && fixedSince.age <= earlier.state.age);
    return isFixed || this.isCurrent(earlier.state, access.instruction, [place]) ? earlier.access : undefined;
  }

  private erase(access: MemoryAccess, query: Query): void {
    if (this.settings.retainsKnowledge) retainKnowledge(access, query);
    access.instruction.erase();
  }

  private visitLoad(load: MemoryAccess, query: Query): void {
    const { instruction } = load;
    if (!load.isMovable) this.advance(instruction);
    if (instruction.getMetadata("invariant.load")) this.markInvariant(this.locate(load));
    const earlier = this.earlierAccess(load, suppliesLoad);
    if (!earlier) {
      this.accesses.set(load.pointer, { access: load, state: this.state });
      return this.forgetStore();
    }
    if (!earlier.stored && instruction.kind === "load") mergeInto(earlier.instruction, instruction, false);
    instruction.replaceAllUsesWith(valueOf(earlier));
    this.erase(load, query);
  }

  private visitStore(store: MemoryAccess, query: Query): void {
    if (this.earlierAccess(store, repeatsStore)) return this.erase(store, query);
    this.advance(store.instruction);
    if (this.unseenStore && overwrites(store, this.unseenStore)) this.erase(this.unseenStore, query);
    this.accesses.set(store.pointer, { access: store, state: this.state });
    this.unseenStore = store.isMovable ? store : undefined;
  }

  /** A call that only reads gives the same result again, and one that only writes has nothing new to write. */
  private visitCall(call: CallInstruction): void {
    const key = this.keys.of(call);
    const earlier = call.function.attributes.has("presplitcoroutine") ? undefined : this.calls.get(key);
    const writes = mayWriteMemory(call);
    const isRepeat =
      earlier &&
      accessOf(earlier.call) === accessOf(call) &&
      commonAttributes(earlier.call, call) &&
      (writes ? earlier.state === this.state : this.isCurrent(earlier.state, call, placesReadBy(call)));
    // A memset may be volatile, and of two it is the earlier that had better go.
    if (isRepeat && !call.intrinsic?.startsWith("llvm.memset")) {
      mergeInto(earlier.call, call, false);
      return call.replaceAndErase(earlier.call);
    }
    if (writes) this.advance(call);
    this.calls.set(key, { call, state: this.state });
  }
}
