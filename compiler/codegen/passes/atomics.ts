// Atomic operations that a target lacks, in terms of `cmpxchg` on whole words.
import { Builder } from "../../ir/builder.ts";
import { constantInt, poison } from "../../ir/constants.ts";
import type { Instruction } from "../../ir/instruction.ts";
import { AtomicUpdate, CompareExchange, Fence, type Load, type Store } from "../../ir/instructions/memory.ts";
import { ExtractValue, InsertValue } from "../../ir/instructions/operations.ts";
import type { AtomicOperation, AtomicOrdering } from "../../ir/opcodes.ts";
import type { Value } from "../../ir/value.ts";
import { semanticsOf } from "../orderings.ts";
import { updatedValue } from "./atomic-values.ts";
import { AtomicWord } from "./atomic-word.ts";
import { InsertedLoop } from "./control-flow.ts";

export type Atomic = AtomicUpdate | CompareExchange;

export function isAtomicOperation(instruction: Instruction): instruction is Atomic {
  return instruction.kind === "atomicrmw" || instruction.kind === "cmpxchg";
}

const failureOrderingOf = (ordering: AtomicOrdering): AtomicOrdering =>
  ordering === "release" ? "monotonic" : ordering === "acq_rel" ? "acquire" : ordering;

function inherit(made: Atomic, { syncScope, volatile, sourceOffset }: Atomic | Load | Store): void {
  Object.assign(made, { syncScope, volatile, sourceOffset });
}

function exchange(
  builder: Builder,
  model: Atomic,
  word: AtomicWord,
  expected: Value,
  value: Value,
): [old: Value, succeeded: Value] {
  const failure = model.kind === "cmpxchg" ? model.failureOrdering : failureOrderingOf(model.ordering);
  const result = builder.insert(
    new CompareExchange(word.pointer, expected, value, word.align, model.ordering, failure),
  );
  inherit(result, model);
  return [
    builder.insert(new ExtractValue(result, [0]), "newloaded"),
    builder.insert(new ExtractValue(result, [1]), "success"),
  ];
}

/** Logic on part of a word is the same on all of it, with an operand that leaves the rest alone. */
function widenLogic(update: AtomicUpdate, word: AtomicWord, others: Value): void {
  const { operation, value, ordering } = update;
  const builder = new Builder(update);
  const positioned = word.position(builder, value);
  const operand = operation === "and" ? builder.binary("or", positioned, others) : positioned;
  const wide = builder.insert(new AtomicUpdate(operation, word.pointer, operand, word.align, ordering));
  inherit(wide, update);
  update.replaceAndErase(word.extract(builder, wide));
}

/** These can work on a value where it lies in its word, since no bit depends on a higher one. */
const worksInPlace = new Set<AtomicOperation>(["xchg", "add", "sub", "nand"]);

/** Replaces an update with a loop that tries it until no other thread has come between. */
export function expandUpdate(update: AtomicUpdate): void {
  const { operation, value } = update;
  const word = new AtomicWord(update);
  const { part } = word;
  if (part && /^(and|or|xor)$/.test(operation)) return widenLogic(update, word, part.others);
  const outside = new Builder(update);
  const positioned = part && worksInPlace.has(operation) ? word.position(outside, value) : undefined;
  const first = outside.load(part ? word.type : value.type, word.pointer, word.align);
  const loop = new InsertedLoop(update, "atomicrmw.start", "atomicrmw.end");
  const { builder } = loop;
  const loaded = loop.carry(first, "loaded");
  let updated = positioned
    ? updatedValue(builder, operation, loaded, positioned)
    : word.position(
        builder,
        updatedValue(builder, operation, part ? word.extract(builder, loaded) : loaded, value),
      );
  if (part && positioned && operation !== "xchg") updated = builder.binary("and", updated, part.own);
  const expected = part ? loaded : word.position(builder, loaded);
  const [old, succeeded] = exchange(builder, update, word, expected, word.merge(builder, loaded, updated));
  const found = part ? old : word.extract(builder, old);
  loop.repeatWhile(builder.not(succeeded), [[loaded, found]]);
  update.replaceAndErase(part ? word.extract(outside, old) : found);
}

