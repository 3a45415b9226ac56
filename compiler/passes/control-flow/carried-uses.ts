import { firstIndexWhere } from "../../../support/binary-search.ts";
import { blockOfUse } from "../../analysis/control-flow.ts";
import type { Loop, LoopForest } from "../../analysis/loop-forest.ts";
import type { BasicBlock } from "../../ir/basic-block.ts";
import type { Use, Value } from "../../ir/value.ts";

interface Entry {
  readonly use: Use;
  /** Its place in the use list that it came from. */
  readonly rank: number;
  /** The number of its innermost loop, or 0. */
  readonly loop: number;
}

/**
 * The uses of a value that leaves a nest of loops through one phi for each. A use is changed only once, when the
 * phi that it ends up with is known.
 */
export class CarriedUses {
  /** Sorted so that those within a loop are together. The ones from `start` to `end` have been delivered. */
  private readonly entries: Entry[];
  private start: number;
  private end: number;
  /** Each step outwards would turn the use list round, and names depend on its order. */
  private direction = -1;

  constructor(uses: readonly Use[], from: Loop<BasicBlock>, loops: LoopForest<BasicBlock>) {
    this.entries = uses
      .map((use, rank) => ({ use, rank, loop: loops.loopOf(blockOfUse(use))?.first ?? 0 }))
      .sort((a, b) => a.loop - b.loop);
    this.start = this.end = this.indexOf(from.first);
  }

  get isEmpty(): boolean {
    return this.end - this.start === this.entries.length;
  }

  /** Goes on to a phi in a loop further out, and gives it the uses in that loop. */
  stepOut(phi: Value, loop: Loop<BasicBlock>): void {
    this.direction = -this.direction;
    this.deliver(phi, this.indexOf(loop.first), this.indexOf(loop.last + 1));
  }

  /** Gives the rest to the phi of the last step. */
  deliverAll(phi: Value): void {
    this.deliver(phi, 0, this.entries.length);
  }

  private indexOf(loop: number): number {
    return firstIndexWhere(this.entries, (entry) => entry.loop >= loop);
  }

  private deliver(phi: Value, start: number, end: number): void {
    const due = [...this.entries.slice(start, this.start), ...this.entries.slice(this.end, end)];
    for (const { use } of due.sort((a, b) => (a.rank - b.rank) * this.direction)) use.set(phi);
    [this.start, this.end] = [start, end];
  }
}
