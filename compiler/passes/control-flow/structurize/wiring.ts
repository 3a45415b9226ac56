// Replaces a region's branches with those of its plan. Conditions and phi values are left for later.
import { appendTo } from "../../../analysis/collections.ts";
import type { Region } from "../../../analysis/regions.ts";
import type { BasicBlock } from "../../../ir/basic-block.ts";
import { poison } from "../../../ir/constants.ts";
import { Branch, type Phi } from "../../../ir/instructions/control.ts";
import type { MetadataNode } from "../../../ir/metadata.ts";
import type { Value } from "../../../ir/value.ts";
import type { Step } from "./plan.ts";
import type { RegionNode } from "./region-graph.ts";

/** A new branch whose condition is still poison. */
export interface OpenBranch {
  readonly branch: Branch;
  readonly node: RegionNode;
}

export class Wiring {
  readonly flowBlocks = new Set<BasicBlock>();
  readonly guards: OpenBranch[] = [];
  readonly latches: OpenBranch[] = [];
  /** What each phi took from the edges that are gone. */
  readonly lostValues = new Map<Phi, Map<BasicBlock, Value>>();
  /** By target, the sources of the new edges. Their phi entries are poison. */
  readonly newEdges = new Map<BasicBlock, BasicBlock[]>();
  private readonly region: Region;
  private readonly waiting: RegionNode[];
  /** The node or flow block that control has reached, whose way out is yet to be set. */
  private tail: Pick<RegionNode, "entry" | "subregion"> | undefined;
  /** That of the terminator that the tail had. A flow block had none. */
  private location: MetadataNode | undefined;

  constructor(region: Region, order: readonly RegionNode[]) {
    this.region = region;
    this.waiting = order.toReversed();
  }

  wire(plan: readonly Step[]): void {
    const endings: (() => void)[] = [];
    for (const { kind, node } of plan) {
      // If the region alone leads to its exit, the last statement can end there with no flow block.
      const mayEndAtExit = this.region.dominatesExit && endings.length === 0;
      if (kind === "end") endings.pop()!();
      else if (kind === "run") this.run(node);
      else if (kind === "if") endings.push(this.beginIf(node, mayEndAtExit));
      else {
        const start = kind === "loop" ? node.entry : this.emptyTail(node.entry);
        endings.push(() => this.endLoop(node, start, mayEndAtExit));
      }
    }
    if (this.tail?.entry !== this.region.exit) this.continueAt(this.region.exit);
  }

  private run({ entry }: RegionNode): void {
    this.continueAt(entry);
    this.tail = this.waiting.pop();
  }

  /** Returns what ends it. */
  private beginIf(node: RegionNode, mayEndAtExit: boolean): () => void {
    const from = this.openTail(node.entry);

    this.tail = this.waiting.pop();
    const after = this.blockAfter(mayEndAtExit);
    this.guards.push({ node, branch: this.branch(from, node.entry, after, node.entry) });
    return () => {
      this.continueAt(after);
      this.enterFlow(after);
    };
  }

  private endLoop(node: RegionNode, start: BasicBlock, mayEndAtExit: boolean): void {
    const end = this.openTail(this.nextBlock());
    const after = this.blockAfter(mayEndAtExit);
    this.latches.push({ node, branch: this.branch(end, after, start, start) });
    this.enterFlow(after);
  }

  private nextBlock(): BasicBlock {
    return this.waiting.at(-1)?.entry ?? this.region.exit;
  }

  private addFlowBlock(next: BasicBlock): BasicBlock {
    const block = next.parent.addBlock("Flow", next);
    this.flowBlocks.add(block);
    return block;
  }

  private blockAfter(mayEndAtExit: boolean): BasicBlock {
    return mayEndAtExit && this.waiting.length === 0 ? this.region.exit : this.addFlowBlock(this.nextBlock());
  }

  private enterFlow(block: BasicBlock): void {
    this.tail = { entry: block, subregion: undefined };
    this.location = undefined;
  }

  /** A block with no terminator, at the point that control has reached. A new one is placed before `next`. */
  private openTail(next: BasicBlock): BasicBlock {
    const { entry, subregion } = this.tail!;
    if (subregion) return this.continueInFlow(next);
    this.dropTerminator(entry);
    return entry;
  }

  /** The same, but with nothing in it, so that a loop may come back to it. */
  private emptyTail(next: BasicBlock): BasicBlock {
    const block = this.openTail(next);
    return this.flowBlocks.has(block) && block.instructions.size === 0 ? block : this.continueInFlow(next);
  }

  private continueInFlow(next: BasicBlock): BasicBlock {
    const flow = this.addFlowBlock(next);
    this.continueAt(flow);
    this.enterFlow(flow);
    return flow;
  }

  private continueAt(target: BasicBlock): void {
    if (!this.tail) return;
    const { entry, subregion } = this.tail;
    if (!subregion) {
      this.dropTerminator(entry);
      entry.append(new Branch(target)).debugLocation = this.location;
      return this.noteNewEdge(entry, target);
    }
    for (const from of subregion.exiting) {
      this.noteLostEdge(from, subregion.exit);
      from.terminator.replaceUsesOf(subregion.exit, target);
      this.noteNewEdge(from, target);
    }
  }

  private branch(from: BasicBlock, whenTrue: BasicBlock, whenFalse: BasicBlock, target: BasicBlock): Branch {
    const branch = from.append(new Branch(poison(from.context.i1), whenTrue, whenFalse));
    branch.debugLocation = this.location;
    if (branch.successors.includes(this.region.exit)) this.noteNewEdge(from, this.region.exit);
    this.noteNewEdge(from, target);
    return branch;
  }

  private dropTerminator(block: BasicBlock): void {
    const { last } = block.instructions;
    if (!last?.isTerminator) return;
    for (const successor of last.successors) this.noteLostEdge(block, successor);
    this.location = last.debugLocation;
    last.erase();
  }

  private noteLostEdge(from: BasicBlock, to: BasicBlock): void {
    for (const phi of to.phis)
      this.lostValues.set(phi, (this.lostValues.get(phi) ?? new Map()).set(from, phi.removeIncoming(from)));
  }

  private noteNewEdge(from: BasicBlock, to: BasicBlock): void {
    for (const phi of to.phis) phi.addIncoming(poison(phi.type), from);
    appendTo(this.newEdges, to, from);
  }
}
