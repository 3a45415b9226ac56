// Loads and stores, plain or as intrinsics, and what an earlier one makes of a later one at the same address.
import { Builder } from "../../ir/builder.ts";
import { elementAt, isNullValue, isUndefOrPoison, poison } from "../../ir/constants.ts";
import type { Instruction } from "../../ir/instruction.ts";
import { InsertValue } from "../../ir/instructions/operations.ts";
import { elementCount, isScalable, type Type } from "../../ir/types.ts";
import type { Value } from "../../ir/value.ts";

export interface MemoryAccess {
  readonly instruction: Instruction;
  readonly pointer: Value;
  /** Only accesses of one family lay out their values alike. */
  readonly family: string;
  readonly type: Type;
  /** What a store writes: one value, or the vectors that it interleaves. A load has none. */
  readonly stored: readonly Value[] | undefined;
  readonly isAtomic: boolean;
  /** Neither volatile, nor more than `unordered`. */
  readonly isMovable: boolean;
  readonly mask?: Value;
  /** What a masked load gives in the lanes that it does not read. */
  readonly fallback?: Value;
}

export function asMemoryAccess(instruction: Instruction): MemoryAccess | undefined {
  if (instruction.kind === "load" || instruction.kind === "store") {
    const { pointer, ordering, isUnordered } = instruction;
    const stored = instruction.kind === "store" ? [instruction.value] : undefined;
    return {
      instruction,
      pointer,
      family: "plain",
      type: (stored?.[0] ?? instruction).type,
      stored,
      isAtomic: ordering !== undefined,
      isMovable: isUnordered,
    };
  }
  if (instruction.kind !== "call" || !instruction.intrinsic) return undefined;
  const { args, intrinsic, type } = instruction;
  const common = { instruction, isAtomic: false, isMovable: true };
  if (intrinsic === "llvm.masked.load")
    return {
      ...common,
      family: "masked",
      pointer: args[0],
      type,
      stored: undefined,
      mask: args[1],
      fallback: args[2],
    };
  if (intrinsic === "llvm.masked.store")
    return {
      ...common,
      family: "masked",
      pointer: args[1],
      type: args[0].type,
      stored: [args[0]],
      mask: args[2],
    };
  const [, direction, family] = /^llvm\.aarch64\.neon\.(ld|st)((?:1x)?[234])$/.exec(intrinsic) ?? [];
  const stored = direction === "st" ? args.slice(0, -1) : undefined;
  return family
    ? {
        ...common,
        family,
        pointer: args[args.length - 1],
        type: stored ? type.context.struct(stored.map((part) => part.type)) : type,
        stored,
      }
    : undefined;
}

/** Whether the second access reaches every lane that the first does. */
function isWithin({ mask: inner }: MemoryAccess, { mask: outer }: MemoryAccess): boolean {
  if (!inner || !outer || inner === outer) return inner === outer && !(inner && isUndefOrPoison(inner));
  if (isScalable(inner.type)) return false;
  return Array.from({ length: elementCount(inner.type) }).every((_, lane) => {
    const [a, b] = [elementAt(inner, lane), elementAt(outer, lane)];
    return (a !== undefined && isNullValue(a)) || (b?.kind === "int" && b.value === 1n);
  });
}

const areAlike = (a: MemoryAccess, b: MemoryAccess): boolean =>
  a.family === b.family && a.type === b.type && a.pointer === b.pointer;

/** Whether a load would give what an earlier access read or wrote, if memory has not changed. */
export function suppliesLoad(earlier: MemoryAccess, load: MemoryAccess): boolean {
  if (!areAlike(earlier, load) || !load.isMovable || (load.isAtomic && !earlier.isAtomic)) return false;
  if (!load.fallback || (earlier.mask === load.mask && earlier.fallback === load.fallback)) return true;
  return isUndefOrPoison(load.fallback) && isWithin(load, earlier);
}

/** Whether a store writes back what an earlier load read. */
export function repeatsStore(earlier: MemoryAccess, store: MemoryAccess): boolean {
  const writesBack =
    store.stored?.[0] === earlier.instruction && areAlike(earlier, store) && isWithin(store, earlier);
  return writesBack && store.isMovable && (earlier.isAtomic || !store.isAtomic);
}

export function overwrites(later: MemoryAccess, earlier: MemoryAccess): boolean {
  return (
    areAlike(earlier, later) &&
    later.stored?.length === 1 &&
    earlier.isMovable &&
    later.isMovable &&
    isWithin(earlier, later)
  );
}

/** The value that an access read or wrote, in the form that a load gives it. */
export function valueOf({ instruction, stored, type }: MemoryAccess): Value {
  if (!stored || stored.length === 1) return stored?.[0] ?? instruction;
  const builder = new Builder(instruction);
  return stored.reduce(
    (whole: Value, part, index) => builder.emit(new InsertValue(whole, part, [index])),
    poison(type),
  );
}
