// Fences, atomic updates, and the qualifiers that order a load or store.
import { halves, pair } from "../../../codegen/graph/legalise/parts.ts";
import type { Access, Node } from "../../../codegen/graph/node.ts";
import type { BlockBuilder } from "../../../codegen/graph/translate/block-builder.ts";
import { i64 } from "../../../codegen/graph/value-type.ts";
import { semanticsOf } from "../../../codegen/orderings.ts";
import type { AtomicUpdate, CompareExchange, Fence, Load, Store } from "../../../ir/instructions/memory.ts";
import type { AtomicOrdering } from "../../../ir/opcodes.ts";
import { addressSpaceOf } from "../../../ir/types.ts";
import { UnsupportedError } from "../../../passes/pass.ts";
import { effectful, placeholders, ptx, statement } from "../machine/opcodes.ts";
import { Space, spaceNames, type Subtarget } from "../subtarget.ts";
import type { Nvptx } from "./legality.ts";

type Cause = { readonly sourceOffset: number } | undefined;

const scopeNames: Readonly<Record<string, string | undefined>> = {
  "": "sys",
  device: "gpu",
  cluster: "cluster",
  block: "cta",
  singlethread: "cta",
};

function scopeOf(syncScope: string, subtarget: Subtarget, cause: Cause): string {
  const scope = scopeNames[syncScope];
  if (!scope) throw new UnsupportedError(`the scope "${syncScope}"`, cause);
  if (scope === "cluster") subtarget.require(90, 78, "the cluster scope", cause);
  return scope;
}

export function spaceQualifier(space: number, cause: Cause): string {
  if (space !== Space.generic && !spaceNames[space])
    throw new UnsupportedError(`an access to address space ${space}`, cause);
  return space === Space.generic ? "" : `.${spaceNames[space]}`;
}

/** No other thread can see the rest. */
const isVisibleToOthers = (space: number): boolean =>
  space !== Space.local && space !== Space.const && space !== Space.param;
const isOrdered = (ordering: AtomicOrdering | undefined): boolean =>
  ordering !== undefined && ordering !== "unordered" && ordering !== "monotonic";

export function orderingQualifier(
  { space, volatile, ordering, scope = "" }: Access,
  op: string,
  subtarget: Subtarget,
  cause: Cause,
): string {
  if (!isVisibleToOthers(space) || (!ordering && !volatile)) return "";
  if (isOrdered(ordering)) {
    subtarget.require(70, 60, `an atomic ${op} that is ${ordering}`, cause);
    return `.${op === "load" ? "acquire" : "release"}.${scopeOf(volatile ? "" : scope, subtarget, cause)}`;
  }
  if (!ordering || !subtarget.hasMemoryOrdering) return ".volatile";
  if (volatile) return space === Space.global && subtarget.ptx >= 82 ? ".mmio.relaxed.sys" : ".volatile";
  return `.relaxed.${scopeOf(scope, subtarget, cause)}`;
}

function fence(builder: BlockBuilder, ordering: AtomicOrdering, scope: string, subtarget: Subtarget): void {
  const kind = ordering === "seq_cst" ? "sc" : subtarget.has(90, 86) ? ordering : "acq_rel";
  statement(
    builder.graph,
    subtarget.hasMemoryOrdering ? `fence.${kind}.${scope};` : `membar.${scope === "gpu" ? "gl" : scope};`,
    builder.write(),
  );
}

export function translateFence(instruction: Fence, builder: BlockBuilder, { subtarget }: Nvptx): Node[] {
  fence(builder, instruction.ordering, scopeOf(instruction.syncScope, subtarget, instruction), subtarget);
  return [];
}

/** A sequentially consistent access is a fence, and then one that acquires or releases. */
export function fenceBefore(access: Load | Store, builder: BlockBuilder, { subtarget }: Nvptx): void {
  if (access.ordering !== "seq_cst" || !isVisibleToOthers(addressSpaceOf(access.pointer.type))) return;
  fence(builder, "seq_cst", scopeOf(access.volatile ? "" : access.syncScope, subtarget, access), subtarget);
}

/** Refuses an atomic access that no instruction can do, alone or in a loop. */
export function requireAtomicAccess(
  atomic: Load | Store | AtomicUpdate | CompareExchange,
  subtarget: Subtarget,
): void {
  const size = atomic.module.dataLayout.storeSize(atomic.kind === "load" ? atomic.type : atomic.value.type);
  const space = addressSpaceOf(atomic.pointer.type);
  if (size > 16) throw new UnsupportedError(`an atomic access of more than 128 bits`, atomic);
  if (size > 8) subtarget.require(90, 83, "an atomic access of 128 bits", atomic);
  if (atomic.align < size) throw new UnsupportedError(`an atomic access that is not aligned`, atomic);
  if ((atomic.kind === "atomicrmw" || atomic.kind === "cmpxchg") && !isVisibleToOthers(space))
    throw new UnsupportedError(`${atomic.kind} in the ${spaceNames[space]} address space`, atomic);
}

/** By operation, PTX's name for it and the letter of its type. */
const updates: Readonly<Record<string, string | undefined>> = {
  xchg: "exch.b",
  add: "add.u",
  sub: "add.u",
  and: "and.b",
  or: "or.b",
  xor: "xor.b",
  max: "max.s",
  min: "min.s",
  umax: "max.u",
  umin: "min.u",
  uinc_wrap: "inc.u",
  udec_wrap: "dec.u",
};

