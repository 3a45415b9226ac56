import { dominatorsOf, isAvailableAtStart, loopsOf } from "../../analysis/control-flow.ts";
import { isCall } from "../../analysis/effects.ts";
import type { Loop as AnyLoop, LoopForest } from "../../analysis/loop-forest.ts";
import type { BasicBlock } from "../../ir/basic-block.ts";
import { constantInt, isUndefOrPoison } from "../../ir/constants.ts";
import type { IrFunction } from "../../ir/function.ts";
import { Branch, Phi } from "../../ir/instructions/control.ts";
import { MetadataNode } from "../../ir/metadata.ts";
import type { PassContext } from "../pass.ts";
import { changeToUnreachable } from "../editing/blocks.ts";
import { simplifiedPhi } from "../editing/simplify-phi.ts";
import { splitLandingPad, splitPredecessors } from "../editing/split-edges.ts";

import { mergeLoopExits } from "./merge-loop-exits.ts";

type Loop = AnyLoop<BasicBlock>;

/** A loop with this many back edges is not searched for a nested one. */
const backEdgeLimit = 8;

const jumpsIndirectly = (block: BasicBlock): boolean => block.terminator.kind === "indirectbr";

/** Moves a new block to just after one of its predecessors, by preference one that the loop follows. */
function placeAfterPredecessor(block: BasicBlock, predecessors: readonly BasicBlock[], loop: Loop): void {
  if (block.previous && predecessors.includes(block.previous)) return;
  block.moveAfter(predecessors.find(({ next }) => next && loop.contains(next)) ?? predecessors[0]);
}

/** Where the loop starts in the source. */
function startLocation(loop: Loop): MetadataNode | undefined {
  const hints = loop.latches().at(0)?.terminator.getMetadata("llvm.loop")?.operands ?? [];
  const hinted = hints.find(
    (hint): hint is MetadataNode => hint instanceof MetadataNode && hint.kind === "DILocation",
  );
  return hinted ?? loop.preheader()?.terminator.debugLocation ?? loop.header.terminator.debugLocation;
}

class LoopSimplifier {
  private readonly fn: IrFunction;
  private readonly loops: LoopForest<BasicBlock>;
  /** A loop was split in two, so the loops must be found again. */
  foundNestedLoop = false;

  constructor(fn: IrFunction) {
    this.fn = fn;
    this.loops = loopsOf(dominatorsOf(fn));
  }

  run(): void {
    for (const top of this.loops.outermost.toReversed()) {
      const nest = [top];
      for (const loop of nest) for (const inner of loop.subloops) nest.push(inner);
      for (const loop of nest.reverse()) this.simplify(loop);
    }
    const dominators = dominatorsOf(this.fn);
    for (const { header } of this.loops.innerToOuter()) {
      for (const phi of header.phis) {
        const value = simplifiedPhi(phi, (input) => isAvailableAtStart(dominators, input, phi.parent));
        if (value) phi.replaceAndErase(value);
      }
    }
  }

  private simplify(loop: Loop): void {
    for (const block of [...loop.ownBlocks, ...loop.subloops.map(({ header }) => header)]) {
      const strays = block === loop.header ? [] : block.predecessors.filter((from) => !loop.contains(from));
      for (const unreachable of new Set(strays)) changeToUnreachable(unreachable.terminator);
    }
    // A branch on undef may go either way, and leaving makes the loop finite.
    for (const { terminator, successors } of loop.exitingBlocks()) {
      if (terminator.kind === "br" && terminator.condition && isUndefOrPoison(terminator.condition))
        terminator.setOperand(0, constantInt(terminator.context.i1, !loop.contains(successors[0])));
    }
    const preheader = loop.preheader() ?? this.addPreheader(loop);
    for (const exit of loop.exitBlocks()) this.dedicateExit(loop, exit);

    const backEdges = loop.header.predecessors.filter((from) => loop.contains(from));
    if (
      !preheader ||
      backEdges.length === 1 ||
      backEdges.some(jumpsIndirectly) ||
      loop.header.firstNonPhi.isExceptionPad
    )
      return;
    if (backEdges.length >= backEdgeLimit || !this.separateOuterLoop(loop))
      this.joinBackEdges(loop, preheader, backEdges);
  }

