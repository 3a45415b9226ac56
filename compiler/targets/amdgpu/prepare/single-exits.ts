// Gives a function the shape that structurizecfg needs: one exit, and loops with one entry and one exit.
import {
  dominatorsOf,
  loopsOf,
  postDominatorsOf,
  reversePostOrder,
  successorsOf,
} from "../../../analysis/control-flow.ts";
import { stronglyConnectedComponents } from "../../../analysis/graph.ts";
import type { BasicBlock } from "../../../ir/basic-block.ts";
import { constantInt, poison } from "../../../ir/constants.ts";
import type { IrFunction } from "../../../ir/function.ts";
import { Branch, Phi, Return, Unreachable } from "../../../ir/instructions/control.ts";
import { IntegerCompare } from "../../../ir/instructions/operations.ts";
import formClosedLoops from "../../../passes/control-flow/lcssa.ts";
import { splitEdge } from "../../../passes/utils/split-edges.ts";
import { divergenceIn } from "../divergence.ts";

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
  if (fn.blocks.size === 1) return;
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

/** Sends the chosen edges through one new block, which then goes on to where each was going. */
function routeThroughHub(
  sources: Iterable<BasicBlock>,
  isChosen: (target: BasicBlock) => boolean,
  name: string,
): void {
  // A phi tells edges apart by their blocks, so each needs one of its own.
  const stubs = [...sources].flatMap((source) => {
    const count = source.successors.filter(isChosen).length;
    return count > 1 ? [splitEdge(source, 0), source] : count === 1 ? source : [];
  });
  const targetOf = new Map(stubs.map((stub) => [stub, stub.successors.find(isChosen)!]));
  const targets = [...new Set(targetOf.values())];
  const { parent: fn, context } = stubs[0];
  const guards = targets.slice(1).map(() => fn.addBlock(name));
  const [hub] = guards;
  const choice = hub.append(new Phi(context.i32));
  for (const [stub, target] of targetOf) {
    choice.addIncoming(constantInt(context.i32, targets.indexOf(target)), stub);
    stub.terminator.replaceUsesOf(target, hub);
  }
  targets.forEach((target, index) => {
    for (const phi of target.phis) {
      const carried = hub.append(new Phi(phi.type));
      for (const stub of stubs)
        carried.addIncoming(
          targetOf.get(stub) === target ? phi.removeIncoming(stub) : poison(phi.type),
          stub,
        );
      phi.addIncoming(carried, guards[Math.min(index, guards.length - 1)]);
    }
  });
  guards.forEach((guard, index) => {
    const isTarget = guard.append(new IntegerCompare("eq", choice, constantInt(context.i32, index)));
    guard.append(new Branch(isTarget, targets[index], guards[index + 1] ?? targets[index + 1]));
  });
}

/** The entries of a cycle among `blocks` that has several. Edges into `start` do not count. */
function sharedEntries(start: BasicBlock, blocks: ReadonlySet<BasicBlock>): BasicBlock[] | undefined {
  const edges = (block: BasicBlock): BasicBlock[] =>
    successorsOf(block).filter((next) => next !== start && blocks.has(next));
  for (const component of stronglyConnectedComponents(start, edges)) {
    if (component.length === 1) continue;
    const members = new Set(component);
    const entries = component.filter((block) => block.predecessors.some((from) => !members.has(from)));
    const found = entries.length > 1 ? entries : sharedEntries(entries[0], members);
    if (found) return found;
  }
  return undefined;
}

export function fixIrreducible(fn: IrFunction): void {
  for (;;) {
    const entries = sharedEntries(fn.entry, new Set(reversePostOrder(fn)));
    if (!entries) return;
    routeThroughHub(
      new Set(entries.flatMap((entry) => entry.predecessors)),
      (target) => entries.includes(target),
      "irr.guard",
    );
  }
}

export function unifyLoopExits(fn: IrFunction): void {
  while (fn.blocks.size > 2) {
    const loop = loopsOf(dominatorsOf(fn))
      .innerToOuter()
      .find((candidate) => new Set(candidate.exitBlocks()).size > 1);
    if (!loop) return;
    const exits = new Set(loop.exitBlocks());
    // With every outside use in a phi of an exit, the hub's phis are all the repair that is needed.
    formClosedLoops(fn);
    routeThroughHub(loop.blocks, (target) => exits.has(target), "loop.exit.guard");
  }
}
