import type { Pass } from "../../compiler/passes/pass.ts";

export const eagerSimplifyCfg =
  "simplifycfg<hoist-common-insts;sink-common-insts;switch-range-to-icmp;forward-switch-cond;switch-to-lookup>";

export function isForGpusOnly({ name }: Pass): boolean {
  return /nvvm|nvptx/.test(name);
}
