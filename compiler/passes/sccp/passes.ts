import { flag } from "../../../support/options.ts";
import { functionPass, modulePass, type Pass } from "../pass.ts";

export const sccpPasses: readonly Pass[] = [
  functionPass({
    name: "sccp",
    title: "SCCPPass",
    summary: "Propagates constants and ranges along the branches that can be taken",
    load: () => import("./sccp.ts"),
  }),
  modulePass({
    name: "ipsccp",
    title: "IPSCCPPass",
    summary: "The same, and through arguments, results and internal globals",
    parameters: { "func-spec": flag("Accepted: no function is specialised") },
    load: () => import("./ipsccp.ts"),
  }),
];
