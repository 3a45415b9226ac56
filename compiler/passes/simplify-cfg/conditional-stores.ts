// `if (a) *p = x; if (b) *p = y;` becomes one store under `a || b`, so that the two branches can become selects.
import { accessOf, alwaysContinues } from "../../analysis/effects.ts";
import type { BasicBlock } from "../../ir/basic-block.ts";
import { poison } from "../../ir/constants.ts";
import { Branch, Phi } from "../../ir/instructions/control.ts";
import type { Store } from "../../ir/instructions/memory.ts";
import { BinaryOperator } from "../../ir/instructions/operations.ts";
import { isInstruction, type Value } from "../../ir/value.ts";
import { Builder } from "../../ir/builder.ts";
import { mergeMetadata } from "../editing/merge-metadata.ts";
import { splitPredecessors } from "../editing/split-edges.ts";
import { replaceTerminator } from "../editing/terminators.ts";
import { bodyOf, hasPredecessors, isFork, jumpTarget, type Fork } from "./block-shapes.ts";
import type { Scope } from "./rule.ts";

/** An `if`, with or without `else`, whose arms have one store between them. */
interface GuardedStore {
  readonly fork: Fork;
  readonly arms: readonly BasicBlock[];
  readonly join: BasicBlock;
  readonly store: Store;
}

function guardedStore(fork: Fork): GuardedStore | undefined {
  const [whenTrue, whenFalse] = fork.successors;
  const join = jumpTarget(whenTrue) === whenFalse ? whenFalse : jumpTarget(whenFalse);
  const arms = fork.successors.filter((next) => next !== join);
  if (!join || !arms.every((arm) => arm.singlePredecessor && jumpTarget(arm) === join)) return undefined;
  const stores = arms.flatMap(bodyOf).filter((instruction) => instruction.kind === "store");
  return stores.length === 1 && stores[0].isSimple ? { fork, arms, join, store: stores[0] } : undefined;
}

/** Whether the arm will be flattened once its store is gone. */
function isNearlyEmpty(arm: BasicBlock, { settings, costs }: Scope): boolean {
  const rest = bodyOf(arm).filter(({ kind }) => kind !== "store");
  const isArithmetic = rest.every(
    (instruction) => instruction instanceof BinaryOperator || instruction.kind === "getelementptr",
  );
  return (
    isArithmetic &&
    rest.reduce((cost, instruction) => cost + costs.of(instruction), 0) <=
      settings["phi-node-folding-threshold"]
  );
}

/** The stored value as seen at the join. Where the store did not run it is `otherwise`, or anything. */
function storedValueAt(join: BasicBlock, { value, parent: arm }: Store, otherwise?: Value): Value {
  const other = join.predecessors.find((from) => from !== arm)!;
  const existing = join.phis.find(
    (phi) => phi.valueFrom(arm) === value && (!otherwise || phi.valueFrom(other) === otherwise),
  );
  if (existing || (!otherwise && !(isInstruction(value) && value.parent === arm))) return existing ?? value;
  const phi = join.prepend(new Phi(value.type));
  phi.setName("simplifycfg.merge");
  phi.addIncoming(value, arm);
  phi.addIncoming(otherwise ?? poison(value.type), other);
  return phi;
}

function merge(first: GuardedStore, second: GuardedStore): void {
  const sources = second.arms.length === 2 ? second.arms.toReversed() : [...second.arms, second.fork.parent];
  const join = hasPredecessors(second.join, 3)
    ? splitPredecessors(second.join, sources, "condstore.split")
    : second.join;
  const value = storedValueAt(join, second.store, storedValueAt(first.join, first.store));

  const builder = new Builder(join.firstNonPhi);
  const [early, late] = [first, second].map(({ fork, store }) =>
    fork.successors[0] === store.parent ? fork.condition : builder.not(fork.condition),
  );
  const either = builder.binary("or", early, late);
  const tail = join.splitAt(builder.point);
  const arm = join.parent.addBlock("", tail);
  arm.append(new Branch(tail)).debugLocation = builder.location;
  replaceTerminator(join.terminator, new Branch(either, arm, tail));

  const store = second.store.insertBefore(arm.terminator);
  store.setOperand(0, value);
  store.align = Math.min(store.align, first.store.align);
  store.debugLocation = builder.location;
  mergeMetadata(store, first.store, true);
  first.store.erase();
}

export function mergeConditionalStores(fork: Fork, scope: Scope): boolean {
  const middle = fork.parent;
  if (!hasPredecessors(middle, 2) || hasPredecessors(middle, 3)) return false;
  const earlier = middle.predecessors.find(jumpTarget)?.singlePredecessor?.terminator;
  const first = earlier && earlier !== fork && isFork(earlier) ? guardedStore(earlier) : undefined;
  const second = first?.join === middle ? guardedStore(fork) : undefined;
  if (!first || !second || second.join === earlier?.parent) return false;
  if (first.store.pointer !== second.store.pointer || first.store.value.type !== second.store.value.type)
    return false;

  const passed = [first.store.parent, middle, ...second.arms]
    .flatMap(bodyOf)
    .filter((other) => other !== second.store);
  if (
    passed
      .slice(passed.indexOf(first.store) + 1)
      .some((other) => accessOf(other) !== 0 || !alwaysContinues(other))
  )
    return false;
  const pays =
    scope.settings["simplifycfg-merge-cond-stores-aggressively"] ||
    [...first.arms, ...second.arms].every((arm) => isNearlyEmpty(arm, scope));
  if (pays) merge(first, second);
  return pays;
}
