// Moving loads and stores ahead of the phi or select that chooses their address.
import { mayHaveSideEffects, mayWriteMemory } from "../../analysis/effects.ts";
import { isSafeToLoad } from "../../analysis/speculation.ts";
import type { BasicBlock } from "../../ir/basic-block.ts";
import { Branch, Phi } from "../../ir/instructions/control.ts";
import type { Load, Store } from "../../ir/instructions/memory.ts";
import type { Select } from "../../ir/instructions/operations.ts";
import type { User, Value } from "../../ir/value.ts";
import { copyAliasTags, copyMetadata } from "../editing/access-metadata.ts";
import { Builder } from "../../ir/builder.ts";
import { dropGuardedFacts } from "../editing/merge-instructions.ts";

/** Whether every use is a plain load of one type, which sees memory as it is at the top of the phi's block. */
function isOnlyLoadedAtOnce(phi: Phi): boolean {
  const waiting = new Set<User>(phi.users);
  const [{ type }] = waiting;
  for (let at = phi.next; at && waiting.size > 0 && !mayWriteMemory(at); at = at.next) {
    if (at.kind === "load" && at.isSimple && at.type === type) waiting.delete(at);
  }
  return waiting.size === 0;
}

function canLoadOnEdges(phi: Phi): boolean {
  if (!phi.hasUses || !isOnlyLoadedAtOnce(phi)) return false;
  const loads = phi.users as Load[];
  const align = loads.reduce((most, load) => Math.max(most, load.align), 1);
  return phi.incoming.every(({ value, block: { terminator, successors } }) => {
    if (terminator === value || mayHaveSideEffects(terminator)) return false;
    return successors.length === 1 || isSafeToLoad(value, loads[0].type, align, terminator);
  });
}

function loadOnEdges(phi: Phi): void {
  const loads = phi.users as Load[];
  const [model] = loads;
  const merged = new Builder(phi).insert(new Phi(model.type), `${phi.name}.sroa.speculated`);
  for (const load of loads) load.replaceAllUsesWith(merged);
  const loaded = new Map<BasicBlock, Load>();
  for (const { value, block } of phi.incoming) {
    if (!loaded.has(block)) {
      const load = new Builder(block.terminator).load(
        model.type,
        value,
        model.align,
        `${phi.name}.sroa.speculate.load.${block.name}`,
      );
      copyAliasTags(model, load);
      loaded.set(block, load);
    }
    merged.addIncoming(loaded.get(block)!, block);
  }
  for (const instruction of [...loads, phi]) instruction.erase();
}

/** For the true and the false pointer, whether the access may run even if that one is not chosen. */
function harmlessArms(select: Select, access: Load | Store): boolean[] {
  return [select.whenTrue, select.whenFalse].map(
    (pointer) =>
      access.kind === "load" && access.isSimple && isSafeToLoad(pointer, access.type, access.align, access),
  );
}

/** A select's only user may be a cast that changes nothing. */
function accessesOf(select: Select): User[] {
  return select.users.map((user) => (user.kind === "bitcast" && user.hasOneUse ? user.users[0] : user));
}

function loadBothArms(select: Select, access: Load | Store): void {
  const builder = new Builder(access);
  const [whenTrue, whenFalse] = [select.whenTrue, select.whenFalse].map((pointer, arm) => {
    const load = builder.load(
      access.type,
      pointer,
      access.align,
      `${access.name}.sroa.speculate.load.${arm === 0}`,
    );
    copyAliasTags(access, load);
    return load;
  });
  access.replaceAndErase(selectLike(select, builder, whenTrue, whenFalse, `${access.name}.sroa.speculated`));
}

/** A select on the same condition, and with the same odds. */
export function selectLike(
  model: Select,
  builder: Builder,
  whenTrue: Value,
  whenFalse: Value,
  name: string,
): Value {
  const select = builder.select(model.condition, whenTrue, whenFalse, name);
  if (select.kind === "select") copyMetadata(model, select, ["prof", "unpredictable"]);
  return select;
}

function branchOnArms(select: Select, access: Load | Store, harmless: readonly boolean[]): void {
  const head = access.parent;
  const tail = head.splitAt(access, `${head.name}.cont`);
  const merged = access.kind === "load" ? tail.prepend(new Phi(access.type)) : undefined;
  const [whenTrue, whenFalse] = ["then", "else"].map((word, arm) => {
    const block = harmless[arm] ? head : head.parent.addBlock(`${head.name}.${word}`, tail);
    if (block !== head) block.append(new Branch(tail)).debugLocation = access.debugLocation;
    const copy = access.clone().insertBefore(block.terminator);
    copy.setOperand(copy.operandCount - 1, select.operand(arm + 1));
    copy.setName(`${access.name}.${word}.val`);
    if (block === head) dropGuardedFacts(copy);
    merged?.addIncoming(copy, block);
    return block === head ? tail : block;
  });
  head.terminator.erase();
  const branch = head.append(new Branch(select.condition, whenTrue, whenFalse));
  branch.debugLocation = access.debugLocation;
  copyMetadata(select, branch, ["prof"]);
  merged?.takeName(access);
  if (merged) access.replaceAllUsesWith(merged);
  access.erase();
}

export function canResolveChoice(choice: Phi | Select, mayBranch: boolean): boolean {
  if (choice.kind === "phi") return canLoadOnEdges(choice);
  return accessesOf(choice).every(
    (user) =>
      (user.kind === "load" || user.kind === "store") &&
      !user.volatile &&
      (mayBranch || harmlessArms(choice, user).every(Boolean)),
  );
}

/** Replaces a choice of addresses with a choice of values. Check `canResolveChoice` first. */
export function resolveChoice(choice: Phi | Select): void {
  if (choice.kind === "phi") return loadOnEdges(choice);
  const accesses = accessesOf(choice) as (Load | Store)[];
  const arms = accesses.map((access) => harmlessArms(choice, access));
  accesses.forEach((access, index) => {
    if (arms[index].every(Boolean)) loadBothArms(choice, access);
    else branchOnArms(choice, access, arms[index]);
  });
  for (const cast of choice.users) if (cast.kind === "bitcast") cast.erase();
  choice.erase();
}
