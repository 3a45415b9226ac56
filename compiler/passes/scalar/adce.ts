// Takes everything to be dead, then marks what effects depend on, through operands and through branches.
import {
  postDominatorsOf,
  predecessorsOf,
  successorsOf,
  type Dominators,
} from "../../analysis/control-flow.ts";
import { DominanceFrontiers } from "../../analysis/dominance-frontier.ts";
import { mayHaveSideEffects } from "../../analysis/effects.ts";
import { backEdgesFrom, depthFirstSearch } from "../../analysis/graph.ts";
import type { BasicBlock } from "../../ir/basic-block.ts";
import { nodeField } from "../../ir/debug-info.ts";
import type { IrFunction } from "../../ir/function.ts";
import type { Instruction } from "../../ir/instruction.ts";
import type { MetadataNode, MetadataOperand } from "../../ir/metadata.ts";
import { isConstant, isInstruction } from "../../ir/value.ts";
import { assignment } from "../editing/debug-expressions.ts";
import { reduceToJump } from "../editing/terminators.ts";
import type { PassContext } from "../pass.ts";
import { salvageDebugInfo } from "../editing/debug-salvage.ts";
import type { adceOptions } from "./passes.ts";

const isJump = (instruction: Instruction): boolean => instruction.kind === "br" && !instruction.condition;

function profilesAConstant(instruction: Instruction): boolean {
  return (
    instruction.kind === "call" &&
    instruction.callee.name === "__llvm_profile_instrument_target" &&
    isConstant(instruction.operand(0))
  );
}

function isRoot(instruction: Instruction, removesBranches: boolean): boolean {
  if (instruction.isExceptionPad || mayHaveSideEffects(instruction)) return !profilesAConstant(instruction);
  return (
    instruction.isTerminator &&
    !(removesBranches && (instruction.kind === "br" || instruction.kind === "switch"))
  );
}

/** The blocks that can end in something other than a return: `unreachable`, an exception or an endless loop. */
function blocksThatMayNotReturn(fn: IrFunction, postDominators: Dominators): BasicBlock[] {
  const returning = new Set<BasicBlock>();
  const returns = postDominators.roots.filter((root) => root.terminator.kind === "ret");
  for (const root of returns)
    depthFirstSearch(root, (block) => postDominators.children(block), {}, returning);
  return [...fn.blocks].filter((block) => !returning.has(block));
}

function findLive(
  roots: readonly Instruction[],
  entry: BasicBlock,
  postDominators: Dominators,
): Set<Instruction> {
  const frontiers = new DominanceFrontiers(postDominators);
  const live = new Set<Instruction>();
  const needed = new Set([entry]);
  let newlyNeeded = [entry];
  const need = (block: BasicBlock): void => {
    if (!needed.has(block)) newlyNeeded.push(block);
    needed.add(block);
  };

  for (let pending = [...roots]; pending.length > 0 || newlyNeeded.length > 0; newlyNeeded = []) {
    for (let instruction = pending.pop(); instruction; instruction = pending.pop()) {
      if (live.has(instruction)) continue;
      live.add(instruction);
      need(instruction.parent);
      for (const { value } of instruction.operandUses) if (isInstruction(value)) pending.push(value);
      if (instruction.kind === "phi") instruction.incomingBlocks.forEach(need);
      if (!isJump(instruction)) instruction.successors.forEach(need);
    }
    pending = frontiers
      .iterated(newlyNeeded, (block) => !live.has(block.terminator))
      .map((block) => block.terminator);
  }
  return live;
}

/** Each dead branch becomes a jump to the successor that is nearest to an exit, so that no new loop is made. */
function straightenDeadBranches(fn: IrFunction, live: Set<Instruction>): void {
  const nearness = new Map<BasicBlock, number>();
  const seen = new Set<BasicBlock>();
  const leave = (block: BasicBlock): void => void nearness.set(block, nearness.size);
  for (const block of fn.blocks)
    if (block.successors.length === 0) depthFirstSearch(block, predecessorsOf, { leave }, seen);

  for (const block of fn.blocks) {
    const { terminator, successors } = block;
    if (!live.has(terminator) && !isJump(terminator)) {
      const target = successors.reduce((best, next) =>
        (nearness.get(next) ?? 0) > (nearness.get(best) ?? 0) ? next : best,
      );
      reduceToJump(terminator, target);
    }
    live.add(block.terminator);
  }
}

/** A variable whose whole scope has gone is of no use in a debugger. */
function dropRecordsOfDeadScopes(fn: IrFunction, live: ReadonlySet<Instruction>): void {
  const enclosing = (node: MetadataNode): MetadataNode[] =>
    node.kind === "DISubprogram"
      ? []
      : [
          nodeField(node, "scope"),
          node.kind === "DILocation" ? nodeField(node, "inlinedAt") : undefined,
        ].filter((outer) => outer !== undefined);
  const scopes = new Set<MetadataNode>();
  for (const { debugLocation } of live)
    if (debugLocation) depthFirstSearch(debugLocation, enclosing, {}, scopes);
  const { instructions } = fn;
  const assignments = new Set<MetadataOperand | undefined>(
    instructions.map((instruction) => instruction.getMetadata("DIAssignID")),
  );

  for (const record of instructions.flatMap((instruction) => instruction.debugRecords)) {
    const isLinked = record.kind === "assign" && assignments.has(record.operands[assignment.id]);
    if (!isLinked && !scopes.has(nodeField(record.debugLocation, "scope")!)) record.erase();
  }
}

export default function eliminateDeadCodeAggressively(
  fn: IrFunction,
  { options }: PassContext<typeof adceOptions>,
): void {
  const postDominators = postDominatorsOf(fn);
  const loopEnds = options["adce-remove-loops"]
    ? []
    : backEdgesFrom(fn.entry, successorsOf).map(({ from }) => from);
  const roots = [
    ...fn.instructions.filter((instruction) => isRoot(instruction, options["adce-remove-control-flow"])),
    ...[...loopEnds, ...blocksThatMayNotReturn(fn, postDominators)].map((block) => block.terminator),
  ];
  const live = findLive(roots, fn.entry, postDominators);
  straightenDeadBranches(fn, live);
  dropRecordsOfDeadScopes(fn, live);

  const dead = fn.instructions.filter((instruction) => !live.has(instruction)).reverse();
  for (const instruction of dead) salvageDebugInfo(instruction);
  for (const instruction of dead) instruction.erase();
}
