import type { DominatorTree } from "./dominator-tree.ts";
import { postOrderFrom, type Edges } from "./graph.ts";

/** A natural loop: a header, and the blocks that reach it again without leaving what it dominates. */
export class Loop<Block> {
  readonly header: Block;
  parent: Loop<Block> | undefined;
  /** In reverse post-order, as `blocks` is. */
  readonly subloops: Loop<Block>[] = [];
  /** Those of the subloops too. The header comes first. */
  readonly blocks = new Set<Block>();
  private readonly forest: LoopForest<Block>;

  constructor(header: Block, forest: LoopForest<Block>) {
    this.header = header;
    this.forest = forest;
  }

  /** The blocks of the loop that branch to the header, each once. */
  latches(): Block[] {
    return [...new Set(this.forest.predecessors(this.header))].filter((block) => this.blocks.has(block));
  }

  /** The only block outside the loop that branches to the header, if it branches nowhere else. */
  preheader(): Block | undefined {
    const entering = this.forest.predecessors(this.header).filter((block) => !this.blocks.has(block));
    return entering.length === 1 && this.forest.successors(entering[0]).length === 1
      ? entering[0]
      : undefined;
  }

  /** The blocks of the loop that can leave it. */
  exitingBlocks(): Block[] {
    return [...this.blocks].filter((block) =>
      this.forest.successors(block).some((next) => !this.blocks.has(next)),
    );
  }

  /** The blocks outside the loop that it branches to, each once. */
  exitBlocks(): Block[] {
    return [...new Set([...this.blocks].flatMap((block) => this.forest.successors(block)))].filter(
      (next) => !this.blocks.has(next),
    );
  }
}

export class LoopForest<Block> {
  readonly successors: Edges<Block>;
  readonly predecessors: Edges<Block>;
  /** In reverse post-order. */
  readonly outermost: Loop<Block>[] = [];
  private readonly innermost = new Map<Block, Loop<Block>>();

  constructor(dominators: DominatorTree<Block>, predecessors: Edges<Block>) {
    this.successors = dominators.edges;
    this.predecessors = predecessors;
    const reachablePredecessors = (block: Block): Block[] =>
      predecessors(block).filter((from) => dominators.isReachable(from));
    // A header comes after the headers of the loops around it, so this finds inner loops first.
    for (const header of dominators.preOrder.toReversed()) {
      const latches = reachablePredecessors(header).filter((from) => dominators.dominates(header, from));
      if (latches.length > 0) this.claimBlocks(new Loop(header, this), latches, reachablePredecessors);
    }
    for (const block of postOrderFrom(dominators.roots[0], this.successors).reverse()) {
      const loop = this.innermost.get(block);
      if (loop?.header === block) (loop.parent?.subloops ?? this.outermost).push(loop);
      this.addBlock(block, loop);
    }
  }

  /** Walks backwards from the latches to the header, stepping over loops that were found before. */
  private claimBlocks(loop: Loop<Block>, pending: Block[], predecessors: Edges<Block>): void {
    this.innermost.set(loop.header, loop);
    for (let block = pending.pop(); block !== undefined; block = pending.pop()) {
      let inner = this.innermost.get(block);
      while (inner?.parent) inner = inner.parent;
      if (inner === loop) continue;
      if (inner) inner.parent = loop;
      else this.innermost.set(block, loop);
      for (const from of predecessors(inner?.header ?? block)) pending.push(from);
    }
  }

  /** The innermost loop that holds a block. */
  loopOf(block: Block): Loop<Block> | undefined {
    return this.innermost.get(block);
  }

  /** Every loop, each after its subloops. */
  innerToOuter(): Loop<Block>[] {
    return this.outermost.flatMap((top) => postOrderFrom(top, (loop) => loop.subloops));
  }

  /** Records a block as part of a loop, if one is given, and of the loops around it. */
  addBlock(block: Block, loop: Loop<Block> | undefined): void {
    if (loop) this.innermost.set(block, loop);
    for (let around = loop; around; around = around.parent) around.blocks.add(block);
  }
}
