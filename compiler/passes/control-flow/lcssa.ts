import {
  blockOfUse,
  dominatorsOf,
  isAvailableAtStart,
  loopsOf,
  type Dominators,
} from "../../analysis/control-flow.ts";
import type { Loop, LoopForest } from "../../analysis/loop-forest.ts";
import type { BasicBlock } from "../../ir/basic-block.ts";
import { poison } from "../../ir/constants.ts";
import { debugRecordsOf } from "../../ir/debug-record.ts";
import type { IrFunction } from "../../ir/function.ts";
import type { Instruction } from "../../ir/instruction.ts";
import { Phi } from "../../ir/instructions/control.ts";
import type { Use } from "../../ir/value.ts";
import { SsaUpdater } from "../editing/ssa-updater.ts";
import { CarriedUses } from "./carried-uses.ts";

class LoopCloser {
  private readonly dominators: Dominators;
  private readonly loops: LoopForest<BasicBlock>;
  private readonly exits = new Map<Loop<BasicBlock>, BasicBlock[]>();
  /** By phi, the uses beyond its loop that it has yet to be given. */
  private readonly carried = new Map<Instruction, CarriedUses>();
  /** These may still hold the uses that are being carried. */
  private readonly closed = new Set<Instruction>();

  constructor(fn: IrFunction) {
    this.dominators = dominatorsOf(fn);
    this.loops = loopsOf(this.dominators);
  }

  closeAll(): void {
    for (const loop of this.loops.innerToOuter()) {
      const pending = this.blocksDominatingExits(loop).flatMap((block) => [...block]);
      for (let value = pending.pop(); value; value = pending.pop()) pending.push(...this.close(value));
    }
    for (const [phi, uses] of this.carried) uses.deliverAll(phi);
  }

  private exitsOf(loop: Loop<BasicBlock>): BasicBlock[] {
    if (!this.exits.has(loop)) this.exits.set(loop, loop.exitBlocks());
    return this.exits.get(loop)!;
  }

  /** Only their values can be used outside. Those of subloops have been dealt with, and are stepped over. */
  private blocksDominatingExits(loop: Loop<BasicBlock>): BasicBlock[] {
    const { dominators, loops } = this;
    const blocks = new Set<BasicBlock>();
    for (const exit of this.exitsOf(loop).toReversed()) {
      let above = dominators.immediateDominator(exit);
      while (above && loop.contains(above) && !blocks.has(above)) {
        blocks.add(above);
        const innermost = loops.loopOf(above)!;
        above = dominators.immediateDominator(innermost === loop ? above : innermost.header);
      }
    }
    return [...blocks].filter((block) => loops.loopOf(block) === loop);
  }

  private usesOutside(value: Instruction, loop: Loop<BasicBlock>): Use[] {
    const outside = value.uses.filter((use) => !loop.contains(blockOfUse(use)));
    for (const use of outside)
      if (!this.dominators.isReachable((use.user as Instruction).parent)) use.set(poison(value.type));
    return outside.filter((use) => use.value === value);
  }

  /** The loop around this one that holds the only exit, if nothing else leads to that. */
  private loopAroundExit(loop: Loop<BasicBlock>, exits: readonly BasicBlock[]): Loop<BasicBlock> | undefined {
    if (exits.length !== 1 || !exits[0].predecessors.every((from) => loop.contains(from))) return undefined;
    const outer = this.loops.loopOf(exits[0]);
    return outer?.contains(loop.header) ? outer : undefined;
  }

  /** Returns the new phis that lie in other loops, which may now have to be closed over them. */
  private close(value: Instruction): Phi[] {
    const loop = this.loops.loopOf(value.parent);
    if (!loop || value.type.kind === "token" || this.closed.has(value)) return [];
    let uses = this.usesOutside(value, loop);
    let carried = this.carried.get(value);
    if (uses.length === 0 && !carried) return [];
    const exits = this.exitsOf(loop).filter((block) => isAvailableAtStart(this.dominators, value, block));
    const outer = this.loopAroundExit(loop, exits);
    this.carried.delete(value);
    if (carried && (!outer || uses.length > 0)) {
      carried.deliverAll(value);
      [uses, carried] = [this.usesOutside(value, loop), undefined];
    }

    const updater = new SsaUpdater(value.type, value.name);
    const exitPhis = new Map<BasicBlock, Phi>();
    for (const exit of exits) {
      const phi = exit.prepend(new Phi(value.type));
      phi.setName(`${value.name}.lcssa`);
      phi.debugLocation = value.debugLocation;
      for (const from of exit.predecessors) phi.addIncoming(value, from);
      uses.push(...phi.operandUses.filter((use) => !loop.contains(blockOfUse(use))));
      exitPhis.set(exit, phi);
      updater.define(exit, phi);
    }

    const only = exitPhis.size === 1 ? [...exitPhis.values()][0] : undefined;
    if (only && outer) {
      carried ??= new CarriedUses(uses, loop, this.loops);
      carried.stepOut(only, outer);
      if (!carried.isEmpty) this.carried.set(only, carried);
      this.closed.add(value);
    } else for (const use of uses) use.set(only ?? updater.valueAtEnd(blockOfUse(use)));
    for (const record of debugRecordsOf(value)) {
      const block = record.owner!.parent;
      const phi =
        exitPhis.get(block) ?? (only && this.dominators.dominates(only.parent, block) ? only : undefined);
      if (phi) record.replaceValue(value, phi);
    }
    for (const phi of exitPhis.values())
      if (!phi.hasUses && !this.carried.has(phi)) phi.replaceAndErase(value);
    return [...exitPhis.values(), ...updater.insertedPhis].filter(
      ({ block }) => block && !this.loops.loopOf(block)?.contains(loop.header),
    );
  }
}

export default function formLoopClosedSsa(fn: IrFunction): void {
  new LoopCloser(fn).closeAll();
}
