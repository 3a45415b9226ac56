// How likely each edge of a conditional branch is: from its profile, or else from what it tests.
import { dominatorsOf, loopsOf } from "../../../analysis/control-flow.ts";
import type { LoopForest } from "../../../analysis/loop-forest.ts";
import type { BasicBlock } from "../../../ir/basic-block.ts";
import type { IrFunction } from "../../../ir/function.ts";
import type { Branch } from "../../../ir/instructions/control.ts";
import type { Value } from "../../../ir/value.ts";
import type { MachineBlock } from "../../mir/function.ts";
import { certainty } from "../../mir/successors.ts";

type Weights = readonly number[];

const likely: Weights = [20, 12];
const unlikely: Weights = [12, 20];
const forests = new WeakMap<IrFunction, LoopForest<BasicBlock>>();

function byProfile(branch: Branch): Weights | undefined {
  const profile = branch.getMetadata("prof");
  return profile?.stringAt(0) === "branch_weights"
    ? [2, 1].map((fromEnd) => Number(profile.integerAt(profile.operands.length - fromEnd)))
    : undefined;
}

function byDestination({ successors, parent }: Branch): Weights | undefined {
  let loops = forests.get(parent.parent);
  if (!loops) forests.set(parent.parent, (loops = loopsOf(dominatorsOf(parent.parent))));
  const loop = loops.loopOf(parent);
  const weights = successors.map((block) =>
    block.terminator.kind === "unreachable" ? 0 : loop && !loop.contains(block) ? 4 : 124,
  );
  return weights[0] === weights[1] ? undefined : weights;
}

function byCondition(condition: Value | undefined): Weights | undefined {
  if (condition?.kind === "fcmp")
    return { oeq: unlikely, ueq: unlikely, one: likely, une: likely }[condition.predicate as string];
  if (condition?.kind !== "icmp") return undefined;
  const { predicate, right } = condition;
  const equality = { eq: unlikely, ne: likely };
  const constant = right.kind === "int" ? Number(right.signedValue) : undefined;
  const table: Record<string, Weights> =
    right.type.kind === "pointer"
      ? equality
      : constant === 0
        ? { ...equality, slt: unlikely, sgt: likely }
        : constant === -1
          ? { ...equality, sgt: likely }
          : constant === 1
            ? { slt: unlikely }
            : {};
  return table[predicate];
}

export function weighEdges(branch: Branch, block: MachineBlock): void {
  const weights = byProfile(branch) ?? byDestination(branch) ?? byCondition(branch.condition);
  const total = weights ? weights[0] + weights[1] : 0;
  if (!weights || total === 0 || block.successors.length < 2) return;
  block.successors.forEach((successor, index) =>
    block.probabilities.set(successor, Math.round((weights[index] / total) * certainty)),
  );
}
