import { addressSpacePasses } from "./address-spaces/passes.ts";
import { checkPasses } from "./checks/passes.ts";
import { controlFlowPasses } from "./control-flow/passes.ts";
import { instsimplifyPasses } from "./instsimplify/passes.ts";
import { modulePasses } from "./module/passes.ts";
import { nvptxPasses } from "../targets/nvptx/passes/table.ts";
import type { Pass } from "./pass.ts";
import { redundancyPasses } from "./redundancy/passes.ts";
import { scalarPasses } from "./scalar/passes.ts";
import { sccpPasses } from "./sccp/passes.ts";
import { simplifyCfgPasses } from "./simplify-cfg/passes.ts";
import { sroaPasses } from "./sroa/passes.ts";

/** Every pass of `opt`. Each folder lists its own. */
export const optPasses: readonly Pass[] = [
  ...addressSpacePasses,
  ...checkPasses,
  ...controlFlowPasses,
  ...instsimplifyPasses,
  ...modulePasses,
  ...nvptxPasses,
  ...redundancyPasses,
  ...scalarPasses,
  ...sccpPasses,
  ...simplifyCfgPasses,
  ...sroaPasses,
];
