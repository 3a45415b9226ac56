import { flag } from "../../../support/options.ts";
import { functionPass, type Pass } from "../pass.ts";

const skipUniform = flag("structurizecfg: leave alone the regions whose branches all lanes take alike");

export const structurizeParameters = { "skip-uniform-regions": skipUniform };

export const structurizeOptions = {
  "structurizecfg-skip-uniform-regions": skipUniform,
  "structurizecfg-relaxed-uniform-regions": flag(
    "structurizecfg: one uniform branch between other regions counts as uniform too",
    { initial: true },
  ),
};

export const controlFlowPasses: readonly Pass[] = [
  functionPass({
    name: "lcssa",
    title: "LCSSAPass",
    summary: "Sends each value that leaves a loop through a phi at the loop's exit",
    load: () => import("./lcssa.ts"),
  }),
  functionPass({
    name: "loop-simplify",
    title: "LoopSimplifyPass",
    summary: "Gives each loop a preheader, one back edge and exits of its own",
    load: () => import("./loop-simplify.ts"),
  }),
  functionPass({
    name: "lower-switch",
    title: "LowerSwitchPass",
    summary: "Turns each switch into a binary search of branches",
    flag: "lowerswitch",
    load: () => import("./lower-switch.ts"),
  }),
  functionPass({
    name: "structurizecfg",
    title: "StructurizeCFGPass",
    summary: "Rewrites branches as nested ifs and loops, joined by flow blocks",
    flag: "structurizecfg",
    options: structurizeOptions,
    parameters: structurizeParameters,
    load: () => import("./structurize/structurize.ts"),
  }),
];
