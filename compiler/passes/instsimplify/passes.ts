import { functionPass, type Pass } from "../pass.ts";

export const instsimplifyPasses: readonly Pass[] = [
  functionPass({
    name: "instsimplify",
    title: "InstSimplifyPass",
    summary: "Replaces instructions with constants, or with values that already exist",
    load: () => import("./instsimplify.ts"),
  }),
];
