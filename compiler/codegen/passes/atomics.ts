// Atomic operations that a target lacks, in terms of `cmpxchg` on whole words.
import { Builder } from "../../ir/builder.ts";
import { constantInt, poison } from "../../ir/constants.ts";
import type { Instruction } from "../../ir/instruction.ts";
import { AtomicUpdate, CompareExchange } from "../../ir/instructions/memory.ts";
import { ExtractValue, InsertValue } from "../../ir/instructions/operations.ts";
import type { AtomicOperation, AtomicOrdering } from "../../ir/opcodes.ts";
import type { Type } from "../../ir/types.ts";
import type { Value } from "../../ir/value.ts";
import { InsertedLoop } from "./loops.ts";

export type Atomic = AtomicUpdate | CompareExchange;

export function isAtomicOperation(instruction: Instruction): instruction is Atomic {
  return instruction.kind === "atomicrmw" || instruction.kind === "cmpxchg";
}

const wordBytes = 4;
const keepsOld = { max: "sgt", min: "sle", umax: "ugt", umin: "ule" } as const;
const floatExtremes = { fmax: "maxnum", fmin: "minnum", fmaximum: "maximum", fminimum: "minimum" } as const;

/** What an update stores, given what it found. */
function updatedValue(builder: Builder, operation: AtomicOperation, old: Value, value: Value): Value {
  const { type } = old;
  switch (operation) {
    case "xchg":
      return value;
    case "nand":
      return builder.not(builder.binary("and", old, value), "new");
    case "max":
    case "min":
    case "umax":
    case "umin":
      return builder.select(builder.compare(keepsOld[operation], old, value), old, value, "new");
    case "fmax":
    case "fmin":
    case "fmaximum":
    case "fminimum":
      return builder.intrinsic(`llvm.${floatExtremes[operation]}`, [type], [old, value]);
    case "uinc_wrap": {
      const next = builder.binary("add", old, 1);
      return builder.select(builder.compare("uge", old, value), constantInt(type, 0), next, "new");
    }
    case "udec_wrap": {
      const next = builder.binary("sub", old, 1);
      return builder.select(
        builder.binary("or", builder.compare("eq", old, 0), builder.compare("ugt", old, value)),
        value,
        next,
        "new",
      );
    }
    case "usub_cond":
      return builder.select(
        builder.compare("uge", old, value),
        builder.binary("sub", old, value),
        old,
        "new",
      );
    case "usub_sat":
      return builder.intrinsic("llvm.usub.sat", [type], [old, value], "new");
    default:
      return builder.binary(operation, old, value, "new");
  }
}

/** Where an atomic value lies within the aligned integer that is exchanged. It may be all of it. */
class Word {
  readonly pointer: Value;
  readonly type: Type;
  readonly align: number;
  private readonly valueType: Type;
  private readonly bits: Type;
  private readonly place: { shift: Value; others: Value } | undefined;

  constructor(atomic: Atomic) {
    const {
      pointer,
      context,
      module: { dataLayout },
    } = atomic;
    const builder = new Builder(atomic);
    const size = dataLayout.storeSize((this.valueType = atomic.value.type));
    this.bits = context.integer(8 * size);
    [this.pointer, this.type, this.align] = [pointer, this.bits, atomic.align];
    if (size >= wordBytes) return;

    const index = dataLayout.indexType(pointer.type);
    [this.type, this.align] = [context.i32, wordBytes];
    this.pointer = builder.intrinsic(
      "llvm.ptrmask",
      [pointer.type, index],
      [pointer, constantInt(index, -wordBytes)],
      "AlignedAddr",
    );
    const byte = builder.binary("and", builder.cast("ptrtoint", pointer, index), wordBytes - 1);
    const shift = builder.resize(builder.binary("shl", byte, 3), this.type, "ShiftAmt");
    this.place = {
      shift,
      others: builder.not(builder.binary("shl", constantInt(this.type, 256 ** size - 1), shift)),
    };
  }

  private convert(builder: Builder, value: Value, type: Type): Value {
    return builder.cast(
      value.type.kind === "pointer" ? "ptrtoint" : type.kind === "pointer" ? "inttoptr" : "bitcast",
      value,
      type,
    );
  }

  extract(builder: Builder, word: Value): Value {
    return this.convert(
      builder,
      this.place ? builder.resize(builder.binary("lshr", word, this.place.shift), this.bits) : word,
      this.valueType,
    );
  }

