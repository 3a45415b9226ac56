// Gives a function the shape that structurizecfg needs: one exit, and loops with one exit.
import { dominatorsOf, loopsOf, postDominatorsOf } from "../../../analysis/control-flow.ts";
import type { Loop } from "../../../analysis/loop-forest.ts";
import type { BasicBlock } from "../../../ir/basic-block.ts";
import { constantInt, poison } from "../../../ir/constants.ts";
import type { IrFunction } from "../../../ir/function.ts";
import { Branch, Phi, Return, Unreachable } from "../../../ir/instructions/control.ts";
import formClosedLoops from "../../../passes/control-flow/lcssa.ts";
import { routeThroughHub } from "../../../passes/editing/edge-hub.ts";
import { divergenceIn } from "./divergence.ts";

/** An endless loop gets an exit that is never taken. */
function addUnreachableExit(block: BasicBlock): void {
  const { parent: fn, context } = block;
  const rest = block.splitAt(block.terminator, "TransitionBlock");
  const exit = fn.addBlock("DummyReturnBlock");
  exit.append(new Unreachable(context));
  block.terminator.erase();
  block.append(new Branch(constantInt(context.i1, true), rest, exit));
}

export function unifyExits(fn: IrFunction): void {
  const { roots } = postDominatorsOf(fn);
  if (roots.length === 1 && roots[0].successors.length === 0) return;
  const isDivergent = divergenceIn(fn);
  if (![...fn.blocks].some(({ terminator }) => terminator.kind === "br" && isDivergent(terminator))) return;
  for (const root of roots) if (root.successors.length > 0) addUnreachableExit(root);
  const exits = [...fn.blocks].filter((block) => block.successors.length === 0);
  const unified = fn.addBlock("UnifiedReturnBlock");
  const result = fn.returnType.kind === "void" ? undefined : unified.append(new Phi(fn.returnType));
  result?.setName("UnifiedRetVal");
  unified.append(new Return(fn.context, result));
  for (const exit of exits) {
    const { terminator } = exit;
    result?.addIncoming((terminator.kind === "ret" && terminator.value) || poison(fn.returnType), exit);
    terminator.erase();
    exit.append(new Branch(unified));
  }
}

/** The loops with several exits, leaving out those that hold one, whose blocks are about to change. */
function innermostWithSeveralExits(fn: IrFunction): Loop<BasicBlock>[] {
  const chosen: Loop<BasicBlock>[] = [];
  const holders = new Set<Loop<BasicBlock> | undefined>();
  for (const loop of loopsOf(dominatorsOf(fn)).innerToOuter()) {
    const isChosen = !holders.has(loop) && loop.exitBlocks().length > 1;
    if (isChosen) chosen.push(loop);
    if (isChosen || holders.has(loop)) holders.add(loop.parent);
  }
  return chosen;
}

export function unifyLoopExits(fn: IrFunction): void {
  for (;;) {
    const loops = innermostWithSeveralExits(fn);
    if (loops.length === 0) return;
    // With every outside use in a phi of an exit, the hub's phis are all the repair that is needed.
    formClosedLoops(fn);
    for (const loop of loops) {
      const exits = new Set(loop.exitBlocks());
      routeThroughHub(loop.blocks(), (target) => exits.has(target), "loop.exit.guard");
    }
  }
}
