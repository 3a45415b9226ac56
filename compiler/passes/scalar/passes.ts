import { flag } from "../../../support/options.ts";
import { functionPass, type Pass } from "../pass.ts";

export const adceOptions = {
  "adce-remove-control-flow": flag("adce: remove branches that nothing live depends on", { initial: true }),
  "adce-remove-loops": flag("adce: remove loops that compute nothing, though they may never end"),
};

export const scalarPasses: readonly Pass[] = [
  functionPass({
    name: "adce",
    title: "ADCEPass",
    summary: "Erases every instruction and branch that no effect depends on",
    options: adceOptions,
    load: () => import("./adce.ts"),
  }),
  functionPass({
    name: "reg2mem",
    title: "RegToMemPass",
    summary: "Moves phis, and values that leave their block, into allocas",
    load: () => import("./reg2mem.ts"),
  }),
  functionPass({
    name: "dce",
    title: "DCEPass",
    summary: "Erases instructions whose results are not used",
    load: () => import("./dce.ts"),
  }),
  functionPass({
    name: "mem2reg",
    title: "PromotePass",
    summary: "Turns allocas that are only loaded and stored into SSA values",
    load: () => import("./mem2reg.ts"),
  }),
];
