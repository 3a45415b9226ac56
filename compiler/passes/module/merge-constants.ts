import { appendTo } from "../../analysis/collections.ts";
import { stripPointerCasts } from "../../analysis/pointers.ts";
import { addAttachment } from "../../ir/attachments.ts";
import { removeDeadConstantUsers } from "../../ir/compound-constants.ts";
import type { Constant } from "../../ir/constants.ts";
import type { GlobalValue, GlobalVariable } from "../../ir/globals.ts";
import type { Module } from "../../ir/module.ts";
import type { Value } from "../../ir/value.ts";
import { globalsMentioning, globalsWithin } from "./references.ts";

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

function giveUsesTo(survivor: GlobalVariable, duplicate: GlobalVariable): void {
  if (!hasNoIdentity(duplicate)) survivor.unnamedAddress = undefined;
  if (survivor.align || duplicate.align) {
    const preferred = survivor.parent.dataLayout.preferredAlignment(survivor.valueType);
    survivor.align = Math.max(survivor.align || preferred, duplicate.align || preferred);
  }
  for (const { kind, node } of duplicate.attachments)
    survivor.attachments = addAttachment(survivor.context, survivor.attachments, kind, node);
  duplicate.replaceAllUsesWith(survivor);
}

class ConstantMerger {
  private readonly pinned: ReadonlySet<Value>;
  private readonly places: ReadonlyMap<GlobalVariable, number>;
  /** By contents. A variable stays listed under what it used to hold. */
  private readonly groups = new Map<Constant, GlobalVariable[]>();
  private readonly erased = new Set<GlobalVariable>();
  /** Merging two constants can make those that point to them equal, and erasing one can leave others unused. */
  private readonly pending = new Set<GlobalVariable>();

  constructor(module: Module) {
    this.pinned = pinnedGlobals(module);
    this.places = new Map([...module.variables].map((variable, place) => [variable, place]));
    this.revisit([...module.variables]);
  }

  run(): void {
    while (this.pending.size > 0) {
      const round = this.inOrder(this.pending);
      this.pending.clear();
      for (const contents of new Set(round.flatMap((variable) => this.eraseOrGroup(variable) ?? [])))
        this.mergeGroup(contents);
    }
  }

  private inOrder(variables: Iterable<GlobalVariable>): GlobalVariable[] {
    return [...new Set(variables)]
      .filter((variable) => !this.erased.has(variable))
      .sort((a, b) => this.places.get(a)! - this.places.get(b)!);
  }

  private revisit(globals: readonly GlobalValue[]): void {
    for (const global of globals) if (global.kind === "variable") this.pending.add(global);
  }

  private erase(variable: GlobalVariable): void {
    this.revisit(variable.operands.flatMap(globalsWithin));
    this.erased.add(variable);
    variable.erase();
  }

  /** Returns the contents of the group that it joined. */
  private eraseOrGroup(variable: GlobalVariable): Constant | undefined {
    removeDeadConstantUsers(variable);
    const contents = variable.definitiveInitializer;
    if (variable.hasLocalLinkage && !variable.hasUses) this.erase(variable);
    else if (contents && isMergeable(variable) && !this.pinned.has(variable)) {
      appendTo(this.groups, contents, variable);
      return contents;
    }
    return undefined;
  }

  private mergeGroup(contents: Constant): void {
    const group = this.inOrder(this.groups.get(contents)!).filter(
      ({ initializer }) => initializer === contents,
    );
    this.groups.set(contents, group);
    if (group.length < 2) return;
    const survivor = group.reduce((best, candidate) =>
      isBetterSurvivor(candidate, best) ? candidate : best,
    );
    for (const other of group) {
      if (other === survivor || !other.hasLocalLinkage || !(hasNoIdentity(other) || hasNoIdentity(survivor)))
        continue;
      this.revisit(globalsMentioning(other));
      giveUsesTo(survivor, other);
      this.erase(other);
    }
  }
}

export default function mergeConstants(module: Module): void {
  new ConstantMerger(module).run();
}
