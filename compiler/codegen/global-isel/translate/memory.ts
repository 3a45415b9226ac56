import { isDereferenceable } from "../../../analysis/dereferenceable.ts";
import { underlyingObject } from "../../../analysis/pointers.ts";
import { constantInt } from "../../../ir/constants.ts";
import type { Instruction } from "../../../ir/instruction.ts";
import type {
  Alloca,
  AtomicUpdate,
  CompareExchange,
  Fence,
  Load,
  Store,
} from "../../../ir/instructions/memory.ts";
import type { Module } from "../../../ir/module.ts";
import { alignmentAt } from "../../../ir/sizes.ts";
import { addressSpaceOf } from "../../../ir/types.ts";
import type { Value } from "../../../ir/value.ts";
import { scalar, type LowLevelType } from "../../mir/low-level-type.ts";
import { MachineFlag } from "../../mir/instruction.ts";
import { MemoryFlag, memoryMetadataKinds, type MemoryOperand } from "../../mir/operands.ts";
import { typeOf } from "../../mir/registers.ts";
import { splitValue } from "../../value-pieces.ts";
import { addressWithin } from "./addresses.ts";
import type { Translator } from "./translator.ts";

/** G_FENCE holds an ordering as its index here. */
export const fenceOrderings = [
  "",
  "unordered",
  "monotonic",
  "",
  "acquire",
  "release",
  "acq_rel",
  "seq_cst",
] as const;

const scopeLists = new WeakMap<Module, string[]>();

/** G_FENCE holds a scope as its index here: the module's own follow in order of first use. */
export function syncScopesOf(module: Module): readonly string[] {
  let scopes = scopeLists.get(module);
  if (!scopes) {
    const used = module.definitions.flatMap((fn) =>
      fn.instructions.flatMap((instruction) => ("syncScope" in instruction ? instruction.syncScope : [])),
    );
    scopeLists.set(module, (scopes = [...new Set(["singlethread", "", ...used])]));
  }
  return scopes;
}

export function pointsToConstant(translator: Translator, pointer: Value, depth = 0): boolean {
  const { target } = translator;
  if (!translator.optimises || depth > 4) return false;
  const object = underlyingObject(pointer);
  if ([pointer, object].some(({ type }) => target.isConstantAddressSpace(addressSpaceOf(type)))) return true;
  const choices =
    object.kind === "select" ? object.operands.slice(1) : object.kind === "phi" ? object.operands : [];
  return (
    (object.kind === "variable" && object.isConstant) ||
    (choices.length > 0 && choices.every((choice) => pointsToConstant(translator, choice, depth + 1)))
  );
}

/** The memory at `pointer`, as `instruction` reaches it. */
export function memoryAt(
  instruction: Instruction,
  pointer: Value,
  flags: number,
  type: LowLevelType | undefined,
  align: number,
): MemoryOperand {
  const metadata = instruction.attachments.flatMap(({ kind, node }) =>
    (memoryMetadataKinds as readonly string[]).includes(kind) &&
    (kind !== "range" || instruction.kind === "load")
      ? [[kind, node] as const]
      : [],
  );
  const hint = instruction.getMetadata("nontemporal") ? MemoryFlag["non-temporal"] : 0;
  return {
    flags: flags | hint,
    type,
    base: { kind: "value", value: pointer },
    offset: 0,
    baseAlign: align,
    addressSpace: addressSpaceOf(pointer.type),
    metadata,
  };
}

function memoryOf(
  translator: Translator,
  access: Load | Store | CompareExchange | AtomicUpdate,
  flags: number,
  type: LowLevelType,
  offset = 0,
): MemoryOperand {
  return {
    ...memoryAt(
      access,
      access.pointer,
      flags | (access.volatile ? MemoryFlag.volatile : 0),
      type,
      alignmentAt(access.align, offset),
    ),
    offset,
    targetFlags: translator.target.memoryFlags(access),
    syncScope: access.syncScope,
    ordering: access.ordering,
    failureOrdering: access.kind === "cmpxchg" ? access.failureOrdering : undefined,
  };
}

