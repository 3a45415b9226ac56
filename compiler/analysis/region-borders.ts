import type { BasicBlock } from "../ir/basic-block.ts";
import { followLinks } from "./collections.ts";
import type { Dominators } from "./control-flow.ts";
import { SubtreeEdges } from "./subtree-edges.ts";

/** Which edges cross the border of the blocks that an entry dominates and an exit does not. No answer walks them. */
export class RegionBorders {
  private readonly dominators: Dominators;
  private readonly subtrees: SubtreeEdges<BasicBlock>;
  /** Of the blocks that edges leave a block's subtree for: the two highest, and the depth of the deepest. */
  private readonly highestTargets = new Map<BasicBlock, BasicBlock[]>();
  private readonly deepestTarget = new Map<BasicBlock, number>();

  constructor(dominators: Dominators) {
    this.dominators = dominators;
    this.subtrees = new SubtreeEdges(dominators);
    this.findHighestTargets();
    this.findDeepestTargets();
  }

  /** For an exit that the entry does not dominate. */
  leavesOnlyFor(entry: BasicBlock, exit: BasicBlock): boolean {
    return this.highestTargets.get(entry)!.every((target) => target === exit);
  }

  /** Whether an edge leaves the entry's subtree without passing an exit that lies within it. */
  bypasses(entry: BasicBlock, exit: BasicBlock): boolean {
    const [outer, inner] = [this.subtrees.runOf(entry), this.subtrees.runOf(exit)];
    return [
      { start: outer.start, end: inner.start },
      { start: inner.end, end: outer.end },
    ].some((run) => this.subtrees.find(run, this.dominators.depth(entry), 1).length > 0);
  }

  /** Whether an edge from beyond such an exit comes back to a block between the two. */
  isReentered(entry: BasicBlock, exit: BasicBlock): boolean {
    return (this.deepestTarget.get(exit) ?? 0) > this.dominators.depth(entry);
  }

  private findHighestTargets(): void {
    const { dominators, subtrees, highestTargets } = this;
    for (const from of dominators.preOrder.toReversed()) {
      const inherited = dominators.children(from).flatMap((child) => highestTargets.get(child)!);
      const leaving = [...new Set([...from.successors, ...inherited])]
        .filter((to) => !dominators.dominates(from, to))
        .sort((a, b) => subtrees.levelOf({ from, to: a }) - subtrees.levelOf({ from, to: b }));
      highestTargets.set(from, leaving.slice(0, 2));
    }
  }

  /** Each edge, deepest first, marks the subtrees that it leaves and that no earlier one has. */
  private findDeepestTargets(): void {
    const { dominators } = this;
    const marked = new Map<BasicBlock, BasicBlock>();
    const edges = this.subtrees.edges.toSorted((a, b) => dominators.depth(b.to) - dominators.depth(a.to));
    for (const { from, to } of edges) {
      for (let at = followLinks(marked, from); !dominators.dominates(at, to); at = followLinks(marked, at)) {
        this.deepestTarget.set(at, dominators.depth(to));
        marked.set(at, dominators.immediateDominator(at)!);
      }
    }
  }
}
