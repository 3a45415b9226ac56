// Carries values over the new edges of a region that has been rewired.
import { followLinks } from "../../../analysis/collections.ts";
import { blockOfUse, type Dominators } from "../../../analysis/control-flow.ts";
import { reachableFrom } from "../../../analysis/graph.ts";
import type { Region } from "../../../analysis/regions.ts";
import type { BasicBlock } from "../../../ir/basic-block.ts";
import { poison } from "../../../ir/constants.ts";
import type { Phi } from "../../../ir/instructions/control.ts";
import { isConstant, isInstruction, type Use, type Value } from "../../../ir/value.ts";
import { foldPhis, simplifiedPhi } from "../../editing/simplify-phi.ts";
import { SsaUpdater, type Shortcuts } from "../../editing/ssa-updater.ts";
import type { Outline } from "./outline.ts";
import type { Wiring } from "./wiring.ts";

export interface RewiredRegion extends Region {
  readonly outline: Outline;
  /** Of the region's heads and its exit. */
  readonly dominators: Dominators;
  /** For each block that could be reached at the start, its strongly connected component. */
  readonly components: ReadonlyMap<BasicBlock, unknown>;
}

type Definitions = Map<BasicBlock, Value>;

/** A phi and one that feeds it can travel in the same new phis, if no block gives them different values. */
function shareDefinitions(lostValues: ReadonlyMap<Phi, Definitions>): (phi: Phi) => Definitions {
  const initial = new Map([...lostValues].map(([phi, values]) => [phi, new Map(values)]));
  const absorbed = new Map<Definitions, Definitions>();
  const definitionsOf = (phi: Phi): Definitions => followLinks(absorbed, initial.get(phi)!);
  for (const [phi, values] of lostValues) {
    for (const input of values.values()) {
      if (input.kind !== "phi" || !initial.has(input)) continue;
      const [own, other] = [definitionsOf(phi), definitionsOf(input)];
      const [smaller, larger] = own.size < other.size ? [own, other] : [other, own];
      if (own === other || [...smaller].some(([block, value]) => (larger.get(block) ?? value) !== value))
        continue;
      for (const [block, value] of smaller) larger.set(block, value);
      absorbed.set(smaller, larger);
    }
  }
  return definitionsOf;
}

/** Values from the region come back to its entry only round a loop, and by way of its exit. */
function reachOfDefinitions(
  target: BasicBlock,
  { entry, exit, outline, dominators, components }: RewiredRegion,
): Shortcuts {
  const cycle = target !== exit && components.get(entry) === components.get(exit) && components.get(entry);
  return {
    headOf: (block) => outline.headOf(block),
    successorsOf: (block) => outline.successorsOf(block),
    predecessorsOf: (block) =>
      dominators.isReachable(block) || components.get(block) === cycle ? block.predecessors : [],
  };
}

/** Fills in the phi entries of the new edges, and returns the phis that this changed or added. */
export function restorePhis({ lostValues, newEdges, flowBlocks }: Wiring, region: RewiredRegion): Phi[] {
  const { outline, dominators } = region;
  const definitionsOf = shareDefinitions(lostValues);
  const touched = [...lostValues.keys()];
  const passesOn = (block: BasicBlock): BasicBlock[] => (flowBlocks.has(block) ? block.predecessors : []);
  for (const [target, sources] of newEdges) {
    const phis = target.phis.filter((phi) => lostValues.has(phi));
    if (phis.length === 0) continue;
    const lastToRun = sources
      .flatMap((source) => [...reachableFrom(source, passesOn)])
      .filter((block) => !flowBlocks.has(block));
    const shortcuts = reachOfDefinitions(target, region);
    for (const phi of phis) {
      const definitions = definitionsOf(phi);
      const constantSources = [...definitions.keys()].filter((block) => isConstant(definitions.get(block)!));
      // After a block that never led here the value is of no use, and saying so shortens its life.
      const unrelated = lastToRun.filter(
        (block) =>
          !definitions.has(block) &&
          !constantSources.some((source) => outline.dominatesBeyond(dominators, block, source)),
      );
      const updater = new SsaUpdater(phi.type, "", shortcuts);
      for (const block of [target, ...unrelated]) updater.define(block, poison(phi.type));
      for (const [block, value] of definitions) updater.define(block, value);
      for (const source of sources) phi.setValueFrom(source, updater.valueAtEnd(source));
      for (const added of updater.insertedPhis) touched.push(added);
    }
  }
  return touched;
}

export function simplifyPhis(
  phis: readonly Phi[],
  { entry, exit, outline, dominators }: RewiredRegion,
): void {
  const isOutside = (block: BasicBlock): boolean =>
    block !== exit && (outline.headOf(block) === exit || !dominators.isReachable(outline.headOf(block)));
  const isAvailable = (value: Value, block: BasicBlock): boolean =>
    !isInstruction(value) ||
    (block !== entry &&
      block !== exit &&
      dominators.isReachable(block) &&
      (isOutside(value.parent) || outline.dominatesBeyond(dominators, value.parent, block)));
  foldPhis(phis, (phi) =>
    simplifiedPhi(
      phi,
      (value) => isAvailable(value, phi.parent),
      () => false,
    ),
  );
}

/** A block that is now skipped on some paths no longer dominates the uses of its values, so those need phis. */
export function restoreDominance({ entry, exit, outline, dominators, components }: RewiredRegion): void {
  const placeOf = (use: Use): BasicBlock => outline.headOf(blockOfUse(use));
  for (const head of reachableFrom(entry, dominators.edges)) {
    // What always runs comes before all that it used to.
    if (dominators.dominates(head, exit)) continue;
    const isBroken = (use: Use): boolean =>
      !dominators.isReachable(placeOf(use)) || !dominators.dominates(head, placeOf(use));
    for (const value of outline.spineOf(head).flatMap((block) => [...block])) {
      const broken = value.uses.filter(isBroken);
      if (broken.length === 0) continue;
      const updater = new SsaUpdater(value.type, "", outline);
      updater.define(entry, poison(value.type));
      updater.define(head, value);
      for (const use of broken) {
        const place = placeOf(use);
        const isPastExit = !dominators.isReachable(place) && components.has(place);
        use.set(updater.valueAtEnd(isPastExit ? exit : place));
      }
    }
  }
}
