// Like invokes that share a landing pad become one.
import { appendTo } from "../../analysis/collections.ts";
import type { BasicBlock } from "../../ir/basic-block.ts";
import type { Instruction } from "../../ir/instruction.ts";
import type { CallInstruction } from "../../ir/instructions/calls.ts";
import { Branch, Phi, Unreachable } from "../../ir/instructions/control.ts";
import type { Value } from "../../ir/value.ts";
import { copyIncoming, removePredecessor } from "../editing/blocks.ts";
import { Builder } from "../../ir/builder.ts";
import { isSameOperand, isSameOperation, mergeInto } from "../editing/merge-instructions.ts";
import { replaceTerminator } from "../editing/terminators.ts";
import { isDeadEnd } from "./block-shapes.ts";
import { refusesMerging, takesPhi } from "./merge-limits.ts";

const normalBlock = (invoke: Instruction): BasicBlock | undefined =>
  isDeadEnd(invoke.successors[0]) ? undefined : invoke.successors[0];

function areCompatible(a: Instruction, b: Instruction): boolean {
  if (normalBlock(a) !== normalBlock(b) || !isSameOperation(a, b) || refusesMerging(a) || refusesMerging(b))
    return false;
  const agrees = (phi: Phi): boolean => {
    const [own, other] = [phi.valueFrom(a.parent), phi.valueFrom(b.parent)];
    return own === other || (own === a && other === b);
  };
  return (
    [...(normalBlock(a)?.phis ?? []), ...a.successors[1].phis].every(agrees) &&
    a.operandUses.every(
      ({ value, index }) =>
        value.kind === "block" ||
        isSameOperand(value, b.operand(index)) ||
        (takesPhi(a, index) && takesPhi(b, index)),
    )
  );
}

function merge(invokes: readonly Instruction[]): void {
  const [model] = invokes;
  const { parent: first, function: fn } = model;
  const { next } = first;
  const block = fn.addBlock(`${first.name}.invoke`, next);
  const merged = block.append(model.clone());
  if (!normalBlock(model)) {
    merged.setSuccessor(0, fn.addBlock(`${first.name}.cont`, next));
    merged.successors[0].append(new Unreachable(fn.context));
  }
  for (const use of merged.operandUses) {
    if (
      use.value.kind === "block" ||
      invokes.every((invoke) => isSameOperand(invoke.operand(use.index), use.value))
    )
      continue;
    const phi = new Builder(merged).insert(new Phi(use.value.type));
    phi.debugLocation = undefined;
    for (const invoke of invokes) phi.addIncoming(invoke.operand(use.index), invoke.parent);
    use.set(phi);
  }
  for (const successor of merged.successors) copyIncoming(successor, block, first);
  for (const invoke of invokes) {
    if (invoke !== model) mergeInto(merged, invoke, true);
    for (const successor of invoke.successors) removePredecessor(successor, invoke.parent);
    invoke.replaceAllUsesWith(merged);
    replaceTerminator(invoke, new Branch(block));
  }
}

export function mergeInvokes(pad: BasicBlock): boolean {
  if (pad.firstNonPhi.kind !== "landingpad") return false;
  const groups: Instruction[][] = [];
  /** Invokes that go on to different blocks, or that never return from different functions, need no comparing. */
  const candidates = new Map<Value | undefined, Instruction[][]>();
  for (const { terminator: invoke } of pad.predecessors) {
    const key = normalBlock(invoke) ?? (invoke as CallInstruction).calledFunction;
    const group = candidates.get(key)?.find(([model]) => areCompatible(model, invoke));
    if (group) group.push(invoke);
    else {
      groups.push([invoke]);
      appendTo(candidates, key, groups[groups.length - 1]);
    }
  }
  const crowded = groups.filter((group) => group.length > 1);
  crowded.forEach(merge);
  return crowded.length > 0;
}
