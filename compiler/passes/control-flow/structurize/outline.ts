// The function with each finished region standing as one block, so that the work on a region does not grow with
// what is nested in it.
import { followLinks } from "../../../analysis/collections.ts";
import type { Dominators } from "../../../analysis/control-flow.ts";
import { DominatorTree } from "../../../analysis/dominator-tree.ts";
import { postOrderFrom } from "../../../analysis/graph.ts";
import type { Region } from "../../../analysis/regions.ts";
import type { BasicBlock } from "../../../ir/basic-block.ts";

interface Finished {
  readonly region: Region;
  /** The source of each edge that leaves it, newest first. */
  readonly exiting: readonly BasicBlock[];
  /** The blocks and inner regions that every way through it passes, in order. */
  readonly spine: readonly (BasicBlock | Finished)[];
}

/** A head is a block that is in no finished region, or is the entry of an outermost one. */
export class Outline {
  /** From each block of a finished region towards its head. */
  private readonly enclosing = new Map<BasicBlock, BasicBlock>();
  private readonly finished = new Map<BasicBlock, Finished>();
  /** The blocks that some way through their head's region avoids. They dominate nothing outside it. */
  private readonly avoidable = new Set<BasicBlock>();

  headOf(block: BasicBlock): BasicBlock {
    return followLinks(this.enclosing, block);
  }

  private successorsOf(block: BasicBlock): BasicBlock[] {
    const exiting = this.finished.get(block)?.exiting[0];
    return exiting?.successors.filter((next) => this.headOf(next) !== block) ?? block.successors;
  }

  /** Dominance among a region's heads and its exit. */
  dominatorsIn({ entry, exit }: Region): Dominators {
    return new DominatorTree([entry], (head) => (head === exit ? [] : this.successorsOf(head)));
  }

  /** Whether every way through its head's region passes a block. */
  isOnSpine(block: BasicBlock): boolean {
    return !this.avoidable.has(block);
  }

  /** Whether a block dominates another that has a different head. */
  dominatesBeyond(dominators: Dominators, block: BasicBlock, other: BasicBlock): boolean {
    return this.isOnSpine(block) && dominators.strictlyDominates(this.headOf(block), this.headOf(other));
  }

  /** The sources of the edges that leave a region. One that has kept its shape is finished now. */
  exitingBlocks(region: Region): readonly BasicBlock[] {
    if (this.finished.get(region.entry)?.region !== region) {
      const dominators = this.dominatorsIn(region);
      const isInside = (block: BasicBlock): boolean =>
        this.headOf(block) !== region.exit && dominators.isReachable(this.headOf(block));
      this.finish(region, dominators, region.exit.predecessors.filter(isInside));
    }
    return this.finished.get(region.entry)!.exiting;
  }

  /** The blocks of a head whose values can be used beyond it. */
  spineOf(head: BasicBlock): BasicBlock[] {
    const parts = postOrderFrom(this.finished.get(head) ?? head, (part) =>
      "spine" in part ? part.spine : [],
    );
    return parts.filter((part): part is BasicBlock => !("spine" in part));
  }

  finish(region: Region, dominators: Dominators, exiting: readonly BasicBlock[]): void {
    const { entry, exit } = region;
    const spine: (BasicBlock | Finished)[] = [];
    for (const head of dominators.preOrder) {
      if (head === exit) continue;
      if (dominators.dominates(head, exit)) spine.push(this.finished.get(head) ?? head);
      else for (const block of this.spineOf(head)) this.avoidable.add(block);
      this.finished.delete(head);
      if (head !== entry) this.enclosing.set(head, entry);
    }
    this.finished.set(entry, { region, exiting, spine });
  }
}
