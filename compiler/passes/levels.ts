const tidy = "simplifycfg<switch-range-to-icmp>";
/** Tables and merged code hide facts from other passes, so they come last. */
const finish =
  "simplifycfg<switch-range-to-icmp;forward-switch-cond;switch-to-lookup;hoist-common-insts;sink-common-insts;no-keep-loops>";

const stages = [
  `function(${tidy},sroa,early-cse,instsimplify,${tidy})`,
  "ipsccp",
  `function(sroa,early-cse,sccp,instsimplify,bdce,adce,${finish},instsimplify,dce)`,
  "globaldce",
  "constmerge",
  "rel-lookup-table-converter",
];

/** What `-O1` and `default<O1>` stand for: the passes that there are, and not LLVM's pipeline. */
export const optLevels = { O0: "", O1: stages.join() };
