import { appendTo, followLinks } from "./collections.ts";
import type { DominatorTree } from "./dominator-tree.ts";
import { depthFirstSearch, postOrderFrom, type Edges } from "./graph.ts";

/**
 * A natural loop: a header, and the blocks that reach it again without leaving what it dominates. It lists only
 * its own blocks, so that memory does not grow with the depth of nesting.
 */
export class Loop<Block> {
  readonly header: Block;
  parent: Loop<Block> | undefined;
  /** In reverse post-order. */
  readonly subloops: Loop<Block>[] = [];
  /** The blocks that are in no subloop. The header comes first. */
  readonly ownBlocks: Block[] = [];
  /** Loops are numbered so that this one and those within it have the numbers from `first` to `last`. */
  first = 0;
  last = 0;
  private readonly forest: LoopForest<Block>;

  constructor(header: Block, forest: LoopForest<Block>) {
    this.header = header;
    this.forest = forest;
  }

  contains(block: Block): boolean {
    const innermost = this.forest.loopOf(block);
    return innermost !== undefined && this.first <= innermost.first && innermost.first <= this.last;
  }

  /** Those of the subloops too, in reverse post-order. */
  blocks(): Block[] {
    const nest = postOrderFrom<Loop<Block>>(this, ({ subloops }) => subloops);
    return this.forest.inOrder(nest.flatMap(({ ownBlocks }) => ownBlocks));
  }

  /** The blocks of the loop that branch to the header, each once. */
  latches(): Block[] {
    return [...new Set(this.forest.predecessors(this.header))].filter((block) => this.contains(block));
  }

  /** The only block outside the loop that branches to the header, if it branches nowhere else. */
  preheader(): Block | undefined {
    const entering = this.forest.predecessors(this.header).filter((block) => !this.contains(block));
    return entering.length === 1 && this.forest.successors(entering[0]).length === 1
      ? entering[0]
      : undefined;
  }

  /** The blocks of the loop that can leave it. */
  exitingBlocks(): Block[] {
    const { forest } = this;
    const leaves = (block: Block): boolean => forest.successors(block).some((next) => !this.contains(next));
    return forest.inOrder([...new Set(forest.onceExiting.get(this))].filter(leaves));
  }

  /** The blocks outside the loop that it branches to, each once. */
  exitBlocks(): Block[] {
    const targets = this.exitingBlocks().flatMap((block) => this.forest.successors(block));
    return [...new Set(targets)].filter((next) => !this.contains(next));
  }
}

export class LoopForest<Block> {
  readonly successors: Edges<Block>;
  readonly predecessors: Edges<Block>;
  /** In reverse post-order. */
  readonly outermost: Loop<Block>[] = [];
  private readonly innermost = new Map<Block, Loop<Block>>();
  private readonly places = new Map<Block, number>();
  private exiting: Map<Loop<Block>, Block[]> | undefined;

  constructor(dominators: DominatorTree<Block>, predecessors: Edges<Block>) {
    this.successors = dominators.edges;
    this.predecessors = predecessors;
    this.findLoops(dominators);
    for (const block of postOrderFrom(dominators.roots[0], this.successors).reverse()) {
      const loop = this.innermost.get(block);
      if (loop?.header === block) (loop.parent?.subloops ?? this.outermost).push(loop);
      this.addBlock(block, loop);
    }
    let count = 0;
    for (const top of this.outermost)
      depthFirstSearch(top, ({ subloops }) => subloops, {
        enter: (loop) => (loop.first = ++count),
        leave: (loop) => (loop.last = count),
      });
  }

  /** Walks backwards from each header's latches, stepping over the loops that were found before. */
  private findLoops(dominators: DominatorTree<Block>): void {
    const sourcesOf = (block: Block): Block[] =>
      this.predecessors(block).filter((from) => dominators.isReachable(from));
    const enclosing = new Map<Loop<Block>, Loop<Block>>();
    // A header comes after the headers of the loops around it, so this finds inner loops first.
    for (const header of dominators.preOrder.toReversed()) {
      const pending = sourcesOf(header).filter((from) => dominators.dominates(header, from));
      if (pending.length === 0) continue;
      const loop = new Loop(header, this);
      this.innermost.set(header, loop);
      for (let block = pending.pop(); block !== undefined; block = pending.pop()) {
        const own = this.innermost.get(block);
        const inner = own && followLinks(enclosing, own);
        if (inner === loop) continue;
        if (inner) enclosing.set(inner, (inner.parent = loop));
        else this.innermost.set(block, loop);
        for (const from of sourcesOf(inner?.header ?? block)) pending.push(from);
      }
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

  /** Sorts blocks of loops into reverse post-order. Those that were added later come last. */
  inOrder(blocks: Block[]): Block[] {
    return blocks.sort((a, b) => this.places.get(a)! - this.places.get(b)!);
  }

  /** By loop, the blocks that have been seen to leave it. They are found when first needed. */
  get onceExiting(): ReadonlyMap<Loop<Block>, readonly Block[]> {
    if (!this.exiting) {
      this.exiting = new Map();
      for (const block of this.places.keys()) this.noteEdgesFrom(block);
    }
    return this.exiting;
  }

  /** Records a new block as part of a loop, if one is given, and so of the loops around it. */
  addBlock(block: Block, loop: Loop<Block> | undefined): void {
    if (!loop) return;
    this.innermost.set(block, loop);
    this.places.set(block, this.places.size);
    loop.ownBlocks.push(block);
    this.noteEdgesFrom(block);
  }

  /** Call it when a block may have gained an edge out of its loop. */
  noteEdgesFrom(block: Block): void {
    if (!this.exiting) return;
    for (const next of this.successors(block)) {
      for (let loop = this.loopOf(block); loop && !loop.contains(next); loop = loop.parent)
        appendTo(this.exiting, loop, block);
    }
  }
}