  /** The value in its place, with zeros around it. */
  position(builder: Builder, value: Value): Value {
    const bits = this.convert(builder, value, this.bits);
    return this.place ? builder.binary("shl", builder.resize(bits, this.type), this.place.shift) : bits;
  }

  insert(builder: Builder, word: Value, value: Value): Value {
    const positioned = this.position(builder, value);
    return this.place
      ? builder.binary("or", builder.binary("and", word, this.place.others), positioned)
      : positioned;
  }

  /** An operand for `and`, `or` or `xor` that leaves the rest of the word alone. */
  operandFor(builder: Builder, operation: AtomicOperation, value: Value): Value {
    const positioned = this.position(builder, value);
    return operation === "and" && this.place
      ? builder.binary("or", positioned, this.place.others)
      : positioned;
  }
}

const failureOrderingOf = (ordering: AtomicOrdering): AtomicOrdering =>
  ordering === "release" ? "monotonic" : ordering === "acq_rel" ? "acquire" : ordering;

function exchange(
  builder: Builder,
  model: Atomic,
  word: Word,
  expected: Value,
  value: Value,
): [old: Value, succeeded: Value] {
  const failure = model.kind === "cmpxchg" ? model.failureOrdering : failureOrderingOf(model.ordering);
  const result = builder.insert(
    new CompareExchange(word.pointer, expected, value, word.align, model.ordering, failure),
  );
  Object.assign(result, {
    syncScope: model.syncScope,
    volatile: model.volatile,
    sourceOffset: model.sourceOffset,
  });
  return [
    builder.insert(new ExtractValue(result, [0]), "newloaded"),
    builder.insert(new ExtractValue(result, [1]), "success"),
  ];
}

/** Replaces an update with a loop that tries it until no other thread has come between. */
export function expandUpdate(update: AtomicUpdate): void {
  const word = new Word(update);
  const outside = new Builder(update);
  if (word.pointer !== update.pointer && /^(and|or|xor)$/.test(update.operation)) {
    const wide = outside.insert(
      new AtomicUpdate(
        update.operation,
        word.pointer,
        word.operandFor(outside, update.operation, update.value),
        word.align,
        update.ordering,
      ),
    );
    Object.assign(wide, {
      syncScope: update.syncScope,
      volatile: update.volatile,
      sourceOffset: update.sourceOffset,
    });
    return update.replaceAndErase(word.extract(outside, wide));
  }
  const first = outside.load(word.type, word.pointer, word.align);
  const loop = new InsertedLoop(update, "atomicrmw.start", "atomicrmw.end");
  const { builder } = loop;
  const loaded = loop.carry(first, "loaded");
  const updated = word.insert(
    builder,
    loaded,
    updatedValue(builder, update.operation, word.extract(builder, loaded), update.value),
  );
  const [old, succeeded] = exchange(builder, update, word, loaded, updated);
  loop.repeatWhile(builder.not(succeeded), [[loaded, old]]);
  update.replaceAndErase(word.extract(outside, old));
}

function replaceExchange(replaced: CompareExchange, builder: Builder, found: Value, succeeded: Value): void {
  const partial = builder.insert(new InsertValue(poison(replaced.type), found, [0]));
  replaced.replaceAndErase(builder.insert(new InsertValue(partial, succeeded, [1])));
}

/** Replaces a `cmpxchg` of less than a word. It tries again when only the rest of the word had changed. */
export function widenExchange(narrow: CompareExchange): void {
  const word = new Word(narrow);
  const outside = new Builder(narrow);
  const first = outside.load(word.type, word.pointer, word.align);
  const loop = new InsertedLoop(narrow, "partword.cmpxchg.loop", "partword.cmpxchg.end");
  const { builder } = loop;
  const loaded = loop.carry(first, "loaded");
  const [old, succeeded] = exchange(
    builder,
    narrow,
    word,
    word.insert(builder, loaded, narrow.expected),
    word.insert(builder, loaded, narrow.value),
  );
  const found = word.extract(builder, old);
  loop.repeatWhile(
    builder.binary("and", builder.not(succeeded), builder.compare("eq", found, narrow.expected)),
    [[loaded, old]],
  );
  replaceExchange(narrow, outside, found, succeeded);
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
