// Rewrites each region, innermost first, as ifs without else and loops with one latch. A GPU runs such code
// by switching lanes off and on, which it cannot do for arbitrary branches.
import { unreachableBlocks } from "../../../analysis/control-flow.ts";
import { postOrderFrom } from "../../../analysis/graph.ts";
import { regionsOf, type Region } from "../../../analysis/regions.ts";
import type { BasicBlock } from "../../../ir/basic-block.ts";
import type { IrFunction } from "../../../ir/function.ts";
import { misplacedTokenUse } from "../../../verifier/convergence.ts";
import { UnsupportedError, type PassContext } from "../../pass.ts";
import { fixIrreducible } from "../fix-irreducible.ts";
import lowerSwitches from "../lower-switch.ts";
import type { structurizeOptions, structurizeParameters } from "../passes.ts";
import { Outline } from "./outline.ts";
import { uniformRegionMarker } from "./uniform-regions.ts";
import { Conditions } from "./conditions.ts";
import { planRegion } from "./plan.ts";
import { regionNodes } from "./region-graph.ts";
import { Stretches } from "./stretches.ts";
import { restoreDominance, restorePhis, simplifyPhis } from "./values.ts";
import { Wiring } from "./wiring.ts";

function structurizeRegion(region: Region, outline: Outline, unreachable: ReadonlySet<BasicBlock>): void {
  const order = regionNodes(region, outline);
  const conditions = new Conditions(order);
  const wiring = new Wiring(region, order);
  wiring.wire(planRegion(order));

  const dominators = outline.dominatorsIn(region);
  const stretches = new Stretches(outline, dominators, region.exit, wiring.flowBlocks);
  const rewired = { ...region, outline, unreachable, dominators, stretches };
  conditions.closeAll(wiring, rewired);
  const touchedPhis = restorePhis(wiring, rewired);
  conditions.absorbNegations();
  simplifyPhis(touchedPhis, rewired);
  restoreDominance(rewired);
  outline.finish(region, dominators, wiring.newEdges.get(region.exit)!.toReversed());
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
  const outline = new Outline();
  const unreachable = new Set(unreachableBlocks(fn));
  for (const outermost of regionsOf(fn).reverse()) {
    for (const region of postOrderFrom(outermost, ({ children }) => children.toReversed()))
      if (!keeps(region)) structurizeRegion(region, outline, unreachable);
  }
  const misplaced = misplacedTokenUse(fn);
  if (misplaced)
    throw new UnsupportedError(
      "structuring the branches around this call would break the nesting of convergence tokens",
      misplaced,
    );
}
