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
import { UnsupportedError } from "../../pass.ts";
import type { Outline } from "./outline.ts";
import type { Stretches } from "./stretches.ts";
import type { Wiring } from "./wiring.ts";

export interface RewiredRegion extends Region {
  readonly outline: Outline;
  /** Of the region's heads and its exit. */
  readonly dominators: Dominators;
  readonly stretches: Stretches;
  /** The blocks of the function that never run. */
  readonly unreachable: ReadonlySet<BasicBlock>;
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

function isOutside({ exit, outline, dominators }: RewiredRegion, block: BasicBlock): boolean {
  return block !== exit && (outline.headOf(block) === exit || !dominators.isReachable(outline.headOf(block)));
}

/** Whether a value exists wherever control goes from the end of a block. */
function outlasts(region: RewiredRegion, value: Value, block: BasicBlock): boolean {
  const { outline, dominators } = region;
  if (!isInstruction(value) || isOutside(region, value.parent)) return true;
  return (
    outline.isOnSpine(value.parent) &&
    dominators.dominates(outline.headOf(value.parent), outline.headOf(block))
  );
}

/** How the values of one of the target's phis travel to it. */
function routesTo(
  target: BasicBlock,
  definitions: Definitions,
  { flowBlocks }: Wiring,
  region: RewiredRegion,
): Shortcuts {
  const { outline, dominators, stretches } = region;
  const constantSources = [...definitions.keys()].filter((block) => isConstant(definitions.get(block)!));
  // A phi of poison and a value that is still there would fold, so the ifs that only lose the value can be passed.
  const canPass = [...definitions].every(([block, value]) => outlasts(region, value, block));
  return {
    headOf: canPass
      ? stretches.between([target, ...definitions.keys()], "flowTop")
      : (block) => outline.headOf(block),
    // After a block that never led here the value is of no use, and saying so shortens its life. A constant that
    // comes from above costs nothing, and may save a phi.
    isLostIn: (block) =>
      !flowBlocks.has(block) &&
      !constantSources.some((source) => outline.dominatesBeyond(dominators, source, block)),
  };
}

/** Fills in the phi entries of the new edges, and returns the phis that this changed or added. */
export function restorePhis(wiring: Wiring, region: RewiredRegion): Phi[] {
  const { lostValues, newEdges } = wiring;
  const definitionsOf = shareDefinitions(lostValues);
  const touched = [...lostValues.keys()];
  for (const [target, sources] of newEdges) {
    for (const phi of target.phis.filter((candidate) => lostValues.has(candidate))) {
      const definitions = definitionsOf(phi);
      const updater = new SsaUpdater(phi.type, "", routesTo(target, definitions, wiring, region));
      updater.define(target, poison(phi.type));
      for (const [block, value] of definitions) updater.define(block, value);
      for (const source of sources) phi.setValueFrom(source, updater.valueAtEnd(source));
      for (const added of updater.insertedPhis) touched.push(added);
    }
  }
  return touched;
}

export function simplifyPhis(phis: readonly Phi[], region: RewiredRegion): void {
  const { entry, exit, outline, dominators } = region;
  const isAvailable = (value: Value, block: BasicBlock): boolean =>
    !isInstruction(value) ||
    (block !== entry &&
      block !== exit &&
      dominators.isReachable(block) &&
      (isOutside(region, value.parent) || outline.dominatesBeyond(dominators, value.parent, block)));
  foldPhis(phis, (phi) =>
    simplifiedPhi(
      phi,
      (value) => isAvailable(value, phi.parent),
      () => false,
    ),
  );
}

/** A block that is now skipped on some paths no longer dominates the uses of its values, so those need phis. */
export function restoreDominance({
  entry,
  exit,
  outline,
  dominators,
  stretches,
  unreachable,
}: RewiredRegion): void {
  const placeOf = (use: Use): BasicBlock => {
    const head = outline.headOf(blockOfUse(use));
    return dominators.isReachable(head) ? head : exit;
  };
  for (const head of reachableFrom(entry, dominators.edges)) {
    // What always runs comes before all that it used to.
    if (dominators.dominates(head, exit)) continue;
    const isBroken = (use: Use): boolean =>
      !unreachable.has(blockOfUse(use)) && !dominators.dominates(head, placeOf(use));
    for (const value of outline.spineOf(head).flatMap((block) => [...block])) {
      const broken = value.uses.filter(isBroken);
      if (broken.length === 0) continue;
      if (value.type.kind === "token")
        throw new UnsupportedError(
          "structuring the branches around this token would need a phi of it",
          value,
        );
      const updater = new SsaUpdater(value.type, "", { headOf: stretches.between([entry, head]) });
      updater.define(entry, poison(value.type));
      updater.define(head, value);
      for (const use of broken) use.set(updater.valueAtEnd(placeOf(use)));
    }
  }
}
