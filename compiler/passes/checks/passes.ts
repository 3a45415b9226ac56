import { flag } from "../../../support/options.ts";
import { functionPass, modulePass, type Pass } from "../pass.ts";

const analyses = [
  "all",
  "aa",
  "assumptions",
  "block-freq",
  "branch-prob",
  "demanded-bits",
  "domtree",
  "globals-aa",
  "lazy-value-info",
  "loops",
  "memoryssa",
  "opt-remark-emit",
  "postdomtree",
  "profile-summary",
  "scalar-evolution",
  "target-ir",
  "target-lib-info",
];
const parameters = Object.fromEntries(analyses.map((name) => [name, flag("An analysis of LLVM's")]));
const inspects = { required: true, readOnly: true };

/** Analyses are computed when a pass asks for them and never kept, so there are none to manage. */
function idle(name: string, title: string): Pass[] {
  const summary = "Accepted for LLVM's pipelines; no analysis is cached, so it has nothing to do";
  const row = { ...inspects, name, title, summary, parameters, load: async () => ({ default: () => {} }) };
  return [modulePass(row), functionPass(row)];
}

const verify = {
  ...inspects,
  name: "verify",
  title: "VerifierPass",
  summary: "Checks that the IR is valid",
  load: () => import("./verify.ts"),
};
const print = {
  ...inspects,
  name: "print",
  summary: "Prints the IR to standard error",
  load: () => import("./print.ts"),
};

export const checkPasses: readonly Pass[] = [
  modulePass(verify),
  functionPass({ ...verify, parameters }),
  modulePass({ ...print, title: "PrintModulePass" }),
  functionPass({ ...print, title: "PrintFunctionPass" }),
  ...idle("require", "RequireAnalysisPass"),
  ...idle("invalidate", "InvalidateAnalysisPass"),
];