/** By type, how an atomic `fadd` is spelt, and the first subtarget that has it. */
const floatSums: Readonly<Record<string, readonly [name: string, sm: number, ptx: number] | undefined>> = {
  half: ["noftz.f16", 70, 63],
  bfloat: ["noftz.bf16", 90, 78],
  float: ["f32", 20, 0],
  double: ["f64", 60, 0],
};

/** The instruction's operation and type, if it has one. */
export function updateMnemonic(
  { operation, type, module }: AtomicUpdate,
  subtarget: Subtarget,
): string | undefined {
  const bits = module.dataLayout.sizeInBits(type);
  if (operation === "fadd" && type.kind === "float") {
    const [name, sm, version] = floatSums[type.name] ?? ["", 0, 0];
    return name && subtarget.has(sm, version) ? `add.${name}` : undefined;
  }
  const name = updates[operation];
  if (bits === 128) return operation === "xchg" ? `${name}${bits}` : undefined;
  const hasWide = /^(exch|add)/.test(name ?? "") || (!operation.endsWith("wrap") && subtarget.sm >= 32);
  return name && (bits === 32 || (bits === 64 && hasWide)) ? `${name}${bits}` : undefined;
}

/** Registers of 128 bits exist only within the instruction's own braces. */
function wideAtom(builder: BlockBuilder, mnemonic: string, [pointer, ...values]: Node[]): Node {
  const { graph } = builder;
  const names = values.length === 1 ? ["amt"] : ["cmp", "swap"];
  const lines = [
    "{",
    `.reg .b128 ${names.join(", ")}, dst;`,
    ...names.map((name, index) => `mov.b128 ${name}, {${placeholders("", 2, 1 + 2 * index)}};`),
    `${mnemonic} dst, [$a0], ${names.join(", ")};`,
    "mov.b128 {$d0, $d1}, dst;",
    "}",
  ];
  const operands = [pointer, ...values.flatMap((value) => halves(graph, value))];
  const details = { text: lines.join("\n\t"), effect: builder.write(), traits: effectful };
  const [low, high] = graph.withResults("machine", [i64, i64], operands, details);
  return pair(graph, low, high);
}

/** `atom.cas`, or `atom.exch` of 128 bits, with the ordering and scope that the IR asks for. It gives the old value. */
function orderedAtom(
  atomic: AtomicUpdate | CompareExchange,
  builder: BlockBuilder,
  subtarget: Subtarget,
): Node {
  const { hasMemoryOrdering, sm } = subtarget;
  const operands = atomic.operands.map((operand) => builder.nodeOf(operand));
  const { type } = operands[1];
  const scope = scopeOf(atomic.syncScope, subtarget, atomic);
  const { isSequential, acquires, releases } = semanticsOf(
    atomic.ordering,
    atomic.kind === "cmpxchg" ? atomic.failureOrdering : undefined,
  );
  const isFenced = isSequential || (releases && !hasMemoryOrdering);
  if (isFenced) fence(builder, isSequential ? "seq_cst" : "release", scope, subtarget);
  const orders = releases && !isFenced ? ["release", "acq_rel"] : ["relaxed", "acquire"];
  const qualifiers =
    (hasMemoryOrdering ? `.${orders[Number(acquires)]}` : "") + (sm >= 60 ? `.${scope}` : "");
  const space = spaceQualifier(addressSpaceOf(atomic.pointer.type), atomic);
  const mnemonic = `atom${qualifiers}${space}.${atomic.kind === "cmpxchg" ? "cas" : "exch"}.b${type.bits}`;
  const old =
    type.bits > 64
      ? wideAtom(builder, mnemonic, operands)
      : ptx(builder.graph, type, `${mnemonic} \t$d0, [$a0], $i1, $i2;`, operands, {
          effect: builder.write(),
          traits: effectful,
        });
  if (acquires && !isSequential && !hasMemoryOrdering) fence(builder, "acquire", scope, subtarget);
  return old;
}

/** As in LLVM 22, an update of up to 64 bits is PTX's default one whatever its ordering and scope. */
export function translateAtomic(
  atomic: AtomicUpdate | CompareExchange,
  builder: BlockBuilder,
  { subtarget }: Nvptx,
): Node[] {
  const { graph } = builder;
  if (atomic.kind === "cmpxchg") {
    const old = orderedAtom(atomic, builder, subtarget);
    return [old, graph.compare("eq", old, builder.nodeOf(atomic.expected))];
  }
  const mnemonic = updateMnemonic(atomic, subtarget);
  if (!mnemonic) throw new UnsupportedError(`atomicrmw ${atomic.operation} of this type`, atomic);
  const value = builder.nodeOf(atomic.value);
  if (value.type.bits > 64) return [orderedAtom(atomic, builder, subtarget)];
  const text = `atom${spaceQualifier(addressSpaceOf(atomic.pointer.type), atomic)}.${mnemonic} \t$d0, [$a0], $${value.type.bits === 16 ? "" : "i"}1;`;
  return [
    ptx(
      graph,
      value.type,
      text,
      [builder.nodeOf(atomic.pointer), atomic.operation === "sub" ? graph.negate(value) : value],
      { effect: builder.write(), traits: effectful },
    ),
  ];
}