function translateLoad(translator: Translator, load: Load): void {
  const { builder, layout } = translator;
  const results = translator.registersOf(load);
  if (results.length === 0) return;
  const base = translator.registerOf(load.pointer);
  let flags: number = MemoryFlag.load;
  if (load.getMetadata("invariant.load") || pointsToConstant(translator, load.pointer))
    flags |= MemoryFlag.invariant;
  if (isDereferenceable(load.pointer, layout.storeSize(load.type), load.align, layout))
    flags |= MemoryFlag.dereferenceable;
  splitValue(load.type, layout).forEach(({ offset }, index) => {
    builder.load(
      results[index],
      addressWithin(builder, base, offset),
      memoryOf(translator, load, flags, typeOf(results[index]), offset),
    );
  });
}

function translateStore(translator: Translator, store: Store): void {
  const { builder, layout } = translator;
  const values = translator.registersOf(store.value);
  if (values.length === 0) return;
  const base = translator.registerOf(store.pointer);
  splitValue(store.value.type, layout).forEach(({ offset }, index) => {
    builder.store(
      values[index],
      addressWithin(builder, base, offset),
      memoryOf(translator, store, MemoryFlag.store, typeOf(values[index]), offset),
    );
  });
}

function translateAtomic(translator: Translator, atomic: CompareExchange | AtomicUpdate): void {
  const opcode =
    atomic.kind === "cmpxchg"
      ? "G_ATOMIC_CMPXCHG_WITH_SUCCESS"
      : `G_ATOMICRMW_${atomic.operation.toUpperCase()}`;
  const results = translator.registersOf(atomic);
  const instruction = translator.builder.emit(
    opcode,
    results,
    atomic.operands.map((operand) => translator.registerOf(operand)),
  );
  instruction.memory = [memoryOf(translator, atomic, MemoryFlag.load | MemoryFlag.store, typeOf(results[0]))];
}

const stackAlignment = 16;

function translateDynamicAlloca(translator: Translator, alloca: Alloca, elementSize: number): void {
  const { builder, fn } = translator;
  const sizeType = scalar(translator.typeFor(alloca.type).bits);
  const given = translator.registerOf(alloca.count);
  const count = typeOf(given) === sizeType ? given : builder.resize("G_ZEXT", sizeType, given);
  const size = builder.op("G_MUL", builder.register(sizeType), [
    count,
    translator.registerOf(constantInt(alloca.context.integer(sizeType.bits), elementSize)),
  ]);
  const padded = builder.op(
    "G_ADD",
    sizeType,
    [size, builder.constant(sizeType, stackAlignment - 1)],
    MachineFlag.nuw,
  );
  const rounded = builder.op("G_AND", sizeType, [padded, builder.constant(sizeType, -stackAlignment)]);
  const align = alloca.align > stackAlignment ? alloca.align : 1;
  builder.op("G_DYN_STACKALLOC", translator.registerOf(alloca), [rounded, align]);
  fn.frame.addObject(0, align, { type: "variable-sized", alloca });
}

function translateAlloca(translator: Translator, alloca: Alloca): void {
  const { count, allocatedType } = alloca;
  const elementSize = translator.layout.allocSize(allocatedType);
  if (!alloca.isStatic || count.kind !== "int")
    return translateDynamicAlloca(translator, alloca, elementSize);
  const object = translator.fn.frame.addObject(Math.max(1, elementSize * Number(count.value)), alloca.align, {
    alloca,
  });
  translator.stackObjects.set(alloca, object);
  translator.builder.op("G_FRAME_INDEX", translator.registerOf(alloca), [{ kind: "stack", object }]);
}

export function translateMemoryInstruction(
  translator: Translator,
  instruction: Alloca | Load | Store | Fence | CompareExchange | AtomicUpdate,
): void {
  if (instruction.kind === "alloca") translateAlloca(translator, instruction);
  else if (instruction.kind === "load") translateLoad(translator, instruction);
  else if (instruction.kind === "store") translateStore(translator, instruction);
  else if (instruction.kind !== "fence") translateAtomic(translator, instruction);
  else
    translator.builder.emit(
      "G_FENCE",
      [],
      [
        fenceOrderings.indexOf(instruction.ordering),
        syncScopesOf(instruction.module).indexOf(instruction.syncScope),
      ],
    );
}
