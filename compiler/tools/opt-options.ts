import { flag, repeated, single, type Option, type OptionTable } from "../../support/options.ts";
import type { Pass } from "../passes/pass.ts";
import { moduleOptions, passList } from "./module-options.ts";
import type { Levels } from "./pipeline.ts";

/** LLVM's options that only make it check its own analyses. */
const selfChecks = [
  "earlycse-debug-hash",
  "simplifycfg-require-and-preserve-domtree",
  "verify-analysis-invalidation",
  "verify-assumption-cache",
  "verify-dom-info",
  "verify-loop-info",
  "verify-loop-lcssa",
  "verify-memoryssa",
  "verify-region-info",
  "verify-scev",
  "verify-scev-strict",
];

export const optOptions = {
  passes: single("The passes to run, such as 'function(a,b<flag>),c'", String, "", {
    aliases: ["p"],
    valueName: "pipeline",
  }),
  S: flag("Write the output as text, which it always is"),
  f: flag("Accepted: text can always go to a terminal", { hidden: true }),
  "preserve-ll-uselistorder": flag("Write directives that keep the order of each value's uses"),
  "preserve-bc-uselistorder": flag("Accepted: no bitcode is written", { hidden: true }),
  "disable-output": flag("Write no output"),
  "strip-debug": flag("Remove the debug info before the passes run"),
  "strip-named-metadata": flag("Remove the named metadata before the passes run"),
  "verify-each": flag("Verify the IR after each pass"),
  "print-before": passList("Print the IR to standard error before these passes"),
  "print-after": passList("Print the IR to standard error after these passes"),
  "print-module-scope": flag("In those dumps, print the whole module for a function"),
  "filter-print-funcs": repeated("Dump only these functions", (text) => text.split(","), {
    valueName: "names",
  }),
  "print-before-all": flag("Print the IR to standard error before each pass"),
  "print-after-all": flag("Print the IR to standard error after each pass"),
  "time-passes": flag("Report the time that each pass took"),
  "print-passes": flag("List the passes"),
  ...moduleOptions,
} satisfies OptionTable;

/** The driver's options, with those that the passes bring. */
export function optionsWith(passes: readonly Pass[], levels: Levels = {}): typeof optOptions {
  const table: Record<string, Option<unknown>> = { ...optOptions };
  for (const [level, pipeline] of Object.entries(levels))
    table[level] = flag(`Run default<${level}>, which is not LLVM's pipeline but ${pipeline || "no pass"}`);
  for (const pass of passes) {
    Object.assign(table, pass.options);
    if (pass.flag) table[pass.flag] = flag(`Run ${pass.name}`);
  }
  for (const name of selfChecks)
    table[name] = flag("Accepted: it asks LLVM to check itself", { hidden: true });
  return table as typeof optOptions;
}
