// Expands the atomic operations that a subtarget has no instruction for, or none that works on the memory in question.
import {
  expandUpdate,
  isAtomicOperation,
  makeNonAtomic,
  widenExchange,
  type Atomic,
} from "../../../codegen/passes/atomics.ts";
import { addBypass } from "../../../codegen/passes/control-flow.ts";
import type { IrFunction } from "../../../ir/function.ts";
import type { AtomicUpdate } from "../../../ir/instructions/memory.ts";
import { printType } from "../../../ir/printer/print-type.ts";
import { addressSpaceOf } from "../../../ir/types.ts";
import { AddressSpace, subtargetOf, type Subtarget } from "../subtarget.ts";

const bitsOf = (atomic: Atomic): number => atomic.module.dataLayout.sizeInBits(atomic.value.type);

const isSystemWide = ({ syncScope }: Atomic): boolean => /^(one-as)?$/.test(syncScope);
const promises = (atomic: Atomic, name: string): boolean =>
  atomic.getMetadata(`amdgpu.${name}`) !== undefined;

/** By operation and type, the features that bring its instruction for local, global and flat memory. */
const floatFeatures: Readonly<
  Record<string, readonly [local: string, global: string, flat: string] | undefined>
> = {
  "fadd float": ["gfx8-insts", "atomic-fadd-rtn-insts", "flat-atomic-fadd-f32-inst"],
  "fadd double": ["gfx90a-insts", "flat-buffer-global-fadd-f64-inst", "flat-buffer-global-fadd-f64-inst"],
  "fadd <2 x half>": [
    "atomic-ds-pk-add-16-insts",
    "atomic-buffer-global-pk-add-f16-insts",
    "atomic-flat-pk-add-16-insts",
  ],
  "fadd <2 x bfloat>": [
    "atomic-ds-pk-add-16-insts",
    "atomic-global-pk-add-bf16-inst",
    "atomic-flat-pk-add-16-insts",
  ],
  "extreme float": ["", "atomic-fmin-fmax-global-f32", "atomic-fmin-fmax-flat-f32"],
  "extreme double": ["", "atomic-fmin-fmax-global-f64", "atomic-fmin-fmax-flat-f64"],
};

/** The instructions do nothing on some of the host's memory, and some flush subnormal floats. */
function suitsGlobalMemory(update: AtomicUpdate, subtarget: Subtarget): boolean {
  const { operation, type, function: fn } = update;
  const mode = fn.attributes.getString("denormal-fp-math-f32") ?? fn.attributes.getString("denormal-fp-math");
  const mayFlush =
    promises(update, "ignore.denormal.mode") || /^preserve-sign(,preserve-sign)?$/.test(mode ?? "");
  const flushes =
    operation === "fadd" &&
    printType(type) === "float" &&
    !subtarget.has("memory-atomic-fadd-f32-denormal-support");
  const reachesFineGrained =
    subtarget.has("agent-scope-fine-grained-remote-memory-atomics") &&
    (!isSystemWide(update) || promises(update, "no.remote.memory"));
  return (mayFlush || !flushes) && (reachesFineGrained || promises(update, "no.fine.grained.memory"));
}

function isNativeOnFloats(update: AtomicUpdate): boolean {
  const { operation, type, pointer, hasUses } = update;
  const subtarget = subtargetOf(update.function);
  const features =
    floatFeatures[`${/^fm(in|ax)$/.test(operation) ? "extreme" : operation} ${printType(type)}`];
  if (!features) return false;
  const [local, global, flat] = features;
  const space = addressSpaceOf(pointer.type);
  if (space === AddressSpace.local) return local === "" || subtarget.has(local);
  const isPresent =
    space === AddressSpace.flat
      ? subtarget.has(flat)
      : subtarget.has(global) || (!hasUses && subtarget.has(global.replace("fadd-rtn", "fadd-no-rtn")));
  return isPresent && suitsGlobalMemory(update, subtarget);
}

function isNative(update: AtomicUpdate): boolean {
  const { operation, pointer } = update;
  if (bitsOf(update) < 32) return false;
  if (operation.startsWith("f")) return isNativeOnFloats(update);
  if (operation === "xchg" || operation === "add") return true;
  // Those two, and compare-and-swap, are all that a PCIe bus carries.
  const staysOnDevice =
    addressSpaceOf(pointer.type) === AddressSpace.local ||
    !isSystemWide(update) ||
    promises(update, "no.remote.memory") ||
    promises(update, "no.fine.grained.memory");
  return staysOnDevice && /^(sub|and|x?or|u?min|u?max|uinc_wrap|udec_wrap)$/.test(operation);
}

/** A flat atomic of 64 bits does not work on private memory, so that case gets a path of its own. */
function guardAgainstPrivate(atomic: Atomic): void {
  const copy = atomic.clone();
  const privateWay = addBypass(atomic, {
    names: ["atomicrmw.private", "atomicrmw.global", "atomicrmw.phi"],
    test: (builder) => builder.intrinsic("llvm.amdgcn.is.private", [], [atomic.pointer]),
    compute: (builder) => builder.insert(copy),
  });
  privateWay.insertInto(atomic.function, atomic.parent);
  makeNonAtomic(copy);
}

export function expandAtomics(fn: IrFunction): void {
  for (const atomic of fn.instructions.filter(isAtomicOperation)) {
    const space = addressSpaceOf(atomic.pointer.type);
    if (space === AddressSpace.flat && bitsOf(atomic) === 64 && !atomic.getMetadata("noalias.addrspace"))
      guardAgainstPrivate(atomic);
    if (space === AddressSpace.private) makeNonAtomic(atomic);
    else if (atomic.kind === "cmpxchg") {
      if (bitsOf(atomic) < 32) widenExchange(atomic);
    } else if (!isNative(atomic)) expandUpdate(atomic);
  }
}
