import { flag, single } from "../../../support/options.ts";
import { functionPass, type Pass } from "../pass.ts";

export const earlyCseOptions = {
  "aa-pipeline": single("early-cse: accepted, as there is one alias analysis", String, "default"),
  "enable-knowledge-retention": flag(
    "early-cse: keep what an erased access showed of its pointer, as an assumption",
  ),
};

export const earlyCseParameters = { memssa: flag("Look past writes that cannot touch the same memory") };

export const redundancyPasses: readonly Pass[] = [
  functionPass({
    name: "bdce",
    title: "BDCEPass",
    summary: "Erases the computation of bits that nothing reads",
    load: () => import("./bdce.ts"),
  }),
  functionPass({
    name: "early-cse",
    title: "EarlyCSEPass",
    summary: "Reuses earlier results, loads and stored values, and erases overwritten stores",
    options: earlyCseOptions,
    parameters: earlyCseParameters,
    load: () => import("./early-cse.ts"),
  }),
];
