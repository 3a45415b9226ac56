import { flag } from "../../../support/options.ts";
import { modulePass, type Pass } from "../pass.ts";

export const clusterOptions = {
  "physical-storage-buffers": flag("cluster-constants: read the struct's address from the push constants"),
};
export const compareOptions = { "hack-scf": flag("signed-compare-fixup does nothing without this") };
export const scalarizeOptions = { "hack-phis": flag("scalarize does nothing without this") };
export const insertOptions = {
  "hack-inserts": flag("rewrite-inserts-pass: also rewrite chains that set only some fields"),
};
export const sharingOptions = { "no-smsv": flag("Turn share-module-scope-vars off") };

/** As in clspv, each is a module pass, and so runs on `optnone` functions too. */
export const clspvPasses: readonly Pass[] = [
  modulePass({
    name: "cluster-constants",
    flag: "ClusterModuleScopeConstantVars",
    title: "ClusterModuleScopeConstantVars",
    summary: "Gathers the globals of the constant address space into one struct",
    options: clusterOptions,
    load: () => import("./cluster-constants.ts"),
  }),
  modulePass({
    name: "kernel-argnames-to-metadata",
    flag: "KernelArgNamesToMetadata",
    title: "KernelArgNamesToMetadataPass",
    summary: "Records the names of each function's arguments in !kernel_arg_name",
    load: () => import("./record-argument-names.ts"),
  }),
  modulePass({
    name: "remove-unused-arguments",
    flag: "RemoveUnusedArguments",
    title: "RemoveUnusedArguments",
    summary: "Removes the unused parameters of functions that are not kernels",
    load: () => import("./remove-unused-arguments.ts"),
  }),
  modulePass({
    name: "rewrite-inserts-pass",
    flag: "RewriteInserts",
    title: "RewriteInsertsPass",
    summary: "Turns chains of insertions into calls of clspv.composite_construct",
    options: insertOptions,
    load: () => import("./rewrite-inserts.ts"),
  }),
  modulePass({
    name: "scalarize",
    flag: "Scalarize",
    title: "ScalarizePass",
    summary: "Splits each phi of a struct into a phi for each field",
    options: scalarizeOptions,
    load: () => import("./scalarize-phis.ts"),
  }),
  modulePass({
    name: "share-module-scope-vars",
    flag: "ShareModuleScopeVariablesPass",
    title: "ShareModuleScopeVariablesPass",
    summary: "Merges local-memory variables of one type that no kernel uses together",
    options: sharingOptions,
    load: () => import("./share-local-variables.ts"),
  }),
  modulePass({
    name: "signed-compare-fixup",
    flag: "SignedCompareFixupPass",
    title: "SignedCompareFixupPass",
    summary: "Replaces signed comparisons, min, max and clamp with tests of a difference's sign",
    options: compareOptions,
    load: () => import("./signed-compares.ts"),
  }),
  modulePass({
    name: "splat-arg",
    flag: "SplatArg",
    title: "SplatArgPass",
    summary: "Widens the scalar arguments of vector min, max, clamp and mix",
    load: () => import("./splat-arguments.ts"),
  }),
  modulePass({
    name: "strip-freeze",
    flag: "StripFreeze",
    title: "StripFreezePass",
    summary: "Replaces each freeze with its operand",
    load: () => import("./strip-freeze.ts"),
  }),
  modulePass({
    name: "undo-truncate-to-odd-integer",
    flag: "UndoTruncateToOddInteger",
    title: "UndoTruncateToOddIntegerPass",
    summary: "Redoes arithmetic on truncated integers, such as i3, in an ordinary width",
    load: () => import("./widen-odd-integers.ts"),
  }),
];
