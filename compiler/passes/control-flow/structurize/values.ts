// Carries values over the new edges of a region that has been rewired.
import { blockOfUse, type Dominators } from "../../../analysis/control-flow.ts";
import { reachableFrom } from "../../../analysis/graph.ts";
import type { Region } from "../../../analysis/regions.ts";
import type { BasicBlock } from "../../../ir/basic-block.ts";
import { poison } from "../../../ir/constants.ts";
import type { Phi } from "../../../ir/instructions/control.ts";
import { isConstant, isInstruction, type Value } from "../../../ir/value.ts";
import { simplifiedPhi } from "../../editing/simplify-phi.ts";
import { SsaUpdater } from "../../editing/ssa-updater.ts";
import type { Wiring } from "./wiring.ts";

type Definitions = Map<BasicBlock, Value>;

/** A phi and one that feeds it can travel in the same new phis, if no block gives them different values. */
function shareDefinitions(lostValues: ReadonlyMap<Phi, Definitions>): Map<Phi, Definitions> {
  const shared = new Map([...lostValues].map(([phi, values]) => [phi, new Map(values)]));
  for (const [phi, values] of lostValues) {
    for (const input of values.values()) {
      const [own, other] = [shared.get(phi)!, input.kind === "phi" ? shared.get(input) : undefined];
      if (!other || other === own || [...other].some(([block, value]) => (own.get(block) ?? value) !== value))
        continue;
      for (const [block, value] of other) own.set(block, value);
      for (const [member, definitions] of shared) if (definitions === other) shared.set(member, own);
    }
  }
  return shared;
}

/** Fills in the phi entries of the new edges, and returns the phis that this changed or added. */
export function restorePhis({ lostValues, newEdges, flowBlocks }: Wiring, dominators: Dominators): Phi[] {
  const shared = shareDefinitions(lostValues);
  const touched = [...lostValues.keys()];
  for (const [target, sources] of newEdges) {
    const passesOn = (block: BasicBlock): BasicBlock[] => (flowBlocks.has(block) ? block.predecessors : []);
    const lastToRun = sources
      .flatMap((source) => [...reachableFrom(source, passesOn)])
      .filter((block) => !flowBlocks.has(block));
    for (const phi of target.phis.filter((candidate) => shared.has(candidate))) {
      const definitions = shared.get(phi)!;
      const constantSources = [...definitions]
        .filter(([, value]) => isConstant(value))
        .map(([block]) => block);
      // After a block that never led here the value is of no use, and saying so shortens its life.
      const unrelated = lastToRun.filter(
        (block) => !constantSources.some((source) => dominators.dominates(block, source)),
      );
      const updater = new SsaUpdater(phi.type);
      for (const block of [target.parent.entry, target, ...unrelated])
        updater.define(block, poison(phi.type));
      for (const [block, value] of definitions) updater.define(block, value);
      for (const source of sources) phi.setValueFrom(source, updater.valueAtEnd(source));
      touched.push(...updater.insertedPhis);
    }
  }
  return touched;
}

/** `dominators` covers the region and its exit. */
export function simplifyPhis(phis: readonly Phi[], { entry, exit }: Region, dominators: Dominators): void {
  const pending = new Set(phis);
  const candidates = new Set<Value>(phis);
  for (const phi of pending) {
    pending.delete(phi);
    const block = phi.parent;
    const isAvailable = (value: Value): boolean =>
      !isInstruction(value) ||
      (block !== entry &&
        block !== exit &&
        dominators.isReachable(block) &&
        (!dominators.isReachable(value.parent) || dominators.strictlyDominates(value.parent, block)));
    const value = simplifiedPhi(phi, isAvailable, () => false);
    if (!value) continue;
    for (const user of phi.users)
      if (user.kind === "phi" && user !== phi && candidates.has(user)) pending.add(user);
    phi.replaceAndErase(value);
  }
}

/** A block that is now skipped on some paths no longer dominates the uses of its values, so those need phis. */
export function restoreDominance(
  blocks: Iterable<BasicBlock>,
  { entry, exit }: Region,
  dominators: Dominators,
): void {
  for (const block of blocks) {
    for (const value of Array.from(block)) {
      const broken = value.uses.filter(
        (use) =>
          !dominators.dominates(block, dominators.isReachable(blockOfUse(use)) ? blockOfUse(use) : exit),
      );
      if (broken.length === 0) continue;
      const updater = new SsaUpdater(value.type);
      updater.define(entry, poison(value.type));
      updater.define(block, value);
      for (const use of broken) use.set(updater.valueAtEnd(blockOfUse(use)));
    }
  }
}
