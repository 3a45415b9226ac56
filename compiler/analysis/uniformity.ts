// Which values may differ between the lanes that run together on a GPU. It works on IR and on machine IR.
import { Heap } from "../../support/heap.ts";
import { buildPostDominatorTree, DominatorTree } from "./dominator-tree.ts";
import { backEdgesFrom, postOrderFrom, type Edges } from "./graph.ts";
import { LoopForest, type Loop } from "./loop-forest.ts";

export interface LaneProgram<Block, Node> {
  readonly entry: Block;
  readonly successors: Edges<Block>;
  readonly predecessors: Edges<Block>;
  nodesOf(block: Block): Iterable<Node>;
  blockOf(node: Node): Block;
  usersOf(node: Node): readonly Node[];
  isPhi(node: Node): boolean;
  isBranch(node: Node): boolean;
  /** True or false if that does not depend on the operands. */
  isDivergent(node: Node): boolean | undefined;
}

class Propagation<Block, Node> {
  readonly divergent = new Set<Node>();
  private readonly program: LaneProgram<Block, Node>;
  private readonly order: Map<Block, number>;
  private readonly postDominators: DominatorTree<Block>;
  private readonly loops: LoopForest<Block>;
  /** Whether every cycle is a loop, which is entered only at its header. */
  private readonly isReducible: boolean;
  private readonly divergentLoops = new Set<Loop<Block>>();

  constructor(program: LaneProgram<Block, Node>) {
    const { entry, successors, predecessors } = program;
    const blocks = postOrderFrom(entry, successors).reverse();
    this.program = program;
    this.order = new Map(blocks.map((block, index) => [block, index]));
    this.postDominators = buildPostDominatorTree(blocks, successors, predecessors);
    const dominators = new DominatorTree([entry], successors);
    this.loops = new LoopForest(dominators, predecessors);
    this.isReducible = backEdgesFrom(entry, successors).every(({ from, to }) =>
      dominators.dominates(to, from),
    );
    for (const block of blocks)
      for (const node of program.nodesOf(block)) if (program.isDivergent(node)) this.divergent.add(node);
    for (const node of this.divergent) {
      if (program.isBranch(node)) this.spreadFromBranch(program.blockOf(node));
      else for (const user of program.usersOf(node)) this.mark(user);
    }
  }

  private mark(node: Node): void {
    if (this.program.isDivergent(node) !== false) this.divergent.add(node);
  }

  private markPhis(block: Block): void {
    for (const node of this.program.nodesOf(block)) {
      if (!this.program.isPhi(node)) return;
      this.mark(node);
    }
  }

  /** Lanes leave the loop in different iterations, so they see different values of whatever it computes. */
  private markLoop(loop: Loop<Block>): void {
    if (this.divergentLoops.has(loop)) return;
    this.divergentLoops.add(loop);
    const { program } = this;
    for (const exit of loop.exitBlocks()) this.markPhis(exit);
    for (const block of loop.blocks()) {
      for (const node of program.nodesOf(block)) {
        if (
          program.usersOf(node).some((user) => !loop.contains(program.blockOf(user)) && !program.isPhi(user))
        )
          this.mark(node);
      }
    }
  }

  /** Each successor's lanes carry a label of their own. Where two labels meet, the phis are divergent. */
  private markJoins(branch: Block, end: Block | undefined): void {
    const { program, loops, order } = this;
    const labels = new Map<Block, unknown>();
    const pending = new Heap<Block>((a, b) => order.get(a)! - order.get(b)!);
    const waiting = new Set<Block>();
    const reach = (block: Block, label: unknown): void => {
      const known = labels.get(block);
      if (known === label || known === block) return;
      labels.set(block, known === undefined ? label : block);
      if (known !== undefined) this.markPhis(block);
      if (block === end || waiting.has(block)) return;
      waiting.add(block);
      pending.push(block);
    };
    for (const successor of program.successors(branch)) reach(successor, {});
    // Only by way of a cycle can a label come to a block that another has passed.
    const around = loops.loopOf(branch);
    let mayGoBack =
      !this.isReducible || (around !== undefined && !(end !== undefined && around.contains(end)));
    for (let block = pending.pop(); block !== undefined; block = pending.pop()) {
      waiting.delete(block);
      const loop = loops.loopOf(block);
      const startsNextIteration = loop?.header === block && loop.contains(branch);
      mayGoBack ||= startsNextIteration;
      // The last label on its way has no other to meet before the end.
      if (waiting.size === 0 && !mayGoBack) {
        if (end !== undefined) reach(end, labels.get(block));
        break;
      }
      for (const next of startsNextIteration ? loop.exitBlocks() : program.successors(block))
        reach(next, labels.get(block));
    }
  }

  private spreadFromBranch(branch: Block): void {
    const end = this.postDominators.immediateDominator(branch);
    this.markJoins(branch, end);
    for (
      let loop = this.loops.loopOf(branch);
      loop && !(end !== undefined && loop.contains(end));
      loop = loop.parent
    )
      this.markLoop(loop);
  }
}

/** The nodes whose results, or whose choices of successor, may differ between lanes. */
export function divergentNodes<Block, Node>(program: LaneProgram<Block, Node>): ReadonlySet<Node> {
  return new Propagation(program).divergent;
}
