import { flag } from "../../../support/options.ts";
import { functionPass, type Pass } from "../pass.ts";

const representation = flag("Accepted: it only changes how LLVM stores a constant", { hidden: true });

export const instsimplifyPasses: readonly Pass[] = [
  functionPass({
    name: "instsimplify",
    title: "InstSimplifyPass",
    summary: "Replaces instructions with constants, or with values that already exist",
    options: {
      "use-constant-int-for-fixed-length-splat": representation,
      "use-constant-fp-for-fixed-length-splat": representation,
      "use-constant-int-for-scalable-splat": representation,
      "use-constant-fp-for-scalable-splat": representation,
    },
    load: () => import("./instsimplify.ts"),
  }),
];
