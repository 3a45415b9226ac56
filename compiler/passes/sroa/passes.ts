import { flag } from "../../../support/options.ts";
import { functionPass, type Pass } from "../pass.ts";

export const sroaParameters = {
  "preserve-cfg": flag("Change no branch"),
  "modify-cfg": flag("Turn a select of pointers into a branch where that frees an alloca (the default)"),
};

export const sroaPasses: readonly Pass[] = [
  functionPass({
    name: "sroa",
    title: "SROAPass",
    summary: "Splits allocas into the pieces that are accessed, and turns those into SSA values",
    parameters: sroaParameters,
    load: () => import("./sroa.ts"),
  }),
];
