import { flag } from "../../../support/options.ts";
import { modulePass, type Pass } from "../pass.ts";

export const globalDceParameters = {
  "vfe-linkage-unit-visibility": flag(
    "The module is a whole linkage unit, so its hidden vtables have no other readers",
  ),
};

export const modulePasses: readonly Pass[] = [
  modulePass({
    name: "constmerge",
    title: "ConstantMergePass",
    summary: "Merges constant globals that have the same contents",
    load: () => import("./merge-constants.ts"),
  }),
  modulePass({
    name: "globaldce",
    title: "GlobalDCEPass",
    summary: "Erases the globals and virtual functions that nothing can reach",
    parameters: globalDceParameters,
    load: () => import("./global-dce.ts"),
  }),
  modulePass({
    name: "strip-dead-prototypes",
    title: "StripDeadPrototypesPass",
    summary: "Erases unused declarations",
    load: () => import("./strip-dead-prototypes.ts"),
  }),
  modulePass({
    name: "rel-lookup-table-converter",
    title: "RelLookupTableConverterPass",
    summary: "Turns tables of pointers into 32-bit relative offsets, where the target allows it",
    load: () => import("./relative-lookup-tables.ts"),
  }),
];
