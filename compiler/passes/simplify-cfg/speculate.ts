// A `then` block with one cheap instruction runs unconditionally, even where its successor has other predecessors.
import { escapes, isLocalObject } from "../../analysis/aliasing.ts";
import { isDereferenceable } from "../../analysis/dereferenceable.ts";
import { mayHaveSideEffects, mayWriteMemory } from "../../analysis/effects.ts";
import { underlyingObject } from "../../analysis/pointers.ts";
import { isSafeToSpeculate } from "../../analysis/speculation.ts";
import type { BasicBlock } from "../../ir/basic-block.ts";
import { poison } from "../../ir/constants.ts";
import type { Instruction } from "../../ir/instruction.ts";
import type { Store } from "../../ir/instructions/memory.ts";
import { isInstruction, type Value } from "../../ir/value.ts";
import { dropGuardedFacts, dropLocation } from "../editing/merge-instructions.ts";
import { mergedLocation } from "../editing/merge-locations.ts";
import { almostAlwaysTakes, bodyOf, hasPhis, jumpTarget, type Fork } from "./block-shapes.ts";
import { selectFor } from "./choices.ts";
import { realInstructions } from "./real-instructions.ts";
import type { Scope } from "./rule.ts";
import { leadsToUndefinedBehaviour } from "./undefined-edges.ts";

const lookBackLimit = 8;

/** Whether a store could not fault or race wherever the same bytes have been read. */
function isPrivatelyWritable({ pointer, value, module }: Store): boolean {
  const object = underlyingObject(pointer);
  if (!isLocalObject(object) || escapes(object)) return false;
  if (object.kind !== "argument" || object.attributes.has("byval")) return true;
  const size = module.dataLayout.storeSize(value.type);
  return object.attributes.has("writable") && isDereferenceable(pointer, size, 1, module.dataLayout);
}

/** What a store overwrites, if writing that back would be harmless. */
function overwrittenValue(store: Store, fork: Fork): Value | undefined {
  for (
    let at = fork.previous, left = lookBackLimit;
    at && left > 0 && store.isSimple;
    at = at.previous, left--
  ) {
    if (
      (at.kind === "load" || at.kind === "store") &&
      at.isSimple &&
      at.pointer === store.pointer &&
      at.align >= store.align
    ) {
      const held = at.kind === "load" ? at : at.value;
      if (held.type === store.value.type && (at.kind === "store" || isPrivatelyWritable(store))) return held;
    }
    if (mayWriteMemory(at)) return undefined;
  }
  return undefined;
}

/** An operand that nothing else uses could have been sunk into the block, so it counts as speculated too. */
function hasSinkableOperand(instruction: Instruction, head: BasicBlock): boolean {
  return instruction.operands.some(
    (operand) =>
      isInstruction(operand) &&
      operand.parent === head &&
      !mayHaveSideEffects(operand) &&
      operand.users.every((user) => user === instruction),
  );
}

function hoistBody(arm: BasicBlock, fork: Fork, real: Instruction | undefined): void {
  for (const instruction of arm) for (const record of instruction.debugRecords) record.erase();
  for (const instruction of bodyOf(arm).reverse()) {
    if (instruction.hasUses && instruction !== real) instruction.replaceAllUsesWith(poison(instruction.type));
    if (instruction !== real) instruction.erase();
  }
  if (!real) return;
  if (real.kind === "store")
    real.debugLocation = mergedLocation(real.context, fork.debugLocation, real.debugLocation);
  else dropLocation(real);
  dropGuardedFacts(real);
  real.insertBefore(fork);
}

function speculateArm(fork: Fork, index: number, scope: Scope): boolean {
  const { settings, costs } = scope;
  const [head, arm, join] = [fork.parent, fork.successors[index], fork.successors[1 - index]];
  const real =
    arm.singlePredecessor && jumpTarget(arm) === join && !hasPhis(arm) ? realInstructions(arm, 1) : undefined;
  if (!real || almostAlwaysTakes(fork, 1 - index, scope)) return false;
  const only = real.at(0);
  const budget = settings["phi-node-folding-threshold"];
  const overwritten =
    only?.kind === "store" && settings["simplifycfg-hoist-cond-stores"]
      ? overwrittenValue(only, fork)
      : undefined;
  if (
    only &&
    (hasSinkableOperand(only, head) ||
      !(overwritten || (isSafeToSpeculate(only) && costs.of(only) <= budget)))
  )
    return false;

  const phis = join.phis.filter((phi) => phi.valueFrom(head) !== phi.valueFrom(arm));
  const inputs = phis.map((phi) => [phi.valueFrom(head), phi.valueFrom(arm)]);
  const expressions = inputs.filter((pair) => pair.some(({ kind }) => kind === "expression")).length;
  if ((phis.length === 0 && !overwritten) || real.length + expressions > 1) return false;
  if (phis.reduce((cost, { type }) => cost + costs.ofSelect(type), 0) > budget) return false;
  if (phis.some((phi, at) => inputs[at].some((value) => leadsToUndefinedBehaviour(value, phi)))) return false;

  const choose = (inArm: Value, otherwise: Value, name: string): Value =>
    index === 0 ? selectFor(fork, inArm, otherwise, name) : selectFor(fork, otherwise, inArm, name);
  if (overwritten) only!.setOperand(0, choose(only!.operand(0), overwritten, "spec.store.select"));
  hoistBody(arm, fork, only);
  for (const phi of phis) {
    const select = choose(phi.valueFrom(arm), phi.valueFrom(head), "spec.select");
    for (const from of [head, arm]) phi.setValueFrom(from, select);
  }
  return true;
}

export function speculateThenBlock(fork: Fork, scope: Scope): boolean {
  // Targets without a conditional move for floating-point conditions would get the branch back.
  return fork.condition.kind !== "fcmp" && (speculateArm(fork, 0, scope) || speculateArm(fork, 1, scope));
}
