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
import { SsaUpdater } from "../../editing/ssa-updater.ts";
import { UnsupportedError } from "../../pass.ts";
import type { Outline } from "./outline.ts";
import type { Wiring } from "./wiring.ts";

export interface RewiredRegion extends Region {
  readonly outline: Outline;
  /** Of the region's heads and its exit. */
  readonly dominators: Dominators;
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

    for (const phi of phis) {
      const definitions = definitionsOf(phi);
      const constantSources = [...definitions.keys()].filter((block) => isConstant(definitions.get(block)!));
      // After a block that never led here the value is of no use, and saying so shortens its life. A constant that
      // comes from above costs nothing, and may save a phi.
      const unrelated = lastToRun.filter(
        (block) =>
          !definitions.has(block) &&
          !constantSources.some((source) => outline.dominatesBeyond(dominators, source, block)),
      );
      const updater = new SsaUpdater(phi.type, "", outline);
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
export function restoreDominance({ entry, exit, outline, dominators, unreachable }: RewiredRegion): void {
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
      const updater = new SsaUpdater(value.type, "", outline);
      updater.define(entry, poison(value.type));
      updater.define(head, value);
      for (const use of broken) use.set(updater.valueAtEnd(placeOf(use)));
    }
  }
}
