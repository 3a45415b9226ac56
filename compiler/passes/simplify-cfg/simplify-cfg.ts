// Sweeps over the blocks, trying each one's rules in order, until none applies anywhere.
import { successorsOf } from "../../analysis/control-flow.ts";
import { backEdgesFrom } from "../../analysis/graph.ts";
import type { BasicBlock } from "../../ir/basic-block.ts";
import type { IrFunction } from "../../ir/function.ts";
import { CostModel } from "../../targets/costs.ts";
import type { PassContext } from "../pass.ts";
import { pruneDeadPaths } from "./dead-paths.ts";
import { mergeExits } from "./exits.ts";
import { sharedSettings, type simplifyCfgOptions, type simplifyCfgParameters } from "./passes.ts";
import type { Scope, Settings } from "./rule.ts";
import { simplifyBlock } from "./rules.ts";

type Context = PassContext<typeof simplifyCfgOptions, typeof simplifyCfgParameters>;

/** After this many sweeps, changes are followed from block to block, since each sweep may gain only one level of nesting. */
const plainSweeps = 8;

function settingsFor(fn: IrFunction, { options, parameters, given }: Context): Settings {
  const settings = { ...options, ...parameters };
  for (const [name, value] of Object.entries(options))
    if (name in sharedSettings && given.has(name)) Object.assign(settings, { [name]: value });
  // A fuzzer learns from branches.
  if (fn.attributes.has("optforfuzzing"))
    settings["simplify-cond-branch"] = settings["speculate-blocks"] = false;
  return settings;
}

function sweep(fn: IrFunction, scope: Scope): boolean {
  let changed = false;
  for (const block of fn.blocks) if (block.owner && simplifyBlock(block, scope)) changed = true;
  return changed;
}

function followChanges(fn: IrFunction, scope: Scope): boolean {
  const around = (block: BasicBlock): BasicBlock[] =>
    block.owner ? [...block.predecessors, block, ...block.successors] : [];
  const pending = new Set(fn.blocks);
  let changed = false;
  for (const block of pending) {
    pending.delete(block);
    const before = around(block);
    if (!block.owner || !simplifyBlock(block, scope)) continue;
    for (const near of before.flatMap(around)) pending.add(near);
    changed = true;
  }
  return changed;
}

export default function simplifyControlFlow(fn: IrFunction, context: Context): void {
  const { target } = context;
  const fixed = { settings: settingsFor(fn, context), target, costs: new CostModel(target, fn) };
  pruneDeadPaths(fn);
  mergeExits(fn);
  do {
    const scope = {
      ...fixed,
      loopHeaders: new Set(backEdgesFrom(fn.entry, successorsOf).map(({ to }) => to)),
    };
    for (let count = 0; count < plainSweeps ? sweep(fn, scope) : followChanges(fn, scope);) count++;
  } while (pruneDeadPaths(fn));
}
