import type { BasicBlock } from "../../ir/basic-block.ts";
import { constantInt, poison } from "../../ir/constants.ts";
import { Branch, Phi } from "../../ir/instructions/control.ts";
import { IntegerCompare } from "../../ir/instructions/operations.ts";
import { splitEdge } from "./split-edges.ts";

/** Sends the chosen edges through one new block, which then goes on to where each was going. Returns the new blocks, that one first. */
export function routeThroughHub(
  sources: Iterable<BasicBlock>,
  isChosen: (target: BasicBlock) => boolean,
  name: string,
): BasicBlock[] {
  const added: BasicBlock[] = [];
  // A phi tells edges apart by their blocks, so each needs one of its own.
  const stubs = [...sources].flatMap((source) => {
    const count = source.successors.filter(isChosen).length;
    if (count < 2) return count === 1 ? source : [];
    added.push(splitEdge(source, 0));
    return [added[added.length - 1], source];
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
  return [...guards, ...added];
}
