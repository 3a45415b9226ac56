import { stripPointerCasts } from "../../analysis/pointers.ts";
import { addAttachment } from "../../ir/attachments.ts";
import { removeDeadConstantUsers, type Constant } from "../../ir/constants.ts";
import type { GlobalVariable } from "../../ir/globals.ts";
import type { Module } from "../../ir/module.ts";
import type { Value } from "../../ir/value.ts";

/** What `@llvm.used` and `@llvm.compiler.used` say must be left alone. */
function pinnedGlobals(module: Module): Set<Value> {
  const lists = ["llvm.used", "llvm.compiler.used"].map((name) => module.getGlobal(name)?.operands.at(0));
  return new Set(
    lists.flatMap((list) => (list?.kind === "aggregate" ? list.operands.map(stripPointerCasts) : [])),
  );
}

function isMergeable(variable: GlobalVariable): boolean {
  const { isConstant, addressSpace, section, threadLocal, linkage, attachments } = variable;
  const isPlain = isConstant && addressSpace === 0 && !section && !threadLocal && !linkage.endsWith("_odr");
  return isPlain && attachments.every(({ kind }) => kind === "dbg");
}

const hasNoIdentity = (variable: GlobalVariable): boolean => variable.unnamedAddress === "unnamed_addr";

/** Only a local variable can be replaced, so any other makes the better survivor. */
function isBetterSurvivor(candidate: GlobalVariable, best: GlobalVariable): boolean {
  return candidate.hasLocalLinkage === best.hasLocalLinkage ? hasNoIdentity(candidate) : best.hasLocalLinkage;
}

function mergeInto(survivor: GlobalVariable, duplicate: GlobalVariable): void {
  if (!hasNoIdentity(duplicate)) survivor.unnamedAddress = undefined;
  if (survivor.align || duplicate.align) {
    const preferred = survivor.parent.dataLayout.preferredAlignment(survivor.valueType);
    survivor.align = Math.max(survivor.align || preferred, duplicate.align || preferred);
  }
  for (const { kind, node } of duplicate.attachments)
    survivor.attachments = addAttachment(survivor.context, survivor.attachments, kind, node);
  duplicate.replaceAllUsesWith(survivor);
  duplicate.erase();
}

function mergeOnce(module: Module, pinned: ReadonlySet<Value>): void {
  const groups = new Map<Constant, GlobalVariable[]>();
  for (const variable of module.variables) {
    removeDeadConstantUsers(variable);
    const contents = variable.definitiveInitializer;
    if (variable.hasLocalLinkage && !variable.hasUses) variable.erase();
    else if (contents && isMergeable(variable) && !pinned.has(variable)) {
      if (!groups.has(contents)) groups.set(contents, []);
      groups.get(contents)?.push(variable);
    }
  }
  for (const group of groups.values()) {
    const survivor = group.reduce((best, candidate) =>
      isBetterSurvivor(candidate, best) ? candidate : best,
    );
    for (const other of group) {
      if (other !== survivor && other.hasLocalLinkage && (hasNoIdentity(other) || hasNoIdentity(survivor)))
        mergeInto(survivor, other);
    }
  }
}

export default function mergeConstants(module: Module): void {
  const pinned = pinnedGlobals(module);
  // Merging two constants can make those that point to them equal.
  for (let before = Infinity; module.variables.size < before; mergeOnce(module, pinned))
    before = module.variables.size;
}
