// Replaces a region's branches with those of its plan. Conditions and phi values are left for later.
import type { Region } from "../../../analysis/regions.ts";
import type { BasicBlock } from "../../../ir/basic-block.ts";
import { poison } from "../../../ir/constants.ts";
import { Branch, type Phi } from "../../../ir/instructions/control.ts";
import type { MetadataNode } from "../../../ir/metadata.ts";
import type { Value } from "../../../ir/value.ts";
import type { Statement } from "./plan.ts";
import type { RegionNode } from "./region-graph.ts";

/** A new branch whose condition is still poison. */
export interface OpenBranch {
  readonly branch: Branch;
  readonly statement: Statement;
}

export class Wiring {
  readonly flowBlocks = new Set<BasicBlock>();
  readonly openBranches: OpenBranch[] = [];
  /** What each phi took from the edges that are gone. */
  readonly lostValues = new Map<Phi, Map<BasicBlock, Value>>();
  /** By target, the sources of the new edges. Their phi entries are poison. */
  readonly newEdges = new Map<BasicBlock, BasicBlock[]>();
  private readonly region: Region;
  private readonly waiting: RegionNode[];
  /** The node or flow block that control has reached, whose way out is yet to be set. */
  private tail: Pick<RegionNode, "entry" | "subregion"> | undefined;
  private location: MetadataNode | undefined;

  constructor(region: Region, order: readonly RegionNode[]) {
    this.region = region;
    this.waiting = order.toReversed();
  }

  /** If the region alone leads to its exit, the last statement can end there with no flow block. */
  wire(plan: readonly Statement[], ownsExit: boolean): void {
    for (const statement of plan) this.emit(statement, ownsExit);
    if (this.tail?.entry !== this.region.exit) this.continueAt(this.region.exit);
  }

  private emit(statement: Statement, mayEndAtExit: boolean): void {
    const { node } = statement;
    if (statement.kind === "run") {
      this.continueAt(node.entry);
      this.tail = this.waiting.pop();
    } else if (statement.kind === "if") {
      const [from, location] = [this.openTail(node.entry), this.location];
      this.tail = this.waiting.pop();
      const after = this.blockAfter(mayEndAtExit);
      this.branch(statement, from, node.entry, after, node.entry);
      for (const inner of statement.body.slice(1)) this.emit(inner, false);
      this.continueAt(after);
      this.enterFlow(after, location);
    } else {
      const start = statement.body[0].kind === "run" ? node.entry : this.openTail(node.entry, true);
      for (const inner of statement.body) this.emit(inner, false);
      const end = this.openTail(this.nextBlock());
      const after = this.blockAfter(mayEndAtExit);
      this.branch(statement, end, after, start, start);
      this.enterFlow(after, this.location);
    }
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

  private enterFlow(block: BasicBlock, location: MetadataNode | undefined): void {
    this.tail = { entry: block, subregion: undefined };
    this.location = location;
  }

  /** A block with no terminator, at the point that control has reached. A new one is placed before `next`. */
  private openTail(next: BasicBlock, mustBeEmpty = false): BasicBlock {
    const { entry, subregion } = this.tail!;
    if (!subregion) {
      this.dropTerminator(entry);
      if (!mustBeEmpty || (entry.instructions.size === 0 && this.flowBlocks.has(entry))) return entry;
    }
    const flow = this.addFlowBlock(next);
    this.continueAt(flow);
    this.enterFlow(flow, this.location);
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
    for (const from of subregion.exit.predecessors.filter((block) => subregion.blocks.has(block))) {
      this.noteLostEdge(from, subregion.exit);
      from.terminator.replaceUsesOf(subregion.exit, target);
      this.noteNewEdge(from, target);
    }
  }

  private branch(
    statement: Statement,
    from: BasicBlock,
    whenTrue: BasicBlock,
    whenFalse: BasicBlock,
    node: BasicBlock,
  ): void {
    const branch = from.append(new Branch(poison(from.context.i1), whenTrue, whenFalse));
    branch.debugLocation = this.location;
    this.openBranches.push({ branch, statement });
    this.noteNewEdge(from, node);
    if (branch.successors.includes(this.region.exit)) this.noteNewEdge(from, this.region.exit);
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
    if (!this.newEdges.get(to)?.push(from)) this.newEdges.set(to, [from]);
  }
}
