import { functionPass, type Pass } from "../pass.ts";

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
    load: () => import("./lower-switch.ts"),
  }),
  functionPass({
    name: "structurizecfg",
    title: "StructurizeCFGPass",
    summary: "Rewrites branches as nested ifs and loops, joined by flow blocks",
    flag: "structurizecfg",
    load: () => import("./structurize/structurize.ts"),
  }),
];
