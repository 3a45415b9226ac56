import { flag, parseUnsigned, single, type Option } from "../../../support/options.ts";
import { functionPass, type Pass } from "../pass.ts";

const on = { initial: true };
const limit = (help: string, initial: number): Option<number> =>
  single(help, parseUnsigned, initial, { valueName: "n" });

/** Each is a parameter and an option. The option wins where it is given. */
export const sharedSettings = {
  "bonus-inst-threshold": limit("simplifycfg: how many instructions may be copied to merge two branches", 1),
  "forward-switch-cond": flag(
    "simplifycfg: let a phi take a switch's condition in place of the case's value",
  ),
  "hoist-common-insts": flag("simplifycfg: hoist what all the successors of a block start with"),
  "hoist-loads-stores-with-cond-faulting": flag(
    "simplifycfg: accepted; no target is taken to have conditional loads and stores",
  ),
  "keep-loops": flag("simplifycfg: keep the empty blocks that give a loop its shape", on),
  "sink-common-insts": flag("simplifycfg: sink what the predecessors of a block end with"),
  "speculate-unpredictables": flag("simplifycfg: speculate more to remove an !unpredictable branch"),
  "switch-range-to-icmp": flag("simplifycfg: turn a switch on one range into a comparison"),
  "switch-to-lookup": flag("simplifycfg: turn a switch that chooses constants into a table"),
};

export const simplifyCfgParameters = {
  ...sharedSettings,
  "simplify-cond-branch": flag("Simplify conditional branches", on),
  "speculate-blocks": flag("Run small blocks unconditionally", on),
  "switch-to-arithmetic": flag("Turn a switch that chooses evenly spaced constants into arithmetic"),
};

export const simplifyCfgOptions = {
  ...sharedSettings,
  "max-jump-threading-live-blocks": limit(
    "simplifycfg: how far the values of a threaded block may be needed",
    24,
  ),
  "max-phi-entries-increase-after-removing-empty-block": limit(
    "simplifycfg: how many phi entries removing a block may add",
    1000,
  ),
  "max-speculation-depth": limit("simplifycfg: the longest chain of instructions that is speculated", 10),
  "max-switch-cases-per-result": limit(
    "simplifycfg: how many cases may share a result when a switch becomes a select",
    16,
  ),
  "phi-node-folding-threshold": limit(
    "simplifycfg: the cost that may be speculated for a block with one instruction",
    2,
  ),
  "predictable-branch-threshold": limit(
    "simplifycfg: the percentage from which a branch counts as predictable",
    99,
  ),
  "simplifycfg-branch-fold-common-dest-vector-multiplier": limit(
    "simplifycfg: multiplies bonus-inst-threshold for vector code",
    2,
  ),
  "simplifycfg-branch-fold-threshold": limit(
    "simplifycfg: the cost of combining two conditions that is accepted",
    2,
  ),
  "simplifycfg-hoist-common": flag("simplifycfg: allow hoisting at all", on),
  "simplifycfg-hoist-common-skip-limit": limit(
    "simplifycfg: how many differing instructions hoisting may pass",
    20,
  ),
  "simplifycfg-hoist-cond-stores": flag(
    "simplifycfg: speculate a store to a place that was just written",
    on,
  ),
  "simplifycfg-max-small-block-size": limit(
    "simplifycfg: the largest block that is copied to thread a branch",
    10,
  ),
  "simplifycfg-merge-cond-stores": flag("simplifycfg: merge two conditional stores to one place", on),
  "simplifycfg-merge-cond-stores-aggressively": flag("simplifycfg: merge them even where the branches stay"),
  "simplifycfg-sink-common": flag("simplifycfg: allow sinking at all", on),
  "speculate-one-expensive-inst": flag("simplifycfg: speculate a lone instruction whatever its cost", on),
  "two-entry-phi-node-folding-threshold": limit(
    "simplifycfg: the cost that may be speculated to turn phis into selects",
    4,
  ),
};

export const simplifyCfgPasses: readonly Pass[] = [
  functionPass({
    name: "simplifycfg",
    title: "SimplifyCFGPass",
    summary: "Removes, merges and flattens blocks, branches and switches",
    options: simplifyCfgOptions,
    parameters: simplifyCfgParameters,
    load: () => import("./simplify-cfg.ts"),
  }),
];
