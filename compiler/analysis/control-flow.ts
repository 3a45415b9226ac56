// The graph analyses, for the blocks of an IR function. Nothing is cached: ask again after changing edges.
import type { BasicBlock } from "../ir/basic-block.ts";
import type { IrFunction } from "../ir/function.ts";
import type { Instruction } from "../ir/instruction.ts";
import { isInstruction, type Use, type Value } from "../ir/value.ts";
import { buildPostDominatorTree, DominatorTree } from "./dominator-tree.ts";
import { postOrderFrom, reachableFrom } from "./graph.ts";
import { LoopForest } from "./loop-forest.ts";

export type Dominators = DominatorTree<BasicBlock>;

export const successorsOf = (block: BasicBlock): BasicBlock[] => block.successors;
export const predecessorsOf = (block: BasicBlock): BasicBlock[] => block.predecessors;

export function unreachableBlocks(fn: IrFunction): BasicBlock[] {
  const reachable = reachableFrom(fn.entry, successorsOf);
  return [...fn.blocks].filter((block) => !reachable.has(block));
}

export function postOrder(fn: IrFunction): BasicBlock[] {
  return postOrderFrom(fn.entry, successorsOf);
}

export function reversePostOrder(fn: IrFunction): BasicBlock[] {
  return postOrder(fn).reverse();
}

export function dominatorsOf(fn: IrFunction): Dominators {
  return new DominatorTree([fn.entry], successorsOf);
}

export function postDominatorsOf(fn: IrFunction): Dominators {
  return buildPostDominatorTree([...fn.blocks], successorsOf, predecessorsOf);
}

export function loopsOf(dominators: Dominators): LoopForest<BasicBlock> {
  return new LoopForest(dominators, predecessorsOf);
}

/** The block that every edge into this one comes from. */
export function uniquePredecessor({ firstUse }: BasicBlock): BasicBlock | undefined {
  for (let use = firstUse; use; use = use.next) if (use.user !== firstUse?.user) return undefined;
  return (firstUse?.user as Instruction | undefined)?.block;
}

export function uniqueSuccessor({ terminator }: BasicBlock): BasicBlock | undefined {
  let only: BasicBlock | undefined;
  for (const { value } of terminator.operandUses)
    if (value.kind === "block" && value !== (only ??= value)) return undefined;
  return only;
}

/** Whether every path to `block` takes the edge from `from` to `to`, which must be the only such edge. */
export function edgeDominates(
  dominators: Dominators,
  from: BasicBlock,
  to: BasicBlock,
  block: BasicBlock,
): boolean {
  if (!dominators.dominates(to, block)) return false;
  const entering = to.predecessors.filter((other) => other === from || !dominators.dominates(to, other));
  return entering.length === 1;
}

/** Whether a value has been computed on every path to the start of a block. */
export function isAvailableAtStart(dominators: Dominators, value: Value, block: BasicBlock): boolean {
  if (!isInstruction(value) || !dominators.isReachable(block)) return true;
  // An invoke has a result only on its normal edge.
  if (value.kind === "invoke") return edgeDominates(dominators, value.parent, value.successors[0], block);
  return dominators.strictlyDominates(value.parent, block);
}

/** Whether a value has been computed on every path to an instruction. */
export function isAvailableAt(dominators: Dominators, value: Value, point: Instruction): boolean {
  const sameBlock = isInstruction(value) && value.parent === point.parent && point.kind !== "phi";
  return sameBlock ? value.comesBefore(point) : isAvailableAtStart(dominators, value, point.parent);
}

/** The block in which an instruction's operand is needed: for a phi, the one that it comes from. */
export function blockOfUse({ user, index }: Use): BasicBlock {
  return user.kind === "phi" ? user.incomingBlocks[index] : (user as Instruction).parent;
}
