// Predecessors that settle a small block's condition go straight to the outcome, through a copy of the block.
import { blockOfUse } from "../../analysis/control-flow.ts";
import { isCall, mayHaveSideEffects } from "../../analysis/effects.ts";
import { edgeCondition } from "../../analysis/values/conditions.ts";
import type { BasicBlock } from "../../ir/basic-block.ts";
import { constantInt } from "../../ir/constants.ts";
import type { Instruction } from "../../ir/instruction.ts";
import { isInstruction } from "../../ir/value.ts";
import { simplifyInstruction } from "../instsimplify/simplify.ts";
import {
  copyIncoming,
  foldSingleEntryPhis,
  mergeIntoPredecessor,
  removePredecessor,
} from "../editing/blocks.ts";
import { splitPredecessors } from "../editing/split-edges.ts";
import { bodyOf, type Fork } from "./block-shapes.ts";
import { Copier } from "./copy-instructions.ts";
import { realInstructions } from "./real-instructions.ts";
import type { Scope } from "./rule.ts";

/** The predecessors on whose edges the condition is known, by its value. */
function settledPredecessors({ condition, parent: block }: Fork): Map<boolean, Set<BasicBlock>> {
  const groups = new Map<boolean, Set<BasicBlock>>();
  const note = (outcome: boolean, from: BasicBlock): unknown =>
    groups.set(outcome, (groups.get(outcome) ?? new Set()).add(from));
  if (!isInstruction(condition) || condition.parent !== block) {
    for (const from of block.predecessors) {
      const known = edgeCondition(from, block);
      if (known?.value === condition) note(known.holds, from);
    }
  } else if (condition.kind === "phi") {
    for (const { value, block: from } of condition.incoming)
      if (value.kind === "int") note(value.value === 1n, from);
  }
  return groups;
}

const cannotBeCopied = (instruction: Instruction): boolean =>
  instruction.isExceptionPad ||
  (isCall(instruction) &&
    (instruction.hasAttribute("noduplicate") || instruction.hasAttribute("convergent")));

/** The blocks from which a value of this one is still needed. Undefined if they are many, or it needs its own. */
function blocksNeedingValues(block: BasicBlock, limit: number): Set<BasicBlock> | undefined {
  const needing = new Set<BasicBlock>();
  for (const use of bodyOf(block).flatMap(({ uses }) => uses)) {
    const user = use.user as Instruction;
    if (user.parent === block && user.kind === "phi") return undefined;
    if (user.parent !== block) needing.add(user.parent).add(blockOfUse(use));
  }
  needing.delete(block);
  for (const member of needing) {
    if (needing.size >= limit) return undefined;
    for (const from of member.predecessors) if (from !== block) needing.add(from);
  }
  return needing;
}

function thread(
  fork: Fork,
  outcome: boolean,
  predecessors: readonly BasicBlock[],
  destination: BasicBlock,
): void {
  const { parent: block, condition } = fork;
  const edge = splitPredecessors(block, predecessors, ".critedge");
  edge.setName(`${destination.name}.critedge`);
  edge.insertInto(block.parent, destination);
  copyIncoming(destination, edge, block);

  const copier = new Copier(edge.terminator);
  copier.copies.set(condition, constantInt(condition.type, outcome));
  for (const phi of block.phis) copier.copies.set(phi, phi.valueFrom(edge));
  for (const original of bodyOf(block).filter(({ kind }) => kind !== "phi")) {
    const copy = copier.copy(original);
    if (original.name) copy.setName(`${original.name}.c`);
    const simpler = simplifyInstruction(copy);
    if (simpler) copier.copies.set(original, simpler);
    if (simpler && !mayHaveSideEffects(copy)) copy.erase();
  }
  copier.copyRecordsOf(fork);
  removePredecessor(block, edge);
  edge.terminator.setSuccessor(0, destination);
  edge.terminator.debugLocation = fork.debugLocation;
  mergeIntoPredecessor(edge);
}

function threadOnce(fork: Fork, { settings }: Scope): boolean {
  const { parent: block, condition } = fork;
  if (condition.kind === "phi" && condition.parent === block && condition.operandCount === 1) {
    foldSingleEntryPhis(block);
    return true;
  }
  const groups = settledPredecessors(fork);
  if (
    groups.size === 0 ||
    !realInstructions(block, settings["simplifycfg-max-small-block-size"]) ||
    [...block].some(cannotBeCopied)
  )
    return false;
  const needing = blocksNeedingValues(block, settings["max-jump-threading-live-blocks"]);
  for (const [outcome, predecessors] of needing ? groups : []) {
    const destination = fork.successors[outcome ? 0 : 1];
    if (
      destination === block ||
      needing?.has(destination) ||
      [...predecessors].some(({ terminator }) => terminator.kind === "indirectbr")
    )
      continue;
    thread(fork, outcome, [...predecessors], destination);
    return true;
  }
  return false;
}

export function threadSettledEdges(fork: Fork, scope: Scope): boolean {
  // Threading a back edge would give the loop a second entry.
  const keepsLoop = scope.settings["keep-loops"] && scope.loopHeaders.has(fork.parent);
  if (keepsLoop || !threadOnce(fork, scope)) return false;
  threadOnce(fork, scope);
  return true;
}