  /** Sends the edges from some predecessors through a new block, which joins the loops that it lies within. */
  private split(
    block: BasicBlock,
    predecessors: readonly BasicBlock[],
    suffix: string,
  ): BasicBlock | undefined {
    const pad = block.firstNonPhi;
    if (predecessors.some(jumpsIndirectly) || (pad.isExceptionPad && pad.kind !== "landingpad"))
      return undefined;
    const headed = this.loops.loopOf(block)?.header === block ? this.loops.loopOf(block) : undefined;
    const [location, latches] = [headed && startLocation(headed), headed?.latches() ?? []];
    const added = pad.isExceptionPad
      ? splitLandingPad(block, predecessors, suffix)
      : [splitPredecessors(block, predecessors, suffix)];
    for (const middle of added) {
      let around = this.loops.loopOf(block);
      while (around && !middle.predecessors.some((from) => around?.contains(from))) around = around.parent;
      this.loops.addBlock(middle, around);
    }
    if (headed) added[0].terminator.debugLocation = location;
    if (latches.length === 1 && predecessors.includes(latches[0])) this.moveHints(latches, added[0], block);
    return added[0];
  }

  /** A loop's `!llvm.loop` is on its latch. An old latch that also closes an inner loop keeps it for that one. */
  private moveHints(latches: readonly BasicBlock[], newLatch: BasicBlock, header: BasicBlock): void {
    newLatch.terminator.setMetadata(
      "llvm.loop",
      latches.map(({ terminator }) => terminator.getMetadata("llvm.loop")).find(Boolean),
    );
    for (const latch of latches) {
      const own = this.loops.loopOf(latch)!.header;
      if (own === header || !latch.successors.includes(own))
        latch.terminator.setMetadata("llvm.loop", undefined);
    }
  }

  private addPreheader(loop: Loop): BasicBlock | undefined {
    const entering = loop.header.predecessors.filter((from) => !loop.contains(from));
    const preheader = this.split(loop.header, entering, ".preheader");
    if (preheader) placeAfterPredecessor(preheader, entering, loop);
    return preheader;
  }

  private dedicateExit(loop: Loop, exit: BasicBlock): void {
    const { predecessors } = exit;
    const leaving = predecessors.filter((from) => loop.contains(from));
    if (leaving.length < predecessors.length) this.split(exit, leaving, ".loopexit");
  }

  /** Back edges on which a header's phi keeps its value belong to an inner loop; the others get a header of their own. */
  private separateOuterLoop(loop: Loop): boolean {
    const keepsValue = (phi: Phi, from: BasicBlock): boolean =>
      phi.valueFrom(from) === phi && loop.contains(from);
    const steady = loop.header.phis.find(
      (phi) =>
        phi.incomingBlocks.some((from) => keepsValue(phi, from)) && new Set([phi, ...phi.operands]).size > 2,
    );
    const outerEdges = steady?.incomingBlocks.filter((from) => !keepsValue(steady, from));
    // Threads that meet at a convergent call would no longer be in step.
    const converges = (block: BasicBlock): boolean =>
      [...block].some((call) => isCall(call) && call.hasAttribute("convergent"));
    const outerHeader =
      outerEdges && !loop.blocks().some(converges) && this.split(loop.header, outerEdges, ".outer");
    if (!outerHeader) return false;
    placeAfterPredecessor(outerHeader, outerEdges, loop);
    return (this.foundNestedLoop = true);
  }

  private joinBackEdges(loop: Loop, preheader: BasicBlock, backEdges: readonly BasicBlock[]): void {
    const { header } = loop;
    const latch = this.fn.addBlock(`${header.name}.backedge`, backEdges[backEdges.length - 1].next);
    for (const from of backEdges) from.terminator.replaceUsesOf(header, latch);
    for (const phi of header.phis) {
      const entries = phi.incoming.filter(({ block }) => block !== preheader);
      const initial = phi.valueFrom(preheader);
      while (phi.operandCount > 0) phi.removeIncoming(phi.operandCount - 1);
      const merged = entries.every(({ value }) => value === entries[0].value)
        ? undefined
        : latch.append(new Phi(phi.type));
      merged?.setName(`${phi.name}.be`);
      for (const { value, block } of entries) merged?.addIncoming(value, block);
      phi.addIncoming(initial, preheader);
      phi.addIncoming(merged ?? entries[0].value, latch);
    }
    latch.append(new Branch(header)).debugLocation = header.firstNonPhi.debugLocation;
    this.moveHints(backEdges, latch, header);
    this.loops.addBlock(latch, loop);
  }
}

export default function simplifyLoops(fn: IrFunction, { target }: PassContext): void {
  for (let again = true; again;) {
    const simplifier = new LoopSimplifier(fn);
    simplifier.run();
    again = simplifier.foundNestedLoop;
  }
  mergeLoopExits(fn, target);
}
