// Rewrites each region, innermost first, as ifs without else and loops with one latch. A GPU runs such code
// by switching lanes off and on, which it cannot do for arbitrary branches.
import { DominatorTree } from "../../../analysis/dominator-tree.ts";
import { postOrderFrom } from "../../../analysis/graph.ts";
import { regionsOf, type Region } from "../../../analysis/regions.ts";
import type { IrFunction } from "../../../ir/function.ts";
import type { PassContext } from "../../pass.ts";
import { fixIrreducible } from "../fix-irreducible.ts";
import lowerSwitches from "../lower-switch.ts";
import type { structurizeOptions, structurizeParameters } from "../passes.ts";
import { uniformRegionMarker } from "./uniform-regions.ts";
import { Conditions } from "./conditions.ts";
import { planRegion } from "./plan.ts";
import { blocksOf, regionNodes } from "./region-graph.ts";
import { restoreDominance, restorePhis, simplifyPhis } from "./values.ts";
import { Wiring } from "./wiring.ts";

function structurizeRegion(region: Region): void {
  const { entry, exit } = region;
  const blocks = blocksOf(region);
  const order = regionNodes(region, blocks);
  const conditions = new Conditions(order);
  const wiring = new Wiring(region, order);
  wiring.wire(planRegion(order), region.dominatesExit);

  const dominators = new DominatorTree([entry], (block) => (block === exit ? [] : block.successors));
  const guards = wiring.openBranches.filter(({ statement }) => statement.kind === "if");
  const latches = wiring.openBranches.filter(({ statement }) => statement.kind === "loop");
  const loopEnds = new Map(latches.map(({ statement, branch }) => [statement.node, branch.parent]));
  for (const guard of guards) conditions.close(guard, dominators, loopEnds.get(guard.statement.node));
  for (const latch of latches) conditions.close(latch, dominators, undefined);

  const touchedPhis = restorePhis(wiring, dominators);
  conditions.absorbNegations();
  simplifyPhis(touchedPhis, region, dominators);
  restoreDominance(blocksOf(region), region, dominators);
}

export default function structurize(
  fn: IrFunction,
  { target, options, parameters }: PassContext<typeof structurizeOptions, typeof structurizeParameters>,
): void {
  lowerSwitches(fn);
  fixIrreducible(fn);
  const keeps =
    options["structurizecfg-skip-uniform-regions"] || parameters["skip-uniform-regions"]
      ? uniformRegionMarker(fn, target, options["structurizecfg-relaxed-uniform-regions"])
      : () => false;
  for (const outermost of regionsOf(fn).reverse()) {
    for (const region of postOrderFrom(outermost, ({ children }) => children.toReversed()))
      if (!keeps(region)) structurizeRegion(region);
  }
}