function replaceExchange(replaced: CompareExchange, builder: Builder, found: Value, succeeded: Value): void {
  const partial = builder.insert(new InsertValue(poison(replaced.type), found, [0]));
  replaced.replaceAndErase(builder.insert(new InsertValue(partial, succeeded, [1])));
}

/** Replaces a `cmpxchg` of less than a word. It tries again when only the rest of the word had changed. */
export function widenExchange(narrow: CompareExchange): void {
  const word = new AtomicWord(narrow);
  const { others } = word.part!;
  const outside = new Builder(narrow);
  const [value, expected] = [narrow.value, narrow.expected].map((operand) => word.position(outside, operand));
  const first = outside.binary("and", outside.load(word.type, word.pointer, word.align), others);
  const loop = new InsertedLoop(narrow, "partword.cmpxchg.loop", "partword.cmpxchg.end");
  const { builder } = loop;
  const rest = loop.carry(first, "rest");
  const wideValue = builder.binary("or", rest, value);
  const [old, succeeded] = exchange(builder, narrow, word, builder.binary("or", rest, expected), wideValue);
  loop.leaveIf(succeeded, "partword.cmpxchg.failure");
  const foundRest = builder.binary("and", old, others);
  loop.repeatWhile(builder.compare("ne", rest, foundRest), [[rest, foundRest]]);
  replaceExchange(narrow, outside, word.extract(outside, old), succeeded);
}

/** Leaves the ordering of a `cmpxchg` to fences around it, which a loop need not repeat. */
export function orderByFences(atomic: CompareExchange): void {
  const { ordering, failureOrdering, context, syncScope, sourceOffset } = atomic;
  const { isSequential, acquires, releases } = semanticsOf(ordering, failureOrdering);
  const fence = (kind: AtomicOrdering, point: Instruction): unknown =>
    Object.assign(new Builder(point).insert(new Fence(context.void, kind)), { syncScope, sourceOffset });
  if (releases) fence(isSequential ? "seq_cst" : "release", atomic);
  if (acquires) fence("acquire", atomic.next!);
  atomic.ordering = atomic.failureOrdering = "monotonic";
}

/** Replaces an atomic load with a `cmpxchg` that changes nothing, and a store with an exchange. */
export function accessByExchange(access: Load | Store): Atomic {
  const { pointer, align, context } = access;
  const ordering = access.ordering === "unordered" ? "monotonic" : access.ordering!;
  const builder = new Builder(access);
  const type = access.kind === "load" ? access.type : access.value.type;
  const integer = context.integer(access.module.dataLayout.sizeInBits(type));
  const zero = constantInt(integer, 0);
  const atomic = builder.insert(
    access.kind === "load"
      ? new CompareExchange(pointer, zero, zero, align, ordering, failureOrderingOf(ordering))
      : new AtomicUpdate("xchg", pointer, builder.cast("bitcast", access.value, integer), align, ordering),
  );
  inherit(atomic, access);
  if (access.kind === "store") access.erase();
  else access.replaceAndErase(builder.cast("bitcast", builder.insert(new ExtractValue(atomic, [0])), type));
  return atomic;
}

/** Replaces an operation on memory that no other thread can reach with a load and a store. */
export function makeNonAtomic(atomic: Atomic): void {
  const { pointer, value, align } = atomic;
  const builder = new Builder(atomic);
  const old = builder.load(value.type, pointer, align);
  if (atomic.kind === "atomicrmw") {
    builder.store(updatedValue(builder, atomic.operation, old, value), pointer, align);
    return atomic.replaceAndErase(old);
  }
  const succeeded = builder.compare("eq", old, atomic.expected);
  builder.store(builder.select(succeeded, value, old), pointer, align);
  replaceExchange(atomic, builder, old, succeeded);
}
