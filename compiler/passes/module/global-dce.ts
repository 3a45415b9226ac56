import { appendTo } from "../../analysis/collections.ts";
import { removeDeadConstantUsers } from "../../ir/compound-constants.ts";
import { constantAggregate, nullValue, type Constant } from "../../ir/constants.ts";
import { GlobalVariable, type Comdat, type GlobalValue } from "../../ir/globals.ts";
import type { Module } from "../../ir/module.ts";
import { isCompoundConstant, isGlobal, type Value } from "../../ir/value.ts";
import type { PassContext } from "../pass.ts";
import type { globalDceParameters } from "./passes.ts";
import { globalsWithin } from "./references.ts";
import { findVirtualCalls, type VirtualCalls } from "./virtual-calls.ts";

function runsNothing(entry: Constant): boolean {
  const constructor = entry.kind === "aggregate" ? entry.operand(1) : undefined;
  if (constructor?.kind !== "function" || constructor.isDeclaration || constructor.isInterposable)
    return false;
  return constructor.entry.instructions.first?.kind === "ret";
}

function dropEmptyConstructors(module: Module): void {
  const list = module.getGlobal("llvm.global_ctors");
  const entries = list?.kind === "variable" ? list.definitiveInitializer : undefined;
  if (list?.kind !== "variable" || entries?.kind !== "aggregate" || !entries.operands.some(runsNothing))
    return;
  const kept = entries.operands.filter((entry) => !runsNothing(entry));
  const contents = constantAggregate(module.context.array(entries.operand(0).type, kept.length), kept);
  const shorter = module.add(new GlobalVariable("", contents.type, contents, list.addressSpace), list);
  shorter.linkage = list.linkage;
  shorter.isConstant = list.isConstant;
  shorter.takeName(list);
  list.replaceAllUsesWith(shorter);
  list.erase();
}

const mayLeadToGlobal = (value: Value): boolean => isGlobal(value) || isCompoundConstant(value);

function findLiveValues(module: Module, { closedTables, calls }: VirtualCalls): Set<Value | Comdat> {
  const alsoNeeds = new Map<Value | Comdat, (GlobalValue | Comdat)[]>();

  for (const { caller, callee } of calls) appendTo(alsoNeeds, caller, callee);
  for (const global of module.globals) {
    // An alias is in the comdat of what it stands for.
    const comdat = global.kind === "alias" ? globalsWithin(global.target).at(0)?.comdat : global.comdat;
    if (!comdat) continue;
    appendTo(alsoNeeds, global, comdat);
    appendTo(alsoNeeds, comdat, global);
  }

  const live = new Set<Value | Comdat>(
    module.globals.filter((global) => !global.isDeclaration && !global.isDiscardableIfUnused),
  );
  for (const item of live) {
    for (const needed of alsoNeeds.get(item) ?? []) live.add(needed);
    if (!("operandUses" in item)) continue;
    const isClosed = item.kind === "variable" && closedTables.has(item);
    const mentioned = isClosed
      ? globalsWithin(item.operand(0)).filter(({ kind }) => kind !== "function")
      : item.operands;
    for (const value of mentioned) if (mayLeadToGlobal(value)) live.add(value);
    if (item.kind !== "function") continue;
    for (const { operandUses } of item.instructions)
      for (const { value } of operandUses) if (mayLeadToGlobal(value)) live.add(value);
  }
  return live;
}

function clearOffset(offset: Value): void {
  for (const user of offset.users)
    if (user.kind === "expression" && user.opcode === "trunc") clearOffset(user);
  offset.replaceAllUsesWith(nullValue(offset.type));
}

/** Clears the vtable entries, absolute or relative, of a virtual function that is never called. */
function clearEntries(value: Value): void {
  for (const user of value.users) {
    if (user.kind !== "expression") continue;
    if (user.opcode === "sub") clearOffset(user);
    else if (user.opcode === "ptrtoint" || user.opcode === "dso_local_equivalent") clearEntries(user);
  }
  removeDeadConstantUsers(value);
  if (value.kind === "function") value.replaceUsesWithIf(nullValue(value.type), () => true);
}

export default function eliminateDeadGlobals(
  module: Module,
  { parameters }: PassContext<{}, typeof globalDceParameters>,
): void {
  dropEmptyConstructors(module);
  const live = findLiveValues(module, findVirtualCalls(module, parameters["vfe-linkage-unit-visibility"]));
  const dead = module.globals.filter((global) => !live.has(global));
  for (const global of dead) global.erase();
  for (const global of dead) {
    removeDeadConstantUsers(global);
    if (global.kind === "function" && global.hasUses) clearEntries(global);
  }
  // A block whose address only dead code took is an ordinary block again.
  for (const fn of module.functions) removeDeadConstantUsers(fn);
}
